// After "hearth move", the records have new addresses, but the last good template has the old ones until a run succeeds.

import { type Operation, placeholderRecord } from '../engine/index.ts';
import type { Address, Move, ResourceRecord, StackName, StackRecord } from '../state/index.ts';
import { addressesDownTo, isWithin, namesIn, parentAddress, ROOT, rebase } from '../state/index.ts';
import { Records } from '../tree/index.ts';

/** Whether records have their addresses from before or after the stack's pending moves. */
type Side = 'before' | 'after';

/** Records and the way to change them: a run's journal, or a copy in memory. */
export interface Editor {
  readonly stack: StackRecord;
  readonly records: Records;
  save<R extends ResourceRecord>(record: R, changes?: Partial<R>): R;
  saveStack(changes: Partial<StackRecord>): void;
}

type RecordEditor = Omit<Editor, 'saveStack'>;

/** Exchanges what is at the two addresses, so doing it twice changes nothing. */
export function swapResources(editor: RecordEditor, { from, to }: Move): void {
  const at = (address: Address): ResourceRecord[] =>
    editor.records.all.filter((one) => one.address === address);
  const [going, coming] = [at(from), at(to)];
  for (const record of going) relocate(editor, record, { from, to });
  for (const record of coming) relocate(editor, record, { from: to, to: from });
}

export function swapAddress(address: Address, move: Move): Address {
  return isWithin(address, move.from) ? rebase(address, move) : addressBefore(address, move);
}

export function addressBefore(address: Address, { from, to }: Move): Address {
  return rebase(address, { from: to, to: from });
}

/** Whether the move takes its resource out of the nested stack at `address`. */
export function leaves({ from, to }: Move, address: Address): boolean {
  return address !== ROOT && isWithin(parentAddress(from), address) && !isWithin(parentAddress(to), address);
}

function relocate(editor: RecordEditor, record: ResourceRecord, move: Move): void {
  const { records } = editor;
  const isRetained = records.all.some(
    ({ address, deletionPolicy }) => deletionPolicy === 'Retain' && leaves(move, address),
  );
  for (const inner of records.within(record))
    editor.save(inner, { address: swapAddress(inner.address, move) });
  editor.save(record, {
    parentId: ensureParent(editor, parentAddress(move.to), record).id,
    name: namesIn(move.to).at(-1) as string,
    address: move.to,
    deletionPolicy: isRetained ? 'Retain' : record.deletionPolicy,
  });
}

/** A nested stack that does not exist yet gets a placeholder, which the next run fills in. */
export function ensureParent(editor: RecordEditor, stackAddress: Address, moving: ResourceRecord): StackName {
  const { stack, records } = editor;
  let parent: StackName = stack;
  for (const address of addressesDownTo(stackAddress)) {
    const name = namesIn(address).at(-1) as string;
    // If a failed run began to replace the nested stack, the older one is what a rollback keeps.
    const [oldest] = records
      .named(parent.id, name)
      .sort((left, right) => left.createdInRun - right.createdInRun);
    const seed = [moving.key, stack.serial, stack.moves?.length, records.all.length, address].join(' ');
    const owner = oldest ?? editor.save(placeholderRecord(parent, address, stack.updatedAt, seed));
    parent = { id: owner.phase.id as string, name: owner.physicalName };
  }
  return parent;
}

/** The moves to swap, in order, to bring the records to `side`. */
function swapsTo({ moves = [], movesUndone = false }: StackRecord, side: Side): readonly Move[] {
  if (movesUndone) return side === 'after' ? moves : [];
  return side === 'before' ? moves.toReversed() : [];
}

/** The records as they are before or after the stack's pending moves. The state is not changed. */
export function recordsAt(stack: StackRecord, records: Records, side: Side): Records {
  const swaps = swapsTo(stack, side);
  if (swaps.length === 0) return records;
  const copy = new Records(records.all);
  const save: Editor['save'] = (record, changes) => {
    const saved = { ...copy.latest(record), ...changes };
    copy.set(saved);
    return saved;
  };
  for (const move of swaps) swapResources({ stack, records: copy, save }, move);
  return copy;
}

/** The records at the addresses that the stack's stored template has for them. */
export function recordsForTemplate(stack: StackRecord, records: Records): Records {
  return recordsAt(stack, records, stack.revision === stack.goodRevision ? 'before' : 'after');
}

/** The stack's own record, to go with `recordsAt`. */
export function stackAt(stack: StackRecord, side: Side): StackRecord {
  const swaps = swapsTo(stack, side);
  if (swaps.length === 0) return stack;
  const protections = stack.protections.map((address) => swaps.reduce(swapAddress, address));
  return { ...stack, protections, movesUndone: side === 'before' };
}

/** Stores the records as they are before the pending moves, for a rollback, or after them again. */
export function storeRecordsAt({ journal, stack }: Operation, side: Side): void {
  const swaps = swapsTo(stack, side);
  for (const move of swaps) swapResources(journal, move);
  if (swaps.length > 0) journal.saveStack(stackAt(stack, side));
}
