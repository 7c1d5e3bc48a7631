import { didYouMean } from '../../document/index.ts';
import { spend } from './budget.ts';
import { Mismatch, refuse } from './errors.ts';
import { describe, type Item, Stream } from './item.ts';
import type { Argument, Overload, Pair, Scope } from './scope.ts';

export interface Invocation {
  readonly name: string;
  /** The value before the dot, if this is a method call. */
  readonly receiver?: Item | undefined;
  readonly positional: readonly (Argument | undefined)[];
  readonly pairs: readonly Pair[];
}

export function known(item: Item): Argument {
  return { value: () => item, valueIn: () => item };
}

/** Runs the first overload that the arguments fit. */
export function dispatch(invocation: Invocation, scope: Scope): Item {
  const { name, receiver, positional, pairs } = invocation;
  const wrongForm = receiver === undefined ? 'method' : 'function';
  const all = scope.overloads(name.replace(/(?<=[^_])_$/, ''));
  const overloads = all.filter(({ form }) => form !== wrongForm);
  if (overloads.length === 0) refuseName(name, all[0], scope);

  const given = receiver === undefined ? positional : [known(receiver), ...positional];
  for (const overload of overloads) {
    spend(1 + given.length + pairs.length);
    const values = bind(overload, given, pairs, scope);
    if (values) return overload.run(values, scope);
  }
  throw mismatch(invocation, overloads);
}

function bind(
  overload: Overload,
  positional: Invocation['positional'],
  pairs: readonly Pair[],
  scope: Scope,
): Record<string, unknown> | undefined {
  const unclaimed = { positional: [...positional], pairs: [...pairs], scope };
  const getters: [string, () => unknown][] = [];
  for (const [name, parameter] of overload.parameters) {
    const get = parameter.claim(name, unclaimed);
    if (!get) return undefined;
    getters.push([name, get]);
  }
  if (unclaimed.positional.length > 0 || unclaimed.pairs.length > 0) return undefined;
  const values: Record<string, unknown> = {};
  for (const [name, get] of getters) values[name] = get();
  return values;
}

function refuseName(name: string, other: Overload | undefined, scope: Scope): never {
  if (!other)
    return refuse(`YAQL has no function or method "${name}".`, didYouMean(name, scope.functionNames()));
  return other.form === 'method'
    ? refuse(`In YAQL, "${name}" is a method and not a function.`, `Write value.${name}(...).`)
    : refuse(`In YAQL, "${name}" is a function and not a method.`, `Write ${name}(value).`);
}

function mismatch({ name, receiver, positional }: Invocation, overloads: readonly Overload[]): Mismatch {
  if (name === '#list') return new Mismatch('A YAQL list is written [a, b].');
  if (name === '#map') return new Mismatch('A YAQL map is written {key => value}.');
  if (name === '#indexer') {
    const target = positional[0]?.value() ?? null;
    const hint = target instanceof Stream ? 'Call toList() on it first.' : undefined;
    return new Mismatch(`YAQL cannot index ${describe(target)} with what is in these brackets.`, hint);
  }
  const subject = receiver === undefined ? '' : ` on ${describe(receiver)}`;
  const hint = `It takes ${overloads.map(usage).join(' or ')}.`;
  return new Mismatch(`YAQL cannot call ${name}()${subject} with these arguments.`, hint);
}

function usage({ name, form, parameters }: Overload): string {
  const kinds = parameters.map(([, { description }]) => description);
  return form === 'method' && !kinds[0]?.endsWith('...')
    ? `${kinds[0]}.${name}(${kinds.slice(1).join(', ')})`
    : `${name}(${kinds.join(', ')})`;
}
