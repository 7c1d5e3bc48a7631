import { ItemSet } from '../runtime/item.ts';
import type { Overload } from '../runtime/scope.ts';
import { difference, intersection, symmetricDifference, union } from '../runtime/sets.ts';
import { anything, collection, func, funcOrMethod, instance, method, rest } from '../runtime/signature.ts';
import { spread } from './lists.ts';

const set = instance('set', ItemSet);

export const sets: readonly Overload[] = [
  func('set', { items: rest(anything) }, ({ items }) => new ItemSet(spread(items))),
  method('toSet', { collection }, ({ collection }) => new ItemSet(collection)),
  funcOrMethod('len', { set }, ({ set }) => BigInt(set.size)),
  method('add', { set, values: rest(anything) }, ({ set, values }) => union(set, new ItemSet(values))),
  method('remove', { set, values: rest(anything) }, ({ set, values }) =>
    difference(set, new ItemSet(values)),
  ),
  ...Object.entries({ union, intersect: intersection, difference, symmetricDifference }).map(
    ([name, combine]) => method(name, { left: set, right: set }, ({ left, right }) => combine(left, right)),
  ),
];
