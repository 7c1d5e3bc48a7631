import { isTrue } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import { type Collection, type Item, isCollection, mutable, Stream } from '../runtime/item.ts';
import { chain, filter, flatten, map, memorize, take, unseen } from '../runtime/iterate.ts';
import type { Overload } from '../runtime/scope.ts';
import {
  anything,
  collection,
  count,
  funcOrMethod,
  integer,
  keywords,
  type Lambda,
  lambda,
  method,
  optional,
  rest,
} from '../runtime/signature.ts';

/** Functions that turn collections into a lazy collection. */
export const queries: readonly Overload[] = [
  ...['where', 'filter'].map((name) =>
    method(name, { collection, predicate: lambda }, ({ collection, predicate }) =>
      Stream.of(filter(collection, (item) => isTrue(predicate(item)))),
    ),
  ),
  ...['select', 'map'].map((name) =>
    method(name, { collection, selector: lambda }, ({ collection, selector }) =>
      Stream.of(map(collection, (item) => selector(item))),
    ),
  ),
  method('selectMany', { collection, selector: lambda }, ({ collection, selector }) => {
    const parts = map(collection, (item) => {
      const selected = selector(item);
      return isCollection(selected) ? selected : [selected];
    });
    return Stream.of(chain(parts));
  }),
  method('flatten', { collection }, ({ collection }) => Stream.of(flatten(collection, isCollection))),
  funcOrMethod('distinct', { collection, keySelector: optional(lambda) }, ({ collection, keySelector }) => {
    const isNew = unseen();
    return Stream.of(filter(collection, (item) => isNew(keySelector ? keySelector(item) : item)));
  }),
  funcOrMethod('enumerate', { collection, start: optional(integer, 0n) }, ({ collection, start }) =>
    Stream.of(map(collection, (item, index) => mutable([start + BigInt(index), item]))),
  ),

  ...['take', 'limit'].map((name) =>
    method(name, { collection, count }, ({ collection, count }) =>
      Stream.of(take(collection, notNegative(count, name))),
    ),
  ),
  method('skip', { collection, count }, ({ collection, count }) => {
    notNegative(count, 'skip');
    return Stream.of(filter(collection, (_, index) => index >= count));
  }),
  method('takeWhile', { collection, predicate: lambda }, ({ collection, predicate }) =>
    Stream.of(takeWhile(collection, predicate)),
  ),
  method('skipWhile', { collection, predicate: lambda }, ({ collection, predicate }) => {
    let started = false;
    return Stream.of(filter(collection, (item) => (started ||= !isTrue(predicate(item)))));
  }),

  funcOrMethod('append', { collection, items: rest(anything) }, ({ collection, items }) =>
    Stream.of(chain([collection, items])),
  ),
  funcOrMethod('concat', { first: collection, others: rest(collection) }, ({ first, others }) =>
    Stream.of(chain([first, ...others])),
  ),
  method('zip', { collections: rest(collection) }, ({ collections }) => Stream.of(zip(collections))),
  method('zipLongest', { collections: rest(collection), options: keywords }, ({ collections, options }) =>
    Stream.of(zip(collections, options.get('default') ?? null)),
  ),
  method(
    'join',
    { collection1: collection, collection2: collection, predicate: lambda, selector: lambda },
    ({ collection1, collection2, predicate, selector }) =>
      Stream.of(join(collection1, memorize(collection2), predicate, selector)),
  ),

  method('reverse', { collection }, ({ collection }) => Stream.of([...collection].reverse())),
  method('memorize', { collection }, ({ collection }) => memorize(collection)),
  method('defaultIfEmpty', { collection, default: collection }, ({ collection, default: otherwise }) => {
    const items = memorize(collection);
    return items[Symbol.iterator]().next().done ? otherwise : items;
  }),
];

export function notNegative(count: number, name: string): number {
  return count < 0 ? refuse(`YAQL's ${name}() cannot take a negative number.`) : count;
}

function* takeWhile(items: Collection, predicate: Lambda): Iterable<Item> {
  for (const item of items) {
    if (!isTrue(predicate(item))) return;
    yield item;
  }
}

/** Ends with the shortest collection or, given a `filler`, with the longest. */
function* zip(collections: readonly Collection[], filler?: Item): Iterable<Item> {
  const iterators = collections.map((items) => Stream.of(items)[Symbol.iterator]());
  for (;;) {
    const row: Item[] = [];
    let ended = 0;
    for (const iterator of iterators) {
      const next = iterator.next();
      if (next.done && filler === undefined) return;
      if (next.done) ended++;
      row.push(next.done ? (filler ?? null) : next.value);
    }
    if (ended === iterators.length) return;
    yield row;
  }
}

function* join(lefts: Collection, rights: Collection, predicate: Lambda, selector: Lambda): Iterable<Item> {
  for (const left of lefts) {
    for (const right of rights) if (isTrue(predicate(left, right))) yield selector(left, right);
  }
}
