import { isDict, isList, Opaque, type Scalar, toRepr, type Value } from '../../document/index.ts';
import { bitLength } from '../numbers.ts';
import { DateTime, TimeSpan } from '../time/values.ts';
import { checkCount, deeper, spend, spendBytes } from './budget.ts';
import { refuse } from './errors.ts';
import {
  describe,
  type Item,
  ItemSet,
  isCollection,
  isMutable,
  isSequence,
  limited,
  Mapping,
  Special,
  Stream,
  ValuesView,
} from './item.ts';

export function toItem(value: Value): Item {
  if (isList(value)) return value.map(toItem);
  return isDict(value) ? new Mapping([...value].map(([key, item]) => [key, toItem(item)])) : value;
}

/** Converts a result to a template value: every lazy collection is read to its end, and a set becomes a list. */
export function toResult(item: Item): Value {
  if (item instanceof Mapping) {
    checkCount(item.size);
    return deeper(() => new Map(item.entries.map(([key, value]) => [toMember(key), toResult(value)])));
  }
  if (isCollection(item)) {
    return deeper(() => Array.from(limited(item), item instanceof ItemSet ? toMember : toResult));
  }
  if (item instanceof DateTime) return item.withoutOffset;
  if (item instanceof Special)
    return refuse(`A YAQL expression cannot give ${item.description} as its result.`);
  if (typeof item === 'string') spendBytes(item.length);
  if (typeof item === 'bigint') spendBytes(integerText(item).length);
  return item;
}

function toMember(item: Item): Scalar {
  const value = toResult(item);
  if (value === null || typeof value !== 'object') return value;
  return refuse(
    `The result of a YAQL expression cannot have ${describe(item)} as a key or in a set.`,
    'If this is a set, or the items() of a map, add .toList().',
  );
}

/** Python's `bool`. A lazy collection is true even if it turns out to be empty. */
export function isTrue(item: Item): boolean {
  if (isSequence(item)) return item.length > 0;
  if (item instanceof Mapping || item instanceof ItemSet) return item.size > 0;
  if (item instanceof ValuesView) return item.of.size > 0;
  if (item instanceof TimeSpan) return item.microseconds !== 0n;
  return Number.isNaN(item) || Boolean(item);
}

export function toFloat(value: bigint | number): number {
  const float = Number(value);
  if (typeof value === 'bigint' && !Number.isFinite(float)) refuse('An integer is too large to be a float.');
  return float;
}

/** YAQL's `str`. It is Python's, except that it writes `null`, `true` and `false`. */
export function yaqlText(item: Item): string {
  return item === null || typeof item === 'boolean' ? String(item) : pythonText(item);
}

export function pythonText(item: Item): string {
  if (typeof item === 'string') return item;
  return item instanceof Special || item instanceof Opaque ? item.text : pythonRepr(item);
}

export function pythonRepr(item: Item): string {
  const text = represent(item);
  spend(1);
  spendBytes(text.length);
  return text;
}

function represent(item: Item): string {
  const listed = (items: Iterable<Item>): string => Array.from(items, pythonRepr).join(', ');
  if (isSequence(item)) {
    return isMutable(item) ? `[${listed(item)}]` : `(${listed(item)}${item.length === 1 ? ',' : ''})`;
  }
  if (item instanceof Mapping)
    return `{${item.entries.map((entry) => entry.map(pythonRepr).join(': ')).join(', ')}}`;
  if (item instanceof ValuesView) return `ValuesView(${pythonRepr(item.of)})`;
  if (item instanceof ItemSet) {
    if (item.view) return `${item.view.name}(${pythonRepr(item.view.of)})`;
    return item.size === 0 ? 'frozenset()' : `frozenset({${listed(item)}})`;
  }
  if (item instanceof Stream) {
    return refuse(
      'YAQL cannot turn a lazy collection into a string.',
      'Call toList() or join() on it first.',
    );
  }
  if (typeof item === 'bigint') return integerText(item);
  return item instanceof Special ? item.repr : toRepr(item);
}

/** Python prints no integer of more than 4,300 digits, which is about this many bits. */
const MAX_PRINTED_BITS = 14_284;

function integerText(value: bigint): string {
  return bitLength(value) > MAX_PRINTED_BITS
    ? refuse('An integer has too many digits to print.')
    : String(value);
}
