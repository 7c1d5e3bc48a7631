import { refuse } from './errors.ts';
import { ItemSet } from './item.ts';
import { chain, filter } from './iterate.ts';

export function union(left: ItemSet, right: ItemSet): ItemSet {
  return new ItemSet(chain([plain(left), right]));
}

export function intersection(left: ItemSet, right: ItemSet): ItemSet {
  return new ItemSet(filter(plain(left), (member) => right.has(member)));
}

export function difference(left: ItemSet, right: ItemSet): ItemSet {
  return new ItemSet(filter(plain(left), (member) => !right.has(member)));
}

export function symmetricDifference(left: ItemSet, right: ItemSet): ItemSet {
  return difference(union(left, right), intersection(left, right));
}

/** Heat takes a map's keys for a set on the right of these operations only. */
function plain(set: ItemSet): ItemSet {
  if (set.view)
    refuse('The keys() or items() of a map cannot start a set operation.', 'Call toSet() on them first.');
  return set;
}
