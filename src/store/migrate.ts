import { fail } from '../document/index.ts';
import { addFormat5, createTables } from './create-tables.ts';
import type { Database } from './schema.ts';
import type { Backend } from './storage.ts';

/** The format of the first release. */
const OLDEST_FORMAT = 4;

/** Each step takes the tables to the next format, on either database. A released step is never edited. */
const MIGRATIONS: readonly ((backend: Backend) => Promise<void>)[] = [
  // The records and jobs of format 5 differ too, and `state/format-4.ts` converts them as they are read.
  addFormat5,
];

export const FORMAT = OLDEST_FORMAT + MIGRATIONS.length;

/**
 * Creates the tables, or brings them to this release's format. An older release then refuses the state.
 * @param initial The values that a newly created state starts with.
 */
export async function migrate(backend: Backend, initial: { moved_to?: string } = {}): Promise<void> {
  const { database } = backend;
  // A state that is up to date opens without a write, so it may be read-only.
  if ((await backend.hasTable('format')) && (await storedFormat(database)) === FORMAT) return;

  const createFormat = database.schema
    .createTable('format')
    .ifNotExists()
    .addColumn('id', 'integer', (column) => column.primaryKey())
    .addColumn('version', 'integer', (column) => column.notNull())
    .addColumn('key_id', 'text')
    .addColumn('moved_to', 'text');
  // On PostgreSQL, if two processes create a table at once, one fails. Its second try finds the table.
  await createFormat.execute().catch(() => createFormat.execute());

  await database.transaction().execute(async (transaction) => {
    await backend.lock(transaction, 'format');
    const found = await storedFormat(transaction);
    const steps = found === undefined ? [createTables] : MIGRATIONS.slice(found - OLDEST_FORMAT);
    for (const step of steps) await step({ ...backend, database: transaction });
    await transaction
      .insertInto('format')
      .values({ id: 1, version: FORMAT, ...initial })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ version: FORMAT }))
      .execute();
  });
}

async function storedFormat(database: Database): Promise<number | undefined> {
  const { version } = (await database.selectFrom('format').select('version').executeTakeFirst()) ?? {};
  if (version === undefined || (version >= OLDEST_FORMAT && version <= FORMAT)) return version;
  if (version < OLDEST_FORMAT)
    fail('unreadable-state', `The state has format ${version}, which no release of Hearth wrote.`);
  return fail('state-too-new', `The state has format ${version}, which a later release of Hearth wrote.`, {
    hint: 'Upgrade Hearth.',
  });
}
