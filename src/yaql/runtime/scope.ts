import { spend } from './budget.ts';
import { type Item, Special } from './item.ts';
import type { Overload } from './signature.ts';

export type Functions = ReadonlyMap<string, readonly Overload[]>;

/** Variables and functions. `let`, `with`, `unpack` and `def` give one as their value, for `->` to enter. */
export class Scope extends Special {
  readonly description = 'a context';

  constructor(
    private readonly parent: Scope | undefined,
    private readonly variables: ReadonlyMap<string, Item>,
    private readonly functions?: Functions,
  ) {
    super();
  }

  /** An inner scope in which `$1`, `$2` and so on are `positional`. */
  with(positional: readonly Item[], named: Iterable<readonly [string, Item]> = []): Scope {
    const variables = new Map<string, Item>();
    for (const [index, item] of positional.entries()) variables.set(String(index + 1), item);
    for (const [name, item] of named) variables.set(name, item);
    return new Scope(this, variables);
  }

  /** A variable that was never set is null. */
  variable(name: string): Item {
    const item = this.variables.get(name);
    if (item !== undefined) return item;
    spend(0.1);
    return this.parent ? this.parent.variable(name) : null;
  }

  /** The innermost first. */
  overloads(name: string): readonly Overload[] {
    spend(0.1);
    const outer = this.parent?.overloads(name) ?? [];
    const own = this.functions?.get(name);
    return own && outer.length > 0 ? [...own, ...outer] : (own ?? outer);
  }

  functionNames(): string[] {
    return [...(this.functions?.keys() ?? []), ...(this.parent?.functionNames() ?? [])];
  }
}
