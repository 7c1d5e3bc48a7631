import { setTimeout as sleep } from 'node:timers/promises';
import { KEY_CHECK_MILLISECONDS } from './open.ts';
import { pagesOf, type Row, TABLES, type TableLayout } from './rows.ts';
import type { Storage } from './storage.ts';

export interface Rotation {
  readonly keyId: string;
  /** How many values had to be sealed again with the new key. */
  readonly resealed: number;
}

/** Puts the ring's newest key in force, and seals everything with it. Others may go on working meanwhile. */
export async function rotateKey(storage: Storage): Promise<Rotation> {
  const { database, vault } = storage;
  const keyId = [...vault.ring.read().keys()].at(-1) as string;
  await database.updateTable('format').set({ key_id: keyId }).execute();
  // Wait until every running process has noticed the new key, and seals with it.
  await sleep(2 * KEY_CHECK_MILLISECONDS);
  vault.sealWith(keyId);

  let resealed = 0;
  for (const table of TABLES) {
    for await (const rows of pagesOf(database, table)) {
      for (const row of rows) resealed += await reseal(storage, table, row);
    }
  }
  return { keyId, resealed };
}

async function reseal({ database, vault }: Storage, table: TableLayout, row: Row): Promise<number> {
  const name = row.name ?? row.address ?? table.key.map((column) => row[column]).join(' ');
  const subject = `"${name}" among the ${table.name}`;
  const stale = table.sealed.filter(
    (column) => row[column] && vault.keyOf(`${row[column]}`, subject) !== vault.keyId,
  );
  for (const column of stale) {
    // The update matches the old value, so it skips a value that has been written since it was read.
    const unchanged = Object.fromEntries([...table.key, column].map((name) => [name, row[name]]));
    await database
      .updateTable(table.name)
      .set({ [column]: vault.seal(vault.open(`${row[column]}`, subject)) })
      .where((where) => where.and(unchanged))
      .execute();
  }
  return stale.length;
}
