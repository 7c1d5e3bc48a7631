import type { Selectable } from 'kysely';
import { fail } from '../document/index.ts';
import type { Database, SharingColumns } from './schema.ts';

/** The value of `moved_to` while a move or a copy into this state has begun and not ended. */
export const UNFINISHED = '(unfinished)';

export function readSharing(database: Database): Promise<Selectable<SharingColumns>> {
  return database.selectFrom('format').select(['key_id', 'moved_to']).executeTakeFirstOrThrow();
}

/**
 * Refuses a state that has been moved or is incomplete. Two states that managed the same objects would each
 * lose track of the other's changes.
 */
export function refuseIfMoved({ moved_to }: Selectable<SharingColumns>): void {
  if (moved_to === null) return;
  if (moved_to === UNFINISHED) {
    fail(
      'state-unfinished',
      'This state is incomplete: the move or the copy that was to fill it did not finish.',
      {
        hint: 'The data is still where it came from. Run that command again.',
      },
    );
  }
  fail('state-moved', `This state has been moved to ${moved_to}.`, {
    remedy: { action: 'use-moved-state' },
  });
}

/** A transaction for a writer with no lease, whose state may have been moved since it was opened. */
export function writeUnlessMoved<T>(
  database: Database,
  work: (transaction: Database) => Promise<T>,
): Promise<T> {
  return database.transaction().execute(async (transaction) => {
    const result = await work(transaction);
    // This check comes last, because `work` may have waited for the locks of a move.
    refuseIfMoved(await readSharing(transaction));
    return result;
  });
}

/** Fails as any write would if the state is read-only. It changes nothing. */
export async function checkWritable({ database }: { readonly database: Database }): Promise<void> {
  await database
    .updateTable('format')
    .set((row) => ({ key_id: row.ref('key_id') }))
    .execute();
}
