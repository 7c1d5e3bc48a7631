import { floorDivide, floorMod } from '../numbers.ts';
import { checkBytes } from '../runtime/budget.ts';
import { toFloat } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import {
  type Item,
  ItemSet,
  isCollection,
  isMutable,
  isNumeric,
  isSequence,
  limited,
  Mapping,
  mutable,
  Stream,
} from '../runtime/item.ts';
import { chain } from '../runtime/iterate.ts';
import { difference } from '../runtime/sets.ts';
import { DateTime, TimeSpan } from '../time/values.ts';

/** Integers stay integers, and anything with a float in it is a float. A boolean is not a number here. */
function numerically(
  left: Item,
  right: Item,
  integers: (left: bigint, right: bigint) => bigint,
  floats: (left: number, right: number) => number,
): Item | undefined {
  if (typeof left === 'bigint' && typeof right === 'bigint') return integers(left, right);
  return isNumeric(left) && isNumeric(right) ? floats(toFloat(left), toFloat(right)) : undefined;
}

export function add(left: Item, right: Item): Item | undefined {
  if (typeof left === 'string' && typeof right === 'string') return left + right;
  if (left instanceof Mapping && right instanceof Mapping)
    return new Mapping([...left.entries, ...right.entries]);
  if (isCollection(left) && isCollection(right)) {
    const joined = chain([limited(left), limited(right)]);
    if (isTuple(left) && isTuple(right)) return [...joined];
    return isPlainSet(left) && isPlainSet(right) ? new ItemSet(joined) : Stream.of(joined);
  }
  if (right instanceof TimeSpan && isTime(left)) return left.plus(right.microseconds);
  if (left instanceof TimeSpan && isTime(right)) return right.plus(left.microseconds);
  return numerically(
    left,
    right,
    (a, b) => a + b,
    (a, b) => a + b,
  );
}

export function subtract(left: Item, right: Item): Item | undefined {
  if (left instanceof ItemSet && right instanceof ItemSet) return difference(left, right);
  if (right instanceof TimeSpan && isTime(left)) return left.plus(-right.microseconds);
  if (left instanceof DateTime && right instanceof DateTime)
    return new TimeSpan(left.instant - right.instant);
  return numerically(
    left,
    right,
    (a, b) => a - b,
    (a, b) => a - b,
  );
}

export function multiply(left: Item, right: Item): Item | undefined {
  return (
    scaled(left, right) ??
    scaled(right, left) ??
    numerically(
      left,
      right,
      (a, b) => a * b,
      (a, b) => a * b,
    )
  );
}

function scaled(item: Item, factor: Item): Item | undefined {
  if (item instanceof TimeSpan && isNumeric(factor)) {
    return TimeSpan.rounded(
      typeof factor === 'bigint' ? item.microseconds * factor : Number(item.microseconds) * factor,
    );
  }
  if (typeof item !== 'string' && !isSequence(item)) return undefined;
  if (typeof factor !== 'bigint' && typeof factor !== 'boolean') return undefined;
  const times = item.length === 0 ? 0 : Math.max(0, Number(factor));
  checkBytes(item.length * times);
  if (typeof item === 'string') return item.repeat(times);
  const repeated = Array.from(
    { length: item.length * times },
    (_, index) => item[index % item.length] ?? null,
  );
  return isMutable(item) ? mutable(repeated) : repeated;
}

export function divide(left: Item, right: Item): Item | undefined {
  if (left instanceof TimeSpan && right instanceof TimeSpan) {
    return Number(left.microseconds) / Number(nonZero(right.microseconds));
  }
  if (left instanceof TimeSpan && isNumeric(right)) {
    return TimeSpan.rounded(Number(left.microseconds) / toFloat(nonZero(right)));
  }
  return numerically(
    left,
    right,
    (a, b) => floorDivide(a, nonZero(b)),
    (a, b) => a / nonZero(b),
  );
}

export function remainder(left: Item, right: Item): Item | undefined {
  return numerically(left, right, (a, b) => floorMod(a, nonZero(b)), floatRemainder);
}

/** Python's `%` for floats. The result takes the sign of the divisor, even when it is zero. */
function floatRemainder(dividend: number, divisor: number): number {
  const rest = dividend % nonZero(divisor);
  if (rest === 0) return 0 * Math.sign(divisor);
  return rest < 0 === divisor < 0 ? rest : rest + divisor;
}

function nonZero<T extends bigint | number>(divisor: T): T {
  return Number(divisor) === 0 ? refuse('The YAQL expression divides by zero.') : divisor;
}

function isTuple(item: Item): boolean {
  return isSequence(item) && !isMutable(item);
}

function isPlainSet(item: Item): boolean {
  return item instanceof ItemSet && !item.view;
}

function isTime(item: Item): item is DateTime | TimeSpan {
  return item instanceof DateTime || item instanceof TimeSpan;
}
