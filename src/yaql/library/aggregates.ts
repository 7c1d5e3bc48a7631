import { contains } from '../operators/comparison.ts';
import { applyInfix } from '../operators/index.ts';
import { isTrue } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import { areEqual, type Collection, type Item, isIterator, Stream } from '../runtime/item.ts';
import { indexWhere, take } from '../runtime/iterate.ts';
import type { Overload } from '../runtime/scope.ts';
import {
  anything,
  collection,
  func,
  funcOrMethod,
  lambda,
  method,
  optional,
  typed,
} from '../runtime/signature.ts';

type Combine = (left: Item, right: Item) => Item;

const larger: Combine = (a, b) => (applyInfix('>', b, a) ? b : a);
const smaller: Combine = (a, b) => (applyInfix('>', b, a) ? a : b);
const FOLDS: Readonly<Record<string, Combine>> = {
  max: larger,
  min: smaller,
  sum: (a, b) => applyInfix('+', a, b),
};

/** Functions that reduce a collection to one value. */
export const aggregates: readonly Overload[] = [
  method('count', { collection }, ({ collection }) => length(collection)),
  // Unlike `count`, Heat's `len` is not held to the limit on items.
  funcOrMethod('len', { collection: typed('lazy collection', isIterator) }, ({ collection }) =>
    length(collection),
  ),

  method('first', { collection, default: optional(anything) }, ({ collection, default: otherwise }) => {
    const [item = otherwise] = collection;
    return found(item, 'first');
  }),
  method('last', { collection, default: optional(anything) }, ({ collection, default: otherwise }) =>
    found([otherwise, ...collection].at(-1), 'last'),
  ),
  method('single', { collection }, ({ collection }) => {
    const [item, second] = take(collection, 2);
    return second === undefined ? found(item, 'single') : refuse("YAQL's single() finds more than one item.");
  }),

  funcOrMethod(
    'any',
    { collection, predicate: optional(lambda) },
    ({ collection, predicate }) =>
      indexWhere(collection, (item) => !predicate || isTrue(predicate(item))) >= 0,
  ),
  funcOrMethod(
    'all',
    { collection, predicate: optional(lambda) },
    ({ collection, predicate }) =>
      indexWhere(collection, (item) => !isTrue(predicate ? predicate(item) : item)) < 0,
  ),
  method(
    'contains',
    { collection, value: anything },
    ({ collection, value }) => contains(collection, value) ?? false,
  ),
  method('indexOf', { collection, item: anything }, ({ collection, item }) =>
    BigInt(indexWhere(collection, (each) => areEqual(each, item))),
  ),
  method('lastIndexOf', { collection, item: anything }, ({ collection, item }) =>
    BigInt([...collection].findLastIndex((each) => areEqual(each, item))),
  ),
  method('indexWhere', { collection, predicate: lambda }, ({ collection, predicate }) =>
    BigInt(indexWhere(collection, (item) => isTrue(predicate(item)))),
  ),
  method('lastIndexWhere', { collection, predicate: lambda }, ({ collection, predicate }) =>
    BigInt(Array.from(collection, (item) => isTrue(predicate(item))).lastIndexOf(true)),
  ),

  func('max', { a: anything, b: anything }, ({ a, b }) => larger(a, b)),
  func('min', { a: anything, b: anything }, ({ a, b }) => smaller(a, b)),
  ...Object.entries(FOLDS).map(([name, combine]) =>
    method(name, { collection, initial: optional(anything) }, ({ collection, initial }) =>
      fold(name, collection, combine, initial),
    ),
  ),
  ...['aggregate', 'reduce'].map((name) =>
    method(
      name,
      { collection, selector: lambda, seed: optional(anything) },
      ({ collection, selector, seed }) => fold(name, collection, selector, seed),
    ),
  ),
  method(
    'accumulate',
    { collection, selector: lambda, seed: optional(anything) },
    ({ collection, selector, seed }) => Stream.of(runningTotals('accumulate', collection, selector, seed)),
  ),
];

function length(items: Collection): bigint {
  let total = 0;
  for (const _ of items) total++;
  return BigInt(total);
}

function found(item: Item | undefined, name: string): Item {
  if (item !== undefined) return item;
  const hint = name === 'single' ? undefined : 'Give it one more argument, to use when there are no items.';
  return refuse(`YAQL's ${name}() is called on an empty collection.`, hint);
}

function fold(name: string, items: Collection, combine: Combine, seed: Item | undefined): Item {
  return [...runningTotals(name, items, combine, seed)].at(-1) ?? null;
}

function* runningTotals(
  name: string,
  items: Collection,
  combine: Combine,
  seed: Item | undefined,
): Iterable<Item> {
  let total = seed;
  if (total !== undefined) yield total;
  for (const item of items) {
    total = total === undefined ? item : combine(total, item);
    yield total;
  }
  found(total, name);
}
