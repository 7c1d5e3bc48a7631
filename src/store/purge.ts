import { type Expression, sql } from 'kysely';
import type { Owner, StackEvent, StackRecord } from '../state/index.ts';
import { listNested, listRoot } from './listing-rows.ts';
import { readRecords, resourceRows } from './resource-rows.ts';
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

/** The root stacks that have nothing in progress, and have changed or expired since the purge last saw them. */
export async function stacksToPurge({ database }: Storage, rules: PurgeRules): Promise<string[]> {
  const due = resting(database).where(({ eb, or }) =>
    or([eb('purged', 'is distinct from', purgeMark(rules)), eb('deleted_at', '<', rules.deletedBefore)]),
  );
  return (await due.select('id').execute()).map(({ id }) => id);
}

/** Only the holder of a lease adds events and revisions, and each lease has a new epoch. */
function purgeMark({ eventsKept }: PurgeRules): Expression<string> {
  return sql`(epoch || cast(${`/${eventsKept}`} as text))`;
}

/** Removes what a stack no longer needs, unless work on it has begun. */
export function purgeStack(storage: Storage, id: string, rules: PurgeRules): Promise<Purged> {
  const { database, vault } = storage;
  return database.transaction().execute(async (transaction) => {
    // An update that changes nothing locks the row.
    await transaction.updateTable('stacks').set({ id }).where('id', '=', id).execute();
    const row = await resting(transaction)
      .select(['sealed', 'owner', 'is_listed'])
      .where('id', '=', id)
      .executeTakeFirst();
    const purged = { stacks: 0, revisions: 0, events: 0 };
    if (!row) return purged;
    const stack = vault.open<StackRecord>(row.sealed, stackLabel(id));
    if (stack.deletedAt !== undefined && stack.deletedAt < rules.deletedBefore) {
      await transaction.deleteFrom('stacks').where('id', '=', id).execute();
      return { ...purged, stacks: 1 };
    }
    if (row.is_listed === null) await listOlderStack({ ...storage, database: transaction }, stack, row.owner);
    await transaction
      .updateTable('stacks')
      .set({ purged: purgeMark(rules) })
      .where('id', '=', id)
      .execute();
    const revisions = await purgeRevisions(transaction, stack);
    return {
      ...purged,
      revisions,
      events: await purgeEvents(transaction, vault, id, rules.eventsKept),
    };
  });
}

/** Gives a stack from an older format its rows in `listing`. The migration could not, since it has no key. */
async function listOlderStack(
  storage: Storage,
  stack: StackRecord,
  sealedOwner: string | null,
): Promise<void> {
  const { database, vault } = storage;
  const rows = resourceRows(database).where('stack_id', '=', stack.id);
  const records = (await readRecords(storage, () => rows.execute())).map(({ record }) => record);
  await listRoot(database, stack);
  await listNested(database, stack.id, records);
  const owner = sealedOwner
    ? vault.open<Owner>(sealedOwner, `the owner of ${stackLabel(stack.id)}`)
    : undefined;
  await database
    .updateTable('stacks')
    .set({ is_listed: 1, owner_name: owner?.userName ?? null })
    .where('id', '=', stack.id)
    .execute();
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
