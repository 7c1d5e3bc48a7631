import type { Generated, Kysely } from 'kysely';
import { fail } from '../document/index.ts';
import { createGuestTables, type GuestTables } from './guest-tables.ts';
import { createServiceTables, type ServiceColumns, type ServiceTables } from './service-tables.ts';
import { addSharing, type SharingColumns } from './sharing-tables.ts';
import type { Storage } from './storage.ts';

/** Each `sealed` column holds the whole record, encrypted. The columns beside it exist to be searched. */
export interface Tables extends ServiceTables, GuestTables {
  format: SharingColumns & { id: number; version: number };
  stacks: ServiceColumns & {
    id: string;
    project: string;
    name: string;
    sealed: string;
    epoch: number;
    /** JSON, or null while nobody holds the lease. */
    holder: string | null;
    held_until: number;
    created_at: number;
  };
  revisions: { stack_id: string; revision: number; sealed: string };
  resources: {
    id: Generated<number>;
    key: string;
    stack_id: string;
    address: string;
    type: string;
    /** Null if it could give a secret away. */
    physical_id: string | null;
    sealed: string;
  };
  events: { id: Generated<number>; stack_id: string; sealed: string };
  inbox: { id: Generated<number>; stack_id: string; message: string };
}

export type Database = Kysely<Tables>;

export type Migrating = Omit<Storage, 'close'>;

/** Step n takes the format from version n to n + 1, on either database. A released step is never edited. */
const MIGRATIONS: readonly ((storage: Migrating) => Promise<void>)[] = [
  createTables,
  createGuestTables,
  createServiceTables,
  addSharing,
];

/** @param initial What a state that is made now starts with. */
export async function migrate(storage: Migrating, initial: { moved_to?: string } = {}): Promise<void> {
  const { database } = storage;
  // A state that is up to date opens without a write, so it may be read-only.
  if ((await storage.hasTable('format')) && (await formatVersion(database)) === MIGRATIONS.length) return;

  const createFormat = database.schema
    .createTable('format')
    .ifNotExists()
    .addColumn('id', 'integer', (column) => column.primaryKey())
    .addColumn('version', 'integer', (column) => column.notNull());
  // On PostgreSQL, of two who create a table at once, one fails when the other has succeeded.
  await createFormat.execute().catch(() => createFormat.execute());

  await database.transaction().execute(async (transaction) => {
    await storage.lock(transaction, 'format');
    const steps = MIGRATIONS.slice(await formatVersion(transaction));
    for (const step of steps) await step({ ...storage, database: transaction });
    const version = MIGRATIONS.length;
    await transaction
      .insertInto('format')
      .values({ id: 1, version, ...initial })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ version }))
      .execute();
  });
}

async function formatVersion(database: Database): Promise<number> {
  const { version = 0 } = (await database.selectFrom('format').select('version').executeTakeFirst()) ?? {};
  if (version > MIGRATIONS.length) {
    fail('state-too-new', `The state has format ${version}, which a later release of Hearth wrote.`, {
      hint: 'Upgrade Hearth.',
    });
  }
  return version;
}

async function createTables({ database: { schema }, numbered }: Migrating): Promise<void> {
  await schema
    .createTable('stacks')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('project', 'text', (column) => column.notNull())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('sealed', 'text', (column) => column.notNull())
    .addColumn('epoch', 'integer', (column) => column.notNull())
    .addColumn('holder', 'text')
    .addColumn('held_until', 'bigint', (column) => column.notNull())
    .addUniqueConstraint('stacks_by_name', ['project', 'name'])
    .execute();

  const partOfStack = (table: keyof Tables) =>
    schema
      .createTable(table)
      .addColumn('stack_id', 'text', (column) =>
        column.notNull().references('stacks.id').onDelete('cascade'),
      );
  const numberedPartOfStack = (table: keyof Tables) => numbered(partOfStack(table));

  await partOfStack('revisions')
    .addColumn('revision', 'integer', (column) => column.notNull())
    .addColumn('sealed', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('revisions_key', ['stack_id', 'revision'])
    .execute();
  await numberedPartOfStack('resources')
    .addColumn('key', 'text', (column) => column.notNull().unique())
    .addColumn('address', 'text', (column) => column.notNull())
    .addColumn('type', 'text', (column) => column.notNull())
    .addColumn('physical_id', 'text')
    .addColumn('sealed', 'text', (column) => column.notNull())
    .execute();
  await numberedPartOfStack('events')
    .addColumn('sealed', 'text', (column) => column.notNull())
    .execute();
  await numberedPartOfStack('inbox')
    .addColumn('message', 'text', (column) => column.notNull())
    .execute();

  await schema.createIndex('resources_by_stack').on('resources').column('stack_id').execute();
  await schema.createIndex('resources_by_physical_id').on('resources').column('physical_id').execute();
  await schema.createIndex('events_by_stack').on('events').columns(['stack_id', 'id']).execute();
}
