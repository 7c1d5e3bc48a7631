import { type Diagnostic, isError, type Span } from '../document/index.ts';
import { checkIgnoredKeys, unusedPatternWarnings } from '../plan/index.ts';
import type { ResourceType } from '../resources/index.ts';
import { type Address, type LifecycleRules, matchOf, type Pattern } from '../state/index.ts';
import type { BoundResource } from '../template/index.ts';

/** How much a survey has seen of what a resource nests. Of a group, it sees one member. */
type Seen = 'all' | 'one member' | 'nothing';

/** Holds a stack's `protect` and `ignore_changes` against the resources that a survey meets. */
export class RuleCheck {
  readonly #seen = new Map<Address, Seen>();

  /** @param span Where `hearth.yaml` has the stack. */
  constructor(
    private readonly rules: LifecycleRules,
    private readonly span: Span,
  ) {}

  note(address: Address, seen: Seen): void {
    this.#seen.set(address, seen);
  }

  checkResource(address: Address, resource: BoundResource, type: ResourceType): void {
    if (type.kind === 'object') this.note(address, 'all');
    checkIgnoredKeys({ type, typeName: type.type, resource }, address, this.rules);
  }

  /** @param found What the survey has found. An error in a template may hide some of its resources. */
  unusedPatterns(found: readonly Diagnostic[]): Diagnostic[] {
    if (found.some((each) => isError(each) && each.code !== 'bad-project')) return [];
    const warnings = unusedPatternWarnings(this.rules, [...this.#seen.keys()], (pattern) =>
      this.#reachesUnseen(pattern),
    );
    return warnings.map((warning) => ({ ...warning, span: this.span, concealed: true }));
  }

  #reachesUnseen(pattern: Pattern): boolean {
    const names = pattern.split('/');
    return [...this.#seen].some(([address, seen]) => {
      const depth = address.split('/').length;
      const member = names[depth];
      if (seen === 'all' || member === undefined) return false;
      return (seen === 'nothing' || member !== '*') && matchOf(names.slice(0, depth).join('/'), address);
    });
  }
}
