import { fail } from '../../document/index.ts';
import { ruleChanges } from '../../plan/index.ts';
import type { LifecycleRules, Move, MoveRule, Pattern, StackRecord } from '../../state/index.ts';
import { fillPattern, isNewStack, matchOf } from '../../state/index.ts';
import type { Records } from '../../tree/index.ts';
import type { Session } from '../session/session.ts';
import { loadRecords } from '../session/stored-stack.ts';
import { moveResource, renameStack, transferResource } from './moving.ts';
import { StagedStack } from './staged-stack.ts';

/** A stack as it stands, with what a request asks of it. */
export interface RuledStack {
  readonly session: Session;
  /** The name that it is to have. */
  readonly name: string;
  readonly stack: StackRecord;
  readonly records: Records;
  /** By default, it keeps those that it has. */
  readonly rules: LifecycleRules | undefined;
}

interface Entry extends RuledStack {
  readonly staged: StagedStack;
}

/** The name under which the state has the stack: the former one, until an `up` has renamed it. */
export async function storedName(
  { store }: Session,
  name: string,
  renamedFrom: string | undefined,
): Promise<string> {
  if (renamedFrom === undefined || (await store.stacks(name)).length > 0) return name;
  return (await store.stacks(renamedFrom)).length > 0 ? renamedFrom : name;
}

/** Follows the rules of stacks that are planned together, on copies of their state. It writes nothing. */
export async function stageRules(stacks: readonly RuledStack[]): Promise<StagedStack[]> {
  const entries = stacks.map((one) => ({
    ...one,
    staged: new StagedStack(one.stack, one.records, one.rules),
  }));
  for (const { name, stack, staged, rules } of entries) {
    if (stack.name !== name) {
      renameStack(staged, name);
      staged.changes.push({ action: 'rename', from: stack.name, to: name });
    }
    if (rules) staged.changes.push(...ruleChanges(staged.formerRules, rules));
  }
  const mover = new Mover(entries);
  for (const entry of entries) await mover.follow(entry);
  return entries.map(({ staged }) => staged);
}

class Mover {
  readonly #begun = new Set<Entry>();

  constructor(private readonly entries: readonly Entry[]) {}

  async follow(entry: Entry): Promise<void> {
    if (this.#begun.has(entry)) return;
    this.#begun.add(entry);
    const { staged, rules } = entry;
    for (const rule of newMoves(staged.formerRules.moved ?? [], rules?.moved ?? [])) {
      if (rule.fromStack === undefined) moveWithin(staged, rule);
      else await this.#take(entry, rule, rule.fromStack);
    }
    for (const { from, toStack } of rules?.departures ?? []) {
      const isDue =
        !hasDeparted(staged.formerRules, from) && movesIn(staged.records, { from, to: from }).length > 0;
      if (isDue && !this.#named(entry, toStack)) refuseAlone(from, entry.name, toStack);
    }
  }

  async #take(entry: Entry, rule: MoveRule, sourceName: string): Promise<void> {
    const { session, staged, name } = entry;
    const source = this.#named(entry, sourceName);
    if (!source) return requireNothingToTake(session, rule, sourceName, name);
    if (hasDeparted(source.staged.formerRules, rule.from)) return;
    await this.follow(source);
    const moves = movesIn(source.staged.records, rule);
    for (const move of moves) {
      transferResource(source.staged, staged, move);
      staged.remark(move.to, `It was moved here from ${move.from} of the stack ${sourceName}.`);
    }
    if (moves.length === 0) return isNewStack(source.stack) ? undefined : warnIfUnused(staged, rule);
    const change = { action: 'move', from: rule.from, to: rule.to, count: moves.length } as const;
    staged.changes.push({ ...change, fromStack: sourceName });
    source.staged.changes.push({ ...change, toStack: name });
  }

  #named({ session }: Entry, name: string): Entry | undefined {
    return this.entries.find(
      (one) => one.name === name && one.session.store.project === session.store.project,
    );
  }
}

/** An entry is followed once, so that it can stay in the file when its old address is used again. */
function newMoves(followed: readonly MoveRule[], moved: readonly MoveRule[]): MoveRule[] {
  // The other stack's name is left out, since that stack may have been renamed.
  const textOf = ({ from, to, fromStack }: MoveRule): string =>
    JSON.stringify([from, to, Boolean(fromStack)]);
  const unmatched = followed.map(textOf);
  return moved.filter((rule) => {
    const index = unmatched.indexOf(textOf(rule));
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}

function hasDeparted({ departures = [] }: LifecycleRules, from: Pattern): boolean {
  return departures.some((departure) => departure.from === from);
}

function moveWithin(staged: StagedStack, rule: MoveRule): void {
  const moves = movesIn(staged.records, rule).filter((move) => !isNestedAlready(staged.records, move));
  for (const move of moves) {
    moveResource(staged, move);
    staged.remark(move.to, `It was moved here from ${move.from}.`);
  }
  if (moves.length > 0)
    staged.changes.push({ action: 'move', from: rule.from, to: rule.to, count: moves.length });
  else if (!isNewStack(staged.stack)) warnIfUnused(staged, rule);
}

/** After a move from `web` to `web/server`, made by hand or by an earlier entry, both addresses exist. */
function isNestedAlready(records: Records, { from, to }: Move): boolean {
  return to.startsWith(`${from}/`) && records.all.some(({ address }) => address === to);
}

function movesIn(records: Records, { from, to }: MoveRule): Move[] {
  return [...new Set(records.all.map(({ address }) => address))].flatMap((address) => {
    const match = matchOf(from, address);
    return match ? { from: address, to: fillPattern(to, match) } : [];
  });
}

function warnIfUnused({ records, found }: StagedStack, { from, to }: MoveRule): void {
  if (records.all.some(({ address }) => matchOf(to, address))) return;
  found.warn('unused-rule', `"moved" has "${from}", but there is no such resource to move to "${to}".`, {
    hint: '"hearth resources" lists the addresses.',
  });
}

async function requireNothingToTake(
  session: Session,
  rule: MoveRule,
  source: string,
  destination: string,
): Promise<void> {
  // The source may still have the name that it is renamed from.
  const [stored] = await session.store.stacks(source);
  if (stored && hasDeparted(stored.record.rules ?? {}, rule.from)) return;
  if (!stored || movesIn(await loadRecords(session, stored.record), rule).length > 0)
    refuseAlone(rule.from, source, destination);
}

function refuseAlone(address: Pattern, source: string, destination: string): never {
  return fail(
    'cannot-move',
    `"${address}" moves from "${source}" to "${destination}", so one run must have both stacks.`,
    {
      hint: 'Run the command without naming a stack.',
    },
  );
}
