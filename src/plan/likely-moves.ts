import {
  containsUnknown,
  type Dict,
  identical,
  isDict,
  isList,
  isUnknown,
  type Value,
} from '../document/index.ts';
import { groupBy, Multimap } from '../graph/index.ts';
import type { Address, Move, MoveRule, ResourceRecord } from '../state/index.ts';
import {
  addressesDownTo,
  childAddress,
  countWildcards,
  fillPattern,
  isWithin,
  matchOf,
  namesIn,
  parentAddress,
  rebase,
  TEMPLATE_TYPE,
} from '../state/index.ts';
import type { Records } from '../tree/index.ts';
import { objectTypeOf } from '../tree/index.ts';
import { StepNesting } from './nesting.ts';
import type { Step } from './plan.ts';

/** Comparing more that nothing tells apart would take longer than the hint is worth. */
const MOST_PAIRS = 10_000;

type Leaving = Step & { readonly record: ResourceRecord };

interface Pair {
  readonly old: Leaving;
  readonly next: Step;
}

interface LikelyMove extends Move {
  /** The resource's address now. It differs from `from` if an earlier move takes the resource along. */
  readonly stored: Address;
}

/** The deletes and creates that look like one resource under a new address, in the order in which to move them. */
export function likelyMoves(steps: readonly Step[], records: Records): LikelyMove[] {
  if (steps.every(({ action }) => action === 'create' || action === 'keep')) return [];
  const moves: LikelyMove[] = [];
  const outermostFirst = new Matcher(steps, records)
    .match()
    .toSorted((left, right) => namesIn(left.next.address).length - namesIn(right.next.address).length);
  const ofStacks: Move[] = [];
  for (const { old, next } of outermostFirst) {
    // A nested stack takes its members along.
    const move = { from: ofStacks.reduce(rebase, old.address), to: next.address, stored: old.address };
    if (move.from === move.to) continue;
    moves.push(move);
    if (old.record.kind === 'stack') ofStacks.push(move);
  }
  return moves;
}

/** The same moves as entries for `moved`. A move that every member of a group makes is one entry, with `*`. */
export function likelyMoveRules(steps: readonly Step[], records: Records): MoveRule[] {
  const likely = likelyMoves(steps, records);
  if (likely.length === 0) return [];
  const nesting = new StepNesting(steps);
  const patternOf = (address: Address): string => nesting.patternOf(address) ?? address;
  const addresses = new Set(records.all.map(({ address }) => address));
  const totals = new Map(groupBy([...addresses], patternOf).map((all) => [patternOf(all[0]), all.length]));
  const alike = groupBy(likely, ({ stored, from, to }) => JSON.stringify([stored, from, to].map(patternOf)));
  return alike.flatMap((moves): MoveRule[] => {
    const [first] = moves;
    const rule = { from: patternOf(first.from), to: patternOf(first.to) };
    const follows = ({ from, to }: Move): boolean =>
      fillPattern(rule.to, matchOf(rule.from, from) ?? []) === to;
    const fitsAll =
      moves.length > 1 &&
      moves.length === totals.get(patternOf(first.stored)) &&
      countWildcards(rule.from) === countWildcards(rule.to) &&
      moves.every(follows);
    return fitsAll ? [rule] : moves;
  });
}

/** Pairs resources that are alike. Twins are told apart by their addresses, and then by their neighbours. */
class Matcher {
  readonly #pairs: Pair[] = [];
  /** The keys of the records that require each one. */
  readonly #users = new Multimap<string, string>();
  readonly #leaving: Set<Leaving>;
  readonly #coming: Set<Step>;
  readonly #wanted: ReadonlyMap<Address, Step>;
  readonly #byKey: ReadonlyMap<string | undefined, Step>;
  /** The step that each old record's resource has become, by key. */
  readonly #successors: Map<string, Step>;

  constructor(
    steps: readonly Step[],
    private readonly records: Records,
  ) {
    this.#wanted = new Map(steps.flatMap((step) => (step.target ? [[step.address, step]] : [])));
    this.#byKey = new Map(steps.map((step) => [step.record?.key, step]));
    this.#successors = new Map(
      steps.flatMap((step) => (step.record && step.target ? [[step.record.key, step]] : [])),
    );
    for (const { key, requires } of records.all) for (const used of requires) this.#users.add(used, key);
    this.#leaving = new Set(steps.filter((step): step is Leaving => this.#isWorthKeeping(step)));
    this.#coming = new Set(
      steps.filter(
        (step) => step.target && (step.action === 'create' || (changesKind(step) && !step.target.isNested)),
      ),
    );
  }

  match(): Pair[] {
    const ending = (length: number) => (address: Address) => namesIn(address).slice(-length).join('/');
    const member = (address: Address): string => this.#memberAround(address);
    const memberAndName = (address: Address): string => `${member(address)} ${ending(1)(address)}`;
    const indexes = (address: Address): string => address.match(/(?<=\/)\d+(?=\/|$)/g)?.join() ?? '';
    for (const keyOf of [
      ending(3),
      ending(2),
      memberAndName,
      ending(1),
      parentAddress,
      member,
      indexes,
      () => '',
    ])
      this.#pairBest(keyOf, () => 1);
    for (let paired = -1; paired < this.#pairs.length; ) {
      paired = this.#pairs.length;
      this.#pairBest(member, (pair) => 1 + this.#sharedNeighbours(pair));
    }
    return this.#pairs;
  }

  /** Among resources with the same key, takes each pair that scores higher than all its rivals. */
  #pairBest(keyOf: (address: Address) => string, score: (pair: Pair) => number): void {
    const coming = new Multimap<string, Step>();
    for (const step of this.#coming) coming.add(`${step.target?.typeName} ${keyOf(step.address)}`, step);
    const keyOfOld = ({ record, address }: Leaving): string => `${record.type} ${keyOf(address)}`;

    for (const leaving of groupBy([...this.#leaving], keyOfOld)) {
      const others = [...coming.get(keyOfOld(leaving[0]))];
      if (leaving.length * others.length > MOST_PAIRS) continue;
      const pairs = leaving
        .flatMap((old) => others.map((next) => ({ old, next })))
        .filter(isAlike)
        .map((pair) => ({ ...pair, score: score(pair) }));
      const clearWinners = (side: 'old' | 'next'): Pair[] =>
        groupBy(pairs, (pair) => pair[side]).flatMap((rivals) => {
          const [first, second] = rivals.toSorted((left, right) => right.score - left.score);
          return first && first.score !== second?.score ? first : [];
        });
      const bestForNext = new Set(clearWinners('next'));
      for (const pair of clearWinners('old')) if (bestForNext.has(pair)) this.#take(pair);
    }
  }

  #take(pair: Pair): void {
    this.#pairs.push(pair);
    this.#leaving.delete(pair.old);
    this.#coming.delete(pair.next);
    this.#successors.set(pair.old.record.key, pair.next);
  }

  /** How many of the resources that the old one used, or was used by, stand so to the new one too. */
  #sharedNeighbours({ old: { record }, next }: Pair): number {
    const used = record.requires.map((key) => this.#successors.get(key));
    const users = [...this.#users.get(record.key)].map((key) => this.#successors.get(key));
    return (
      used.filter((other) => other && this.#reads(next, other)).length +
      users.filter((other) => other && this.#reads(other, next)).length
    );
  }

  /** Whether the reader, or a stack that it is in, names the other or a stack that the other is in. */
  #reads(reader: Step, other: Step): boolean {
    return addressesDownTo(reader.address).some((address) =>
      this.#wanted
        .get(address)
        ?.target?.dependencies.some((name) =>
          isWithin(other.address, childAddress(parentAddress(address), name)),
        ),
    );
  }

  /** The address of the innermost member of a wanted group that is, or holds, the resource. */
  #memberAround(address: Address): string {
    const isMember = (inner: Address): boolean => {
      const owner = this.#wanted.get(parentAddress(inner))?.target;
      return owner?.isNested === true && owner.typeName !== TEMPLATE_TYPE;
    };
    return addressesDownTo(address).findLast(isMember) ?? '';
  }

  /** A group's members come and go by design. What lives only in the state matters if it is secret or in use. */
  #isWorthKeeping(step: Step): boolean {
    const { action, certain, record } = step;
    if (!certain || !record?.phase.id || record.role === 'replaced') return false;
    if (action !== 'delete' && !(changesKind(step) && record.kind === 'object')) return false;
    let [member, owner] = [record, this.records.parentOf(record)];
    for (; owner; [member, owner] = [owner, this.records.parentOf(owner)]) {
      const isDismissed = this.#byKey.get(owner.key)?.target && !this.#byKey.get(member.key)?.target;
      if (owner.type !== TEMPLATE_TYPE && isDismissed) return false;
    }
    const type = objectTypeOf(record);
    return !type || Boolean(type.create ?? type.prepare) || this.#users.get(record.key).size > 0;
  }
}

/** An object gives its address to a nested stack, or the other way round. */
function changesKind({ action, record, target }: Step): boolean {
  return action === 'replace' && (record?.kind === 'stack') !== target?.isNested;
}

function isAlike({ old, next }: Pair): boolean {
  if (old.record.kind === 'stack' && old.type !== next.type) return false;
  return mayBe(old.record.properties, next.target?.properties as Dict);
}

/**
 * Whether `wanted` may turn out to equal `known`. An unknown part may be the id of something else that has
 * moved.
 */
function mayBe(known: Value | undefined, wanted: Value): boolean {
  if (!containsUnknown(wanted)) return identical(known ?? null, wanted);
  // An unordered list may sort differently once its unknowns are known.
  if (isList(wanted))
    return (
      isList(known) &&
      known.length === wanted.length &&
      wanted.every((item) => known.some((one) => mayBe(one, item)))
    );
  if (isDict(wanted))
    return (
      isDict(known) &&
      known.size === wanted.size &&
      [...wanted].every(([key, item]) => mayBe(known.get(key), item))
    );
  return isUnknown(wanted);
}
