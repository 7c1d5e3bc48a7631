import { type Check, leavesOf, type PolicyCredentials, passes, type Target } from './check.ts';
import { DEFAULT_RULES } from './defaults.ts';
import { parseRule } from './parse.ts';

/** The default rules, with an operator's laid over them. */
export class AccessPolicy {
  readonly #rules: ReadonlyMap<string, Check>;

  constructor(overrides: ReadonlyMap<string, Check> = new Map()) {
    const defaults = Object.entries(DEFAULT_RULES).map(([name, text]) => [name, parseRule(text)] as const);
    this.#rules = new Map([...defaults, ...overrides]);
  }

  get names(): string[] {
    return [...this.#rules.keys()];
  }

  has(name: string): boolean {
    return this.#rules.has(name);
  }

  /** A rule that does not exist allows nothing. */
  allows(name: string, credentials: PolicyCredentials, target: Target): boolean {
    const decided = new Map<string, boolean>();
    const passesRule = (rule: string): boolean => {
      const check = this.#rules.get(rule);
      const result = decided.get(rule) ?? (!!check && passes(check, { credentials, target, passesRule }));
      decided.set(rule, result);
      return result;
    };
    return passesRule(name);
  }

  /** The single checks of a rule, and of every rule that it leads to. */
  checksBehind(name: string): Check[] {
    const names = new Set([name]);
    const found: Check[] = [];
    for (const next of names) {
      const rule = this.#rules.get(next);
      for (const check of rule ? leavesOf(rule) : []) {
        found.push(check);
        if (check.kind === 'rule') names.add(check.name);
      }
    }
    return found;
  }
}
