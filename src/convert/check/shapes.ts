import { type Dict, isList, isScalar, type List, type Scalar, type Value } from '../../document/index.ts';
import { eachEntry } from './whole.ts';

/** The highest index for which a sample list is made long enough. */
const MAX_INDEX = 100;

/**
 * Builds a sample value in which each of `paths` leads to a distinct leaf, which `leafFor` makes from its
 * label.
 */
export function shapedFor(label: string, paths: readonly List[], leafFor: (label: string) => Value): Value {
  const rests = new Map<Scalar, List[]>();
  for (const [step, ...rest] of paths) if (step !== undefined && isScalar(step)) append(rests, step, rest);
  if (rests.size === 0) return leafFor(label);
  const under = (step: Scalar): Value => shapedFor(`${label}.${step}`, rests.get(step) ?? [], leafFor);
  const indexes = [...rests.keys()].filter((step) => typeof step === 'bigint');
  if (indexes.length === 0) return new Map([...rests.keys()].map((step) => [step, under(step)]));
  return Array.from({ length: lengthFor(indexes) }, (_, index) => under(BigInt(index)));
}

export function listOfTwo(label: string): Value {
  return [`${label}.a`, `${label}.b`];
}

/**
 * A suffix for sample strings, with enough delimiters that every indexed `str_split` in the template finds
 * its part.
 */
export function splittableEnding(hot: Dict): string {
  const indexes = new Map<string, bigint[]>();
  eachEntry(hot, (key, args) => {
    const [delimiter, , index] = key === 'str_split' && isList(args) ? args : [];
    if (typeof delimiter === 'string') append(indexes, delimiter, typeof index === 'bigint' ? index : 1n);
  });
  const partsFor = ([delimiter, used]: [string, bigint[]]): string[] =>
    Array.from({ length: lengthFor(used) }, (_, index) => delimiter + index);
  return [...indexes].flatMap(partsFor).join('');
}

function lengthFor(indexes: readonly bigint[]): number {
  return (
    1 +
    Math.min(
      MAX_INDEX,
      indexes.reduce((most, index) => Math.max(most, Math.abs(Number(index))), 0),
    )
  );
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}
