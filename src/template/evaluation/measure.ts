import { type Dict, fail, isDict, isList, isUnknown, type List, type Value } from '../../document/index.ts';
import { ITEM_SIZE, MAX_VALUE_DEPTH, MAX_VALUE_SIZE } from '../limits.ts';

export interface Measure {
  /** As written out: a part that is shared counts each time. */
  readonly size: number;
  readonly depth: number;
  readonly holdsUnknown: boolean;
}

/** Values share their parts, so a walk could take far longer than making them did. */
const measured = new WeakMap<List | Dict, Measure>();

export function measure(value: Value): Measure {
  if (!isList(value) && !isDict(value)) {
    return { size: scalarSize(value), depth: 0, holdsUnknown: isUnknown(value) };
  }
  let known = measured.get(value);
  if (!known) {
    known = measureItems(isList(value) ? value : [...value.keys(), ...value.values()]);
    measured.set(value, known);
  }
  return known;
}

function scalarSize(value: Value): number {
  if (typeof value === 'bigint') return value.toString(16).length;
  return typeof value === 'string' ? value.length : 0;
}

function measureItems(items: List): Measure {
  const total = { size: 0, depth: 1, holdsUnknown: false };
  for (const item of items) {
    const { size, depth, holdsUnknown } = measure(item);
    total.size += ITEM_SIZE + size;
    total.depth = Math.max(total.depth, depth + 1);
    total.holdsUnknown ||= holdsUnknown;
  }
  return total;
}

export function holdsUnknown(value: Value): boolean {
  return measure(value).holdsUnknown;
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
