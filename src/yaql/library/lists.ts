import { Mismatch } from '../runtime/errors.ts';
import { type Collection, type Item, isIterator, limited, mutable, Stream } from '../runtime/item.ts';
import { filter, flatten } from '../runtime/iterate.ts';
import type { Overload } from '../runtime/scope.ts';
import {
  anything,
  collection,
  count,
  func,
  funcOrMethod,
  instance,
  method,
  optional,
  rest,
  sequence,
} from '../runtime/signature.ts';

const one = optional(count, 1);

/** Functions that build lists or edit them by position. */
export const lists: readonly Overload[] = [
  func('#list', { items: rest(anything) }, ({ items }) => items),
  func('list', { items: rest(anything) }, ({ items }) => [...spread(items)]),
  method('toList', { collection }, ({ collection }) => [...collection]),
  funcOrMethod('len', { sequence }, ({ sequence }) => BigInt(sequence.length)),
  func('#indexer', { list: sequence, index: count }, ({ list, index }) => {
    const item = list.at(index);
    if (item !== undefined) return item;
    throw new Mismatch(
      `The YAQL expression reads item ${index} of a list of ${list.length}.`,
      'The first is 0.',
    );
  }),

  method(
    'insert',
    { collection: sequence, position: count, value: anything },
    ({ collection, position, value }) => mutable(collection.toSpliced(position, 0, value)),
  ),
  method(
    'insert',
    { collection: instance('lazy collection', Stream), position: count, value: anything },
    ({ collection, position, value }) =>
      Stream.of(position < 0 ? limited(collection) : inserted(limited(collection), position, [value])),
  ),
  method(
    'insertMany',
    { collection, position: count, values: collection },
    ({ collection, position, values }) => Stream.of(inserted(collection, Math.max(0, position), values)),
  ),
  method('delete', { collection, position: count, count: one }, ({ collection, position, count }) =>
    Stream.of(filter(collection, (_, index) => !isWithin(index, position, count))),
  ),
  method(
    'replace',
    { collection, position: count, value: anything, count: one },
    ({ collection, position, value, count }) => Stream.of(replaced(collection, position, count, [value])),
  ),
  method(
    'replaceMany',
    { collection, position: count, values: collection, count: one },
    ({ collection, position, values, count }) => Stream.of(replaced(collection, position, count, values)),
  ),
];

/** The arguments of `list()` or `set()`: a lazy collection among them gives its items, and a list stays whole. */
export function spread(items: readonly Item[]): Collection {
  return limited(Stream.of(flatten(items, isIterator)));
}

/** Whether `index` is among the `count` items from `position`. A negative `count` runs to the end. */
function isWithin(index: number, position: number, count: number): boolean {
  return index >= position && (count < 0 || index < position + count);
}

function* inserted(items: Collection, position: number, values: Collection): Iterable<Item> {
  let index = 0;
  for (const item of items) {
    if (index++ === position) yield* values;
    yield item;
  }
  if (index <= position) yield* values;
}

function* replaced(items: Collection, position: number, count: number, values: Collection): Iterable<Item> {
  let index = 0;
  for (const item of items) {
    if (!isWithin(index, position, count)) yield item;
    else if (index === Math.max(0, position)) yield* values;
    index++;
  }
}
