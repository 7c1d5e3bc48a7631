import { fail } from '../document/index.ts';
import { refuseBusy, tenureOf } from './lease.ts';
import { pagesOf, TABLES } from './rows.ts';
import type { Database } from './schema.ts';
import { readSharing, refuseIfMoved } from './sharing-tables.ts';
import type { Storage } from './storage.ts';

/** How many rows each table has. */
export type RowCounts = Record<string, number>;

/**
 * Copies a state whole, ids and all, and marks the source so that it refuses all use. A move that was cut
 * short has left the target as it was, and can be run again.
 */
export async function moveState(source: Storage, target: Storage): Promise<RowCounts> {
  const sharing = await readSharing(source.database);
  if (sharing.moved_to !== target.label) refuseIfMoved(sharing);
  refuseIfSame(source, target);
  await requireVacant(target, target.database);

  const mark = (moved_to: string | null): Promise<unknown> =>
    source.database.updateTable('format').set({ moved_to }).execute();
  // First, so that no run begins while the rows are copied.
  await mark(target.label);
  await requireRest(source).catch(async (error) => {
    await mark(null);
    throw error;
  });
  return copyRows(source, target);
}

/** As the source is at one moment, even while runs are under way. */
export async function copyState(source: Storage, target: Storage): Promise<RowCounts> {
  refuseIfMoved(await readSharing(source.database));
  refuseIfSame(source, target);
  return copyRows(source, target);
}

function copyRows(source: Storage, target: Storage): Promise<RowCounts> {
  return source.atOneMoment((from) =>
    target.atOneMoment(async (to) => {
      await target.lock(to, 'format');
      await requireVacant(target, to);
      for (const { name } of TABLES.toReversed()) await to.deleteFrom(name).execute();
      const { key_id } = await readSharing(from);
      await to.updateTable('format').set({ key_id, moved_to: null }).execute();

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
    }),
  );
}

function refuseIfSame(source: Storage, { label }: Storage): void {
  if (source.label === label) fail('state-in-use', `The state is in ${label} already.`);
}

/** What an earlier move left behind is a stale copy, and may be written over. */
async function requireVacant({ label }: Storage, database: Database): Promise<void> {
  if ((await readSharing(database)).moved_to !== null) return;
  for (const { name } of TABLES) {
    if (await database.selectFrom(name).selectAll().limit(1).executeTakeFirst()) {
      fail('state-in-use', `There is a state in ${label} already, and two states cannot be merged.`, {
        hint: 'Choose an empty database or folder.',
      });
    }
  }
}

async function requireRest(storage: Storage): Promise<void> {
  const held = storage.database.selectFrom('stacks').selectAll().where('holder', 'is not', null);
  for (const row of await held.execute()) {
    const tenure = tenureOf(storage, row);
    if (tenure) refuseBusy(row.name, tenure);
  }
}
