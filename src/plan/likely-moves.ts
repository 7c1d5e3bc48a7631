import {
  containsUnknown,
  type Dict,
  identical,
  isDict,
  isList,
  isUnknown,
  type Value,
} from '../document/index.ts';
import { Multimap } from '../graph/index.ts';
import type { Move } from '../state/index.ts';
import { isWithin, parentAddress, TEMPLATE_TYPE } from '../state/index.ts';
import type { Records } from '../tree/index.ts';
import { objectTypeOf } from '../tree/index.ts';
import type { Step } from './plan.ts';

/** The limit on comparisons among one type's resources. More would take longer than the hint is worth. */
const MOST_PAIRS = 10_000;

/**
 * The deletes and creates that look like one resource under a new address, because each matches the other and
 * no third.
 */
export function likelyMoves(steps: readonly Step[], records: Records): Move[] {
  const [leaving, coming] = [new Multimap<string, Step>(), new Multimap<string, Step>()];
  for (const step of steps) {
    if (step.action === 'create' && step.target) coming.add(step.target.typeName, step);
    else if (step.record && isWorthKeeping(step, records)) leaving.add(step.record.type, step);
  }
  const types = new Set(steps.flatMap(({ action, record }) => (action === 'delete' && record?.type) || []));
  const moves = [...types].flatMap((type) => pairsOf([...leaving.get(type)], [...coming.get(type)]));
  // Moving a nested stack moves its members too, so they need no move of their own.
  return moves.filter(({ from }) => !moves.some((other) => isWithin(parentAddress(from), other.from)));
}

/**
 * Whether to suggest a move for this deletion. Group members come and go by design, and an object that lives
 * only in the state costs nothing to make again.
 */
function isWorthKeeping({ action, certain, record }: Step, records: Records): boolean {
  if (action !== 'delete' || !certain || !record?.phase.id || record.role === 'replaced') return false;
  for (let owner = records.parentOf(record); owner; owner = records.parentOf(owner))
    if (owner.type !== TEMPLATE_TYPE) return false;
  const type = objectTypeOf(record);
  return !type || Boolean(type.create ?? type.prepare);
}

function pairsOf(leaving: readonly Step[], coming: readonly Step[]): Move[] {
  if (leaving.length * coming.length > MOST_PAIRS) return [];
  const pairs = leaving.flatMap((old) =>
    coming.filter((next) => isAlike(old, next)).map((next) => ({ from: old.address, to: next.address })),
  );
  const rivals = (move: Move): number =>
    pairs.filter(({ from, to }) => from === move.from || to === move.to).length;
  return pairs.length > leaving.length + coming.length ? [] : pairs.filter((move) => rivals(move) === 1);
}

function isAlike(old: Step, next: Step): boolean {
  return old.type === next.type && mayBe(old.record?.properties as Dict, next.target?.properties as Dict);
}

/**
 * Whether `wanted` may turn out to equal `known`. An unknown part may be the id of something else that has
 * moved.
 */
function mayBe(known: Value | undefined, wanted: Value): boolean {
  if (!containsUnknown(wanted)) return identical(known ?? null, wanted);
  if (isList(wanted))
    return (
      isList(known) && known.length === wanted.length && wanted.every((item, at) => mayBe(known[at], item))
    );
  if (isDict(wanted))
    return (
      isDict(known) &&
      known.size === wanted.size &&
      [...wanted].every(([key, item]) => mayBe(known.get(key), item))
    );
  return isUnknown(wanted);
}
