import type { StackEvent, StackRecord } from '../state/index.ts';
import type { Database } from './schema.ts';
import type { Storage } from './storage.ts';
import { stackLabel, type Vault } from './vault.ts';

/** The least size of a sealed event. It bounds a stack's number of events without decrypting them. */
const LEAST_EVENT_BYTES = 80;

export interface PurgeRules {
  /** A stack that was deleted before this time is removed with all its rows. */
  readonly deletedBefore: number;
  /** At least this many of a stack's newest events stay. */
  readonly eventsKept: number;
}

export interface Purged {
  stacks: number;
  revisions: number;
  events: number;
}

/** The root stacks that have nothing in progress. */
export async function restingStackIds({ database }: Storage): Promise<string[]> {
  return (await resting(database).select('id').execute()).map(({ id }) => id);
}

/** Removes what a stack no longer needs, unless work on it has begun. */
export function purgeStack({ database, vault }: Storage, id: string, rules: PurgeRules): Promise<Purged> {
  return database.transaction().execute(async (transaction) => {
    // An update that changes nothing locks the row.
    await transaction.updateTable('stacks').set({ id }).where('id', '=', id).execute();
    const row = await resting(transaction).select('sealed').where('id', '=', id).executeTakeFirst();
    const purged = { stacks: 0, revisions: 0, events: 0 };
    if (!row) return purged;
    const stack = vault.open<StackRecord>(row.sealed, stackLabel(id));
    if (stack.deletedAt !== undefined && stack.deletedAt < rules.deletedBefore) {
      await transaction.deleteFrom('stacks').where('id', '=', id).execute();
      return { ...purged, stacks: 1 };
    }
    const revisions = await purgeRevisions(transaction, stack);
    return {
      ...purged,
      revisions,
      events: await purgeEvents(transaction, vault, id, rules.eventsKept),
    };
  });
}

function resting(database: Database) {
  return database
    .selectFrom('stacks')
    .where('holder', 'is', null)
    .where('id', 'not in', database.selectFrom('jobs').select('stack_id'));
}

async function purgeRevisions(database: Database, stack: StackRecord): Promise<number> {
  const { id, revision = 0, goodRevision = revision, snapshots } = stack;
  const { numDeletedRows } = await database
    .deleteFrom('revisions')
    .where('stack_id', '=', id)
    .where('revision', 'not in', [revision, goodRevision, ...snapshots.map((snapshot) => snapshot.revision)])
    .executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}

/**
 * Removes a stack's oldest events, in the whole batches that they were stored in, and keeps at least `kept`.
 */
async function purgeEvents(database: Database, vault: Vault, stackId: string, kept: number): Promise<number> {
  const batches = database.selectFrom('events').where('stack_id', '=', stackId);
  const { bytes } = await batches
    .select(({ fn }) => fn.sum(fn('length', ['sealed'])).as('bytes'))
    .executeTakeFirstOrThrow();
  if (Number(bytes) <= kept * LEAST_EVENT_BYTES) return 0;

  let seen = 0;
  let purged = 0;
  let newestPurged = 0;
  for (const { id, sealed } of await batches.select(['id', 'sealed']).orderBy('id', 'desc').execute()) {
    const { length } = vault.open<StackEvent[]>(sealed, `the events of ${stackLabel(stackId)}`);
    if (seen >= kept) {
      newestPurged ||= id;
      purged += length;
    }
    seen += length;
  }
  await database
    .deleteFrom('events')
    .where('stack_id', '=', stackId)
    .where('id', '<=', newestPurged)
    .execute();
  return purged;
}
