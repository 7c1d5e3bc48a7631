import { refuse } from '../runtime/errors.ts';
import {
  areEqual,
  describe,
  type Item,
  ItemSet,
  isCollection,
  isMutable,
  isSequence,
  limited,
  Mapping,
  mutable,
  type Sequence,
  ValuesView,
} from '../runtime/item.ts';
import { map, unseen } from '../runtime/iterate.ts';
import type { Overload, Pair } from '../runtime/scope.ts';
import {
  anything,
  collection,
  count,
  mapping as dict,
  func,
  funcOrMethod,
  type Lambda,
  lambda,
  method,
  optional,
  pairs,
  rest,
} from '../runtime/signature.ts';

type KeyValuePair = readonly [Item, Item];

export const maps: readonly Overload[] = [
  func('#map', { pairs }, ({ pairs }) => new Mapping(entriesOf(pairs))),
  func('dict', { pairs }, ({ pairs }) => new Mapping(entriesOf(pairs))),
  func('dict', { items: collection }, ({ items }) => new Mapping(map(items, firstTwo))),
  method(
    'toDict',
    { collection, keySelector: lambda, valueSelector: optional(lambda) },
    ({ collection, keySelector, valueSelector }) => {
      const entries = map(
        collection,
        (item): KeyValuePair => [keySelector(item), valueSelector ? valueSelector(item) : item],
      );
      return mutable(new Mapping(entries));
    },
  ),

  func(
    '#indexer',
    { dict, key: anything, default: optional(anything) },
    ({ dict, key, default: otherwise }) => {
      const [value = otherwise] = [dict.get(key)];
      if (value !== undefined) return value;
      return refuse(
        'The YAQL expression indexes a map with a key that it lacks.',
        'Write .get(key) if it may be absent.',
      );
    },
  ),
  method(
    'get',
    { dict, key: anything, default: optional(anything, null) },
    ({ dict, key, default: otherwise }) => {
      const value = dict.get(key);
      return value === undefined ? otherwise : value;
    },
  ),
  funcOrMethod('len', { dict }, ({ dict }) => BigInt(dict.size)),
  method('keys', { dict }, ({ dict }) => new ItemSet(keysOf(dict), { name: 'KeysView', of: dict })),
  method('items', { dict }, ({ dict }) => new ItemSet(dict.entries, { name: 'ItemsView', of: dict })),
  method('values', { dict }, ({ dict }) => new ValuesView(dict)),
  method('containsKey', { dict, key: anything }, ({ dict, key }) => dict.get(key) !== undefined),
  method('containsValue', { dict, value: anything }, ({ dict, value }) =>
    dict.entries.some(([, each]) => areEqual(each, value)),
  ),

  method('set', { dict, pairs }, ({ dict, pairs }) => new Mapping([...dict.entries, ...entriesOf(pairs)])),
  method(
    'set',
    { dict, replacements: dict },
    ({ dict, replacements }) => new Mapping([...dict.entries, ...replacements.entries]),
  ),
  method(
    'set',
    { dict, key: anything, value: anything },
    ({ dict, key, value }) => new Mapping([...dict.entries, [key, value]]),
  ),
  method('delete', { dict, keys: rest(anything) }, ({ dict, keys }) => without(dict, keys)),
  method('deleteAll', { dict, keys: collection }, ({ dict, keys }) => without(dict, keys)),
  method(
    'mergeWith',
    {
      dict,
      another: dict,
      listMerger: optional(lambda),
      itemMerger: optional(lambda),
      maxLevels: optional(count, 0),
    },
    ({ dict, another, maxLevels, ...mergers }) => merge(dict, another, mergers, maxLevels),
  ),
];

function entriesOf(written: readonly Pair[]): KeyValuePair[] {
  return written.map(({ key, value }) => [key.value(), value.value()]);
}

function keysOf(source: Mapping): Item[] {
  return source.entries.map(([key]) => key);
}

/**
 * Reads an item as a key and a value. As in Python, anything with two or more items is accepted, even a
 * string.
 */
function firstTwo(item: Item): KeyValuePair {
  const parts = item instanceof Mapping ? keysOf(item) : item;
  const [key, value] = typeof parts === 'string' || isCollection(parts) ? parts : [];
  if (key === undefined || value === undefined)
    refuse("Each item given to YAQL's dict() must be a [key, value] pair.");
  return [key, value];
}

function without(source: Mapping, keys: Iterable<Item>): Mapping {
  const unwanted = new ItemSet(keys);
  return mutable(new Mapping(source.entries.filter(([key]) => !unwanted.has(key))));
}

interface Mergers {
  readonly listMerger: Lambda | undefined;
  readonly itemMerger: Lambda | undefined;
}

/** @param levels How many levels to merge, counting this one. 0 is all of them. */
function merge(base: Mapping, other: Mapping, mergers: Mergers, levels: number): Mapping {
  const merged = other.entries.map(([key, right]): KeyValuePair => {
    const left = base.get(key);
    return [key, left === undefined ? right : mergeValues(left, right, mergers, levels)];
  });
  return mutable(new Mapping([...base.entries, ...merged]));
}

function mergeValues(left: Item, right: Item, mergers: Mergers, levels: number): Item {
  if (levels === 1 || !(right instanceof Mapping || isSequence(right))) {
    return mergers.itemMerger ? mergers.itemMerger(left, right) : right;
  }
  if (left instanceof Mapping && right instanceof Mapping)
    return merge(left, right, mergers, Math.max(0, levels - 1));
  if (isSequence(left) && isSequence(right)) return (mergers.listMerger ?? mergeLists)(left, right);
  return refuse(`YAQL's mergeWith() cannot merge ${describe(left)} with ${describe(right)}.`);
}

function mergeLists(left: Sequence, right: Sequence): Item {
  if (isMutable(left) !== isMutable(right)) {
    refuse(
      "YAQL's mergeWith() cannot merge a list that split() or insert() made with another.",
      'Call toList() on it.',
    );
  }
  return [...limited([...left, ...right].filter(unseen()))];
}
