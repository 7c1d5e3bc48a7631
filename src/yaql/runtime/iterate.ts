import { spend } from './budget.ts';
import { type Collection, hashOf, type Item, Stream } from './item.ts';

/** Lazy building blocks. None reads an item before it is asked for one. */

export function* map<T>(items: Iterable<Item>, convert: (item: Item, index: number) => T): Iterable<T> {
  let index = 0;
  for (const item of items) yield convert(item, index++);
}

export function* filter(items: Iterable<Item>, keep: (item: Item, index: number) => boolean): Iterable<Item> {
  let index = 0;
  for (const item of items) if (keep(item, index++)) yield item;
}

export function* chain(parts: Iterable<Iterable<Item>>): Iterable<Item> {
  for (const part of parts) yield* part;
}

export function* take(items: Iterable<Item>, count: number): Iterable<Item> {
  let left = count;
  if (left === 0) return;
  for (const item of items) {
    yield item;
    if (--left === 0) return;
  }
}

/** Flattens items at any depth, expanding each one for which `opens` is true. */
export function* flatten(items: Iterable<Item>, opens: (item: Item) => item is Collection): Iterable<Item> {
  const open = [items[Symbol.iterator]()];
  for (let innermost = open.at(-1); innermost; innermost = open.at(-1)) {
    spend(1);
    const next = innermost.next();
    if (next.done) open.pop();
    else if (opens(next.value)) open.push(next.value[Symbol.iterator]());
    else yield next.value;
  }
}

export function indexWhere(items: Iterable<Item>, test: (item: Item) => boolean): number {
  let index = 0;
  for (const item of items) {
    if (test(item)) return index;
    index++;
  }
  return -1;
}

/** A collection that can be read many times. Its source is read once, and only as far as is needed. */
export function memorize(source: Collection): Collection {
  if (!(source instanceof Stream)) return source;
  const iterator = source[Symbol.iterator]();
  const seen: Item[] = [];
  return new Stream(function* () {
    for (let index = 0; ; index++) {
      if (index === seen.length) {
        const next = iterator.next();
        if (next.done) return;
        seen.push(next.value);
      }
      yield seen[index] ?? null;
    }
  }, true);
}

/** Returns a filter that passes only the first occurrence of each item. */
export function unseen(): (item: Item) => boolean {
  const seen = new Set<string>();
  return (item) => seen.size < seen.add(hashOf(item)).size;
}
