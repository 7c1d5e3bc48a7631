import {
  child,
  compareText,
  type Dict,
  equals,
  isDict,
  isList,
  type List,
  type Node,
  type Scalar,
  toText,
  toValue,
  type Value,
} from '../document/index.ts';
import { entriesIn, mapChildren } from './nodes.ts';

export const MERGE_MAP = 'Merge::Map';

/** Turns each `Merge::Map` into the sorted list of its values. */
export function resolveMergeMaps(node: Node): Node {
  const inner = child(node, MERGE_MAP);
  if (!inner) return mapChildren(node, resolveMergeMaps);
  const sorted = [...entriesIn(inner, `A ${MERGE_MAP}`).values()]
    .map(({ value }) => resolveMergeMaps(value))
    .map((item) => ({ item, value: toValue(item) }))
    .sort((left, right) => compare(left.value, right.value));
  return { kind: 'list', span: node.span, items: sorted.map(({ item }) => item) };
}

/** Python 2's order, in which any two values compare. Deployed stacks hang on it: the first node is the leader. */
function compare(left: Value, right: Value): number {
  if (rank(left) !== rank(right)) return rank(left) - rank(right);
  if (isList(left) && isList(right)) return compareLists(left, right);
  if (isDict(left) && isDict(right)) return compareDicts(left, right);
  if (isNumeric(left) && isNumeric(right)) return Number(left > right) - Number(left < right);
  return compareText(toText(left), toText(right));
}

function isNumeric(value: Value): value is boolean | bigint | number {
  return ['boolean', 'bigint', 'number'].includes(typeof value);
}

function rank(value: Value): number {
  return [value === null, isNumeric(value), isDict(value), isList(value), true].indexOf(true);
}

function compareLists(left: List, right: List): number {
  for (const [index, item] of left.slice(0, right.length).entries()) {
    const order = compare(item, right[index] ?? null);
    if (order !== 0) return order;
  }
  return left.length - right.length;
}

function compareDicts(left: Dict, right: Dict): number {
  if (left.size !== right.size) return left.size - right.size;
  const [leftKey, rightKey] = [firstDifference(left, right), firstDifference(right, left)];
  if (leftKey === undefined || rightKey === undefined) return 0;
  return compare(leftKey, rightKey) || compare(left.get(leftKey) ?? null, right.get(rightKey) ?? null);
}

/** The smallest key of `map` for which `other` does not have the same value. */
function firstDifference(map: Dict, other: Dict): Scalar | undefined {
  const differing = [...map].filter(
    ([key, value]) => !other.has(key) || !equals(value, other.get(key) ?? null),
  );
  return differing.map(([key]) => key).sort(compare)[0];
}
