import { compareText } from '../../document/index.ts';
import { spendBytes } from '../runtime/budget.ts';
import { areEqual, type Item, ItemSet, isCollection, isNumeric, limited } from '../runtime/item.ts';
import { indexWhere } from '../runtime/iterate.ts';
import { DateTime, TimeSpan } from '../time/values.ts';

/** `left < right`, or `left <= right`. Null comes before everything; lists and booleans have no order. */
export function ordered(left: Item, right: Item, orEqual: boolean): boolean | undefined {
  const before = (a: bigint | number, b: bigint | number): boolean => (orEqual ? a <= b : a < b);
  if (left === null || right === null) return before(Number(left !== null), Number(right !== null));
  if (isNumeric(left) && isNumeric(right)) return before(left, right);
  if (typeof left === 'string' && typeof right === 'string') {
    spendBytes(Math.min(left.length, right.length));
    return before(compareText(left, right), 0);
  }
  if (left instanceof ItemSet && right instanceof ItemSet) {
    return before(left.size, right.size) && [...left].every((member) => right.has(member));
  }
  if (left instanceof DateTime && right instanceof DateTime) return before(left.instant, right.instant);
  if (left instanceof TimeSpan && right instanceof TimeSpan)
    return before(left.microseconds, right.microseconds);
  return undefined;
}

export function contains(container: Item, item: Item): boolean | undefined {
  if (typeof container === 'string') return typeof item === 'string' ? container.includes(item) : undefined;
  if (!isCollection(container)) return undefined;
  const items = limited(container);
  return items instanceof ItemSet ? items.has(item) : indexWhere(items, (each) => areEqual(each, item)) >= 0;
}
