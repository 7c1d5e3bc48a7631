import { spend } from './budget.ts';
import { type Item, Special } from './item.ts';

/** An argument as it was written: nothing is evaluated until a parameter asks. */
export interface Argument {
  /** Evaluates the argument in the caller's scope, and caches the result. */
  value(): Item;
  /** Evaluates the argument in another scope, without caching. */
  valueIn(scope: Scope): Item;
}

/** An argument written `key => value`. */
export interface Pair {
  readonly key: Argument;
  readonly value: Argument;
  /** The key, if it is a bare word and so can name a parameter. */
  readonly name: string | undefined;
}

/** The arguments that a signature's earlier parameters have not taken. */
export interface Unclaimed {
  readonly positional: (Argument | undefined)[];
  readonly pairs: Pair[];
  readonly scope: Scope;
}

/**
 * One parameter of a function. `claim` takes its arguments and returns a getter, or `undefined` if they do
 * not fit. Getters run only once the whole signature fits, so trying an overload neither reads a collection
 * nor trips a limit.
 */
export interface Parameter<T> {
  readonly description: string;
  claim(name: string, unclaimed: Unclaimed): (() => T) | undefined;
}

export interface Overload {
  readonly name: string;
  /** A method is called as `first.name(rest)`, and a function as `name(first, rest)`. */
  readonly form: 'function' | 'method' | 'both';
  readonly parameters: readonly (readonly [string, Parameter<unknown>])[];
  run(values: Record<string, unknown>, scope: Scope): Item;
}

export type Functions = ReadonlyMap<string, readonly Overload[]>;

/**
 * Variables and functions. `let`, `with`, `unpack` and `def` return a scope, in which `->` evaluates its
 * right side.
 */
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

  /** Every overload of the function `name`, from the innermost scope outwards. */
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
