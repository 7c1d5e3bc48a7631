import { deeper } from '../runtime/budget.ts';
import { dispatch, known } from '../runtime/dispatch.ts';
import { refuse } from '../runtime/errors.ts';
import { type Item, Stream } from '../runtime/item.ts';
import type { Overload } from '../runtime/scope.ts';
import { Scope } from '../runtime/scope.ts';
import {
  anything,
  collection,
  deferred,
  func,
  keywords,
  mapping,
  method,
  optional,
  rest,
  sequence,
  text,
} from '../runtime/signature.ts';

/** Functions that define variables and functions for the right side of `->`, or that call a function by name. */
export const contexts: readonly Overload[] = [
  func('let', { values: rest(anything), named: keywords }, ({ values, named }, scope) =>
    scope.with(values, named),
  ),
  func('with', { values: rest(anything) }, ({ values }, scope) => scope.with(values)),

  method('unpack', { sequence: collection, names: rest(text) }, ({ sequence, names }, scope) => {
    const items = [...sequence];
    // Heat looks at a lazy collection's first item to count it, and loses that item.
    if (names.length === 0) return scope.with(sequence instanceof Stream ? items.slice(1) : items);
    if (items.length !== names.length)
      refuse(`YAQL cannot unpack ${items.length} items into ${names.length} names.`);
    return scope.with(
      [],
      names.map((name, index): [string, Item] => [name.replace(/^\$/, '') || '1', items[index] ?? null]),
    );
  }),

  func('def', { name: text, func: deferred }, ({ name, func: body }, outer) => {
    if (name.startsWith('#')) refuse('Redefining an operator with def() is not supported.');
    const defined = func(camelCase(name), { values: rest(anything), named: keywords }, ({ values, named }) =>
      body.valueIn(scope.with(values, named)),
    );
    const scope: Scope = new Scope(outer, new Map(), new Map([[defined.name, [defined]]]));
    return scope;
  }),

  func(
    'call',
    { name: text, args: sequence, kwargs: mapping, receiver: optional(anything) },
    ({ name, args, kwargs, receiver }, scope) => {
      const pairs = kwargs.entries.map(([key, value]) => ({
        key: known(key),
        value: known(value),
        name: typeof key === 'string' ? key : undefined,
      }));
      return deeper(() => dispatch({ name, receiver, positional: args.map(known), pairs }, scope));
    },
  ),
];

/** As in Heat, `def(add_one, ...)` defines `addOne`. */
function camelCase(name: string): string {
  return name.replace(/(?<!^)_(\w?)/g, (_, letter: string) => letter.toUpperCase());
}
