import { checked } from '../runtime/budget.ts';
import { isTrue } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import { type Collection, describe, type Item, isCollection, Stream } from '../runtime/item.ts';
import { map, memorize, take, unseen } from '../runtime/iterate.ts';
import type { Overload } from '../runtime/scope.ts';
import {
  anything,
  collection,
  count,
  flag,
  func,
  integer,
  type Lambda,
  lambda,
  method,
  optional,
} from '../runtime/signature.ts';

const selector = optional(lambda, (item) => item ?? null);
const off = optional(flag, false);

/** Functions that generate collections. Some are endless, and stop when their reader does. */
export const generators: readonly Overload[] = [
  func('range', { stop: integer }, ({ stop }) => Stream.of(counting(0n, 1n, stop))),
  func('range', { start: integer, stop: integer, step: optional(integer, 1n) }, ({ start, stop, step }) =>
    step === 0n
      ? refuse('The step of a YAQL range() cannot be zero.')
      : Stream.of(counting(start, step, stop)),
  ),
  func('sequence', { start: optional(integer, 0n), step: optional(integer, 1n) }, ({ start, step }) =>
    Stream.of(counting(start, step)),
  ),
  method('repeat', { value: anything, times: optional(count, -1) }, ({ value, times }) => {
    const endless = cycle([value]);
    return Stream.of(times < 0 ? endless : take(endless, times));
  }),
  method('cycle', { collection }, ({ collection }) => Stream.of(cycle(memorize(collection)))),
  func(
    'generate',
    { initial: anything, predicate: lambda, producer: lambda, selector, decycle: off },
    ({ initial, predicate, producer, selector, decycle }) => {
      const isNew = decycle ? unseen() : () => true;
      const items = successors(initial, producer, (item) => isTrue(predicate(item)) && isNew(item));
      return Stream.of(map(items, (item) => selector(item)));
    },
  ),
  func(
    'generateMany',
    { initial: anything, producer: lambda, selector, decycle: off, depthFirst: off },
    ({ initial, producer, selector, decycle, depthFirst }) => {
      const items = descendants(initial, producer, decycle ? unseen() : () => true, depthFirst);
      return Stream.of(map(items, (item) => selector(item)));
    },
  ),
];

function* counting(start: bigint, step: bigint, stop?: bigint): Iterable<Item> {
  for (let next = start; stop === undefined || (step > 0n ? next < stop : next > stop); next += step) {
    yield checked(next);
  }
}

function* cycle(items: Collection): Iterable<Item> {
  for (let isEmpty = false; !isEmpty; ) {
    isEmpty = true;
    for (const item of items) {
      isEmpty = false;
      yield item;
    }
  }
}

function* successors(first: Item, next: Lambda, goesOn: (item: Item) => boolean): Iterable<Item> {
  for (let item = first; goesOn(item); item = next(item)) yield item;
}

function* descendants(
  root: Item,
  childrenOf: Lambda,
  isNew: (item: Item) => boolean,
  depthFirst: boolean,
): Iterable<Item> {
  const waiting = [root];
  for (let head = 0; head < waiting.length; ) {
    const item = (depthFirst ? waiting.pop() : waiting[head++]) ?? null;
    if (!isNew(item)) continue;
    yield item;
    const produced = childrenOf(item);
    if (!isCollection(produced))
      refuse(`The producer of generateMany() must give a collection, not ${describe(produced)}.`);
    const children = [...Stream.of(produced)];
    for (const child of depthFirst ? children.reverse() : children) waiting.push(child);
  }
}
