import {
  type Dict,
  fail,
  isDict,
  isList,
  isUnknown,
  keyText,
  type List,
  type Value,
} from '../../document/index.ts';
import { ITEM_SIZE, MAX_VALUE_DEPTH, MAX_VALUE_SIZE } from '../limits.ts';

export interface Measure {
  /** The value's size when written out, so a part that occurs twice counts twice. */
  readonly size: number;
  readonly depth: number;
  readonly holdsUnknown: boolean;
  /** Some map inside the value has a key that is not a string. */
  readonly holdsNonStringKey: boolean;
}

/** Caches measurements. Values share their parts, so walking one could take far longer than building it did. */
const measured = new WeakMap<List | Dict, Measure>();

/** The size from which a measurement is cached. A smaller value is quicker to walk again. */
const MIN_CACHED_SIZE = 2000;

export function measure(value: Value): Measure {
  if (!isList(value) && !isDict(value)) {
    return { size: scalarSize(value), depth: 0, holdsUnknown: isUnknown(value), holdsNonStringKey: false };
  }
  let known = measured.get(value);
  if (!known) {
    known = isList(value) ? measureItems(value, []) : measureItems([...value.values()], [...value.keys()]);
    if (known.size >= MIN_CACHED_SIZE) measured.set(value, known);
  }
  return known;
}

function scalarSize(value: Value): number {
  if (typeof value === 'bigint') return value.toString(16).length;
  return typeof value === 'string' ? value.length : 0;
}

function measureItems(items: List, keys: List): Measure {
  const total = {
    size: 0,
    depth: 1,
    holdsUnknown: false,
    holdsNonStringKey: keys.some((key) => typeof key !== 'string'),
  };
  for (const item of keys.concat(items)) {
    const { size, depth, holdsUnknown, holdsNonStringKey } = measure(item);
    total.size += ITEM_SIZE + size;
    total.depth = Math.max(total.depth, depth + 1);
    total.holdsUnknown ||= holdsUnknown;
    total.holdsNonStringKey ||= holdsNonStringKey;
  }
  return total;
}

export function holdsUnknown(value: Value): boolean {
  return measure(value).holdsUnknown;
}

/** Turns every map key into a string. Heat passes evaluated values through JSON, so a key `1` becomes "1". */
export function withTextKeys(value: Value): Value {
  if (!measure(value).holdsNonStringKey) return value;
  if (!isDict(value)) return isList(value) ? value.map(withTextKeys) : value;
  return new Map([...value].map(([key, item]) => [keyText(key), withTextKeys(item)]));
}

export function checkSize(size: number): void {
  if (size > MAX_VALUE_SIZE) {
    fail('too-large', `This makes a value of more than ${MAX_VALUE_SIZE.toLocaleString('en')} characters.`);
  }
}

export function checkLimits(value: Value): void {
  const { size, depth } = measure(value);
  checkSize(size);
  if (depth > MAX_VALUE_DEPTH)
    fail('too-deep', `This makes a value more than ${MAX_VALUE_DEPTH} levels deep.`);
}
