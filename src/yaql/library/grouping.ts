import { applyInfix } from '../operators/index.ts';
import { spend } from '../runtime/budget.ts';
import { isTrue } from '../runtime/convert.ts';
import { Mismatch } from '../runtime/errors.ts';
import {
  areEqual,
  type Collection,
  hashOf,
  type Item,
  isSequence,
  mutable,
  Stream,
} from '../runtime/item.ts';
import { memorize, take } from '../runtime/iterate.ts';
import type { Overload } from '../runtime/scope.ts';
import { collection, count, instance, type Lambda, lambda, method, optional } from '../runtime/signature.ts';
import { notNegative } from './queries.ts';

interface SortKey {
  readonly selector: Lambda;
  /** 1 ascends and -1 descends. */
  readonly direction: number;
}

/** The result of `orderBy`. It is sorted only when first read, so that `thenBy` can add keys. */
class Ordering extends Stream {
  constructor(
    readonly source: Collection,
    readonly keys: readonly SortKey[],
  ) {
    let items: Item[] | undefined;
    super(() => {
      items ??= sorted(source, keys);
      return items.values();
    }, false);
  }
}

const ordering = instance('ordered collection', Ordering);

/** Functions that sort a collection or divide it into groups. */
export const grouping: readonly Overload[] = [
  ...Object.entries({ By: 1, ByDescending: -1 }).flatMap(([suffix, direction]) => [
    method(
      `order${suffix}`,
      { collection, selector: lambda },
      ({ collection, selector }) => new Ordering(memorize(collection), [{ selector, direction }]),
    ),
    method(
      `then${suffix}`,
      { collection: ordering, selector: lambda },
      ({ collection, selector }) =>
        new Ordering(collection.source, [...collection.keys, { selector, direction }]),
    ),
  ]),

  method(
    'groupBy',
    { collection, keySelector: lambda, valueSelector: optional(lambda), aggregator: optional(lambda) },
    ({ collection, keySelector, valueSelector, aggregator }) => {
      const groups = new Map<string, Group>();
      for (const item of collection) {
        const value = valueSelector ? valueSelector(item) : item;
        const key = keySelector(item);
        const group = groups.get(hashOf(key)) ?? [key, mutable<Item[]>([])];
        groups.set(hashOf(key), group);
        group[1].push(value);
      }
      return Stream.of(aggregator ? aggregated(groups.values(), aggregator) : groups.values());
    },
  ),

  method('slice', { collection, length: count }, ({ collection, length }) =>
    Stream.of(chunks(Stream.of(collection), length)),
  ),
  method('splitAt', { collection, index: count }, ({ collection, index }) => {
    const items = [...collection];
    return mutable([items.slice(0, index), items.slice(index)]);
  }),
  method('splitWhere', { collection, predicate: lambda }, ({ collection, predicate }) =>
    Stream.of(between(collection, predicate)),
  ),
  method('sliceWhere', { collection, predicate: lambda }, ({ collection, predicate }) =>
    Stream.of(runs(collection, predicate)),
  ),
];

function sorted(source: Collection, keys: readonly SortKey[]): Item[] {
  // A key is worked out only if a comparison needs it: one that would fail may never be reached.
  const rows = Array.from(source, (item) => ({ item, values: [] as Item[] }));
  rows.sort((left, right) => {
    for (const [index, { selector, direction }] of keys.entries()) {
      spend(1);
      left.values[index] ??= selector(left.item);
      right.values[index] ??= selector(right.item);
      if (applyInfix('<', left.values[index], right.values[index])) return -direction;
      if (applyInfix('>', left.values[index], right.values[index])) return direction;
    }
    return 0;
  });
  return rows.map(({ item }) => item);
}

type Group = readonly [key: Item, values: Item[]];

/**
 * An aggregator takes a group's values. One written for YAQL 1.1.1 takes `[key, values]` and gives
 * `[key, result]`. Heat accepts both: it tries the old form when the new one fails, unless an earlier
 * group has shown that the aggregator is of the new form.
 */
function* aggregated(groups: Iterable<Group>, aggregator: Lambda): Iterable<Item> {
  let mayBeOld = true;
  let failure: Mismatch | undefined;
  for (const [key, values] of groups) {
    const result = failure ?? mismatchOr(() => aggregator(values));
    if (result instanceof Mismatch) {
      failure = result;
      const pair = mayBeOld ? mismatchOr(() => aggregator([key, values])) : failure;
      if (pair instanceof Mismatch || !isPair(pair)) throw failure;
      yield pair;
    } else {
      mayBeOld &&= isPair(values) && isPair(result) && areEqual(result[0], values[0]);
      yield [key, result];
    }
  }
}

function mismatchOr(work: () => Item): Item | Mismatch {
  try {
    return work();
  } catch (error) {
    if (error instanceof Mismatch) return error;
    throw error;
  }
}

function isPair(item: Item): item is readonly [Item, Item] {
  return isSequence(item) && item.length === 2;
}

function* chunks(items: Stream, length: number): Iterable<Item> {
  for (;;) {
    const chunk = [...take(items, notNegative(length, 'slice'))];
    if (chunk.length === 0) return;
    yield chunk;
  }
}

function* between(items: Collection, isSeparator: Lambda): Iterable<Item> {
  let part: Item[] = [];
  for (const item of [...items]) {
    if (isTrue(isSeparator(item))) {
      yield part;
      part = [];
    } else {
      part.push(item);
    }
  }
  if (part.length > 0) yield part;
}

/** Splits items into runs of consecutive items for which `selector` gives the same value. */
function* runs(items: Collection, selector: Lambda): Iterable<Item> {
  let run: Item[] = [];
  let previous: Item = null;
  for (const item of [...items]) {
    const current = selector(item);
    if (run.length > 0 && !areEqual(current, previous)) {
      yield run;
      run = [];
    }
    run.push(item);
    previous = current;
  }
  if (run.length > 0) yield run;
}
