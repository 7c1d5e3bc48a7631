import {
  child,
  Diagnostics,
  didYouMean,
  EMPTY_DICT,
  Failure,
  isDict,
  parseYaml,
  type Source,
  type Span,
  toText,
  toValue,
} from '../../document/index.ts';
import { AccessPolicy } from './access-policy.ts';
import { type Check, leavesOf } from './check.ts';
import { DEFAULT_RULES } from './defaults.ts';
import { parseRule } from './parse.ts';

const KNOWN_NAMES = Object.keys(DEFAULT_RULES);
const KNOWN_SECTIONS = new Set(KNOWN_NAMES.flatMap((name) => sectionOf(name) ?? []));

interface WrittenRule {
  readonly name: string;
  readonly check: Check;
  readonly span: Span | undefined;
  /** Why the rule does not parse. It is kept, so that rules which name it get no error of their own. */
  readonly mistake?: string;
}

/** Reads policy files in YAML or JSON, of which a later one wins. Throws one `Failure` with every mistake. */
export function readPolicy(sources: readonly Source[]): AccessPolicy {
  const found = new Diagnostics();
  const rules = sources.flatMap((source) => rulesIn(source, found));
  found.throwIfErrors();
  for (const { mistake, span } of rules) if (mistake) found.error('bad-config', mistake, { span });

  const written = new Map(rules.map((rule) => [rule.name, rule]));
  const policy = new AccessPolicy(new Map([...written].map(([name, { check }]) => [name, check])));
  const used = new Set([...written.values()].flatMap(({ check }) => rulesNamedIn(leavesOf(check))));
  for (const { name, check, span } of written.values()) {
    const report = (message: string, hint?: string): void =>
      void found.error('bad-config', message, { span, hint });
    for (const missing of rulesNamedIn(leavesOf(check)).filter((other) => !policy.has(other)))
      report(`There is no rule "${missing}".`, didYouMean(missing, policy.names));
    if (rulesNamedIn(policy.checksBehind(name)).includes(name))
      report(`The rule "${name}" leads back to itself.`);
    // A misspelt rule would leave the default in force, which may allow more.
    if (KNOWN_SECTIONS.has(sectionOf(name) ?? '') && !KNOWN_NAMES.includes(name) && !used.has(name))
      report(`No request is checked against "${name}".`, didYouMean(name, KNOWN_NAMES));
  }
  found.throwIfErrors();
  return policy;
}

function rulesIn(source: Source, found: Diagnostics): WrittenRule[] {
  const root = found.attempt(() => parseYaml(source));
  const rules = (root && toValue(root)) ?? EMPTY_DICT;
  if (!isDict(rules)) {
    found.error('bad-config', 'A policy file must be a map from names to rules.', { span: root?.span });
    return [];
  }
  return [...rules].map(([key, rule]) => {
    const name = toText(key);
    const span = child(root, name)?.span;
    try {
      return { name, check: parseRule(rule), span };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { name, check: parseRule('!'), span, mistake: error.message };
    }
  });
}

function rulesNamedIn(checks: readonly Check[]): string[] {
  return checks.flatMap((check) => (check.kind === 'rule' ? [check.name] : []));
}

function sectionOf(name: string): string | undefined {
  return /^(\w+):/.exec(name)?.[1];
}
