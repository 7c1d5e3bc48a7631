import { fail } from '../document/index.ts';
import type { KeyFile } from './keys.ts';
import { lockHolderOf, refuseBusy } from './lease.ts';
import { pagesOf, TABLES } from './rows.ts';
import type { Database } from './schema.ts';
import { readSharing, refuseIfMoved, UNFINISHED } from './sharing.ts';
import type { Storage } from './storage.ts';

/** How many rows each table has. */
export type RowCounts = Record<string, number>;

/** Every table, in the order in which writers lock them, so that locking them all cannot deadlock. */
const ALL_TABLES = [...TABLES.map(({ name }) => name), 'format'];

/**
 * Copies a state whole, ids and all, and closes the source. Three commits keep the two from ever being open
 * together: the copy, which stays closed; closing the source; opening the copy. Until the second, the source is as
 * it was. After it, running the move again finishes it.
 * @param keyFile Where the destination keeps the keys, if it has a file of its own.
 */
export async function moveState(source: Storage, target: Storage, keyFile?: KeyFile): Promise<RowCounts> {
  await checkTarget(source, target);
  const counts = await source.atOneMoment(async (from) => {
    await source.lockTables(from, ALL_TABLES);
    const sharing = await readSharing(from);
    if (sharing.moved_to !== target.label) refuseIfMoved(sharing);
    await requireRest(source, from);
    const copied = await copyRows(from, target, UNFINISHED);
    keyFile?.add([...source.vault.ring.read().values()]);
    await setMovedTo(from, target.label);
    return copied;
  });
  await setMovedTo(target.database, null);
  return counts;
}

/** Copies a consistent snapshot of the source, even while runs are under way. */
export async function copyState(source: Storage, target: Storage): Promise<RowCounts> {
  await checkTarget(source, target);
  return source.atOneMoment((from) => copyRows(from, target, null));
}

/** Reopens a state that a move has closed, for when the move's destination has been lost. */
export function reopenState({ database }: Storage): Promise<void> {
  return setMovedTo(database, null);
}

async function setMovedTo(database: Database, moved_to: string | null): Promise<void> {
  await database.updateTable('format').set({ moved_to }).execute();
}

/** Checks the target before any lock is taken, because it may be the source under another name. */
async function checkTarget(source: Storage, target: Storage): Promise<void> {
  if (source.label === target.label) fail('state-in-use', `The state is in ${target.label} already.`);
  await requireReplaceable(source.database, target.database, target.label);
}

/** Copies every row in one transaction of the target, so that a failure leaves the target as it was. */
function copyRows(from: Database, target: Storage, moved_to: string | null): Promise<RowCounts> {
  return target.atOneMoment(async (to) => {
    await target.lockTables(to, ALL_TABLES);
    await requireReplaceable(from, to, target.label);
    for (const { name } of TABLES.toReversed()) await to.deleteFrom(name).execute();
    const { key_id } = await readSharing(from);
    await to.updateTable('format').set({ key_id, moved_to }).execute();

    const counts: RowCounts = {};
    for (const table of TABLES) {
      let count = 0;
      for await (const rows of pagesOf(from, table)) {
        await to.insertInto(table.name).values(rows).execute();
        count += rows.length;
      }
      if (table.isNumbered) await target.continueNumbering(to, table.name);
      counts[table.name] = count;
    }
    return counts;
  });
}

/** The destination must be empty, or be a closed, earlier copy of the source. */
async function requireReplaceable(from: Database, to: Database, label: string): Promise<void> {
  if (await isEmpty(to)) return;
  if ((await readSharing(to)).moved_to === null) {
    fail('state-in-use', `There is a state in ${label} already, and two states cannot be merged.`, {
      hint: 'Choose an empty database or folder.',
    });
  }
  const names = await stacksAtRisk(from, to);
  if (names.length === 0) return;
  fail(
    'state-in-use',
    `The closed state in ${label} may hold the only record of these stacks: ${names.join(', ')}.`,
    {
      hint: 'To use it again, run "state reopen" on it. Otherwise choose an empty database or folder.',
    },
  );
}

/**
 * The stacks in `to` that overwriting it with `from` might lose. A stack is safe if `from` has it with an
 * epoch at least as high. One that `from` lacks counts as deleted only if `from` descends from `to`, as a
 * shared stack shows, and has been in use.
 */
async function stacksAtRisk(from: Database, to: Database): Promise<string[]> {
  const known = await from.selectFrom('stacks').select(['id', 'epoch']).execute();
  const epochs = new Map(known.map(({ id, epoch }) => [id, epoch]));
  const stacks = await to.selectFrom('stacks').select(['id', 'name', 'epoch']).orderBy('name').execute();
  const isSuccessor = stacks.some(({ id }) => epochs.has(id)) && (await readSharing(from)).moved_to === null;
  return stacks
    .filter(({ id, epoch }) => (epochs.has(id) ? epoch > (epochs.get(id) as number) : !isSuccessor))
    .map(({ name }) => name);
}

async function isEmpty(database: Database): Promise<boolean> {
  for (const { name } of TABLES) {
    if (await database.selectFrom(name).selectAll().limit(1).executeTakeFirst()) return false;
  }
  return true;
}

async function requireRest(storage: Storage, transaction: Database): Promise<void> {
  const held = transaction.selectFrom('stacks').selectAll().where('holder', 'is not', null);
  for (const row of await held.execute()) {
    const lockHolder = lockHolderOf(storage, row);
    if (lockHolder) refuseBusy(row.name, lockHolder);
  }
}
