import type { Generated } from 'kysely';
import type { Migrating } from './schema.ts';

/** What the service keeps beside a stack. None of it needs the lease. */
export interface ServiceColumns {
  /** Set once the stack is deleted. Its name is then free, and `name` holds something unique. */
  deleted_at: Generated<number | null>;
  /** Both sealed, and null for a stack that the command line made. */
  owner: Generated<string | null>;
  trust: Generated<string | null>;
}

export interface ServiceTables {
  /** `payload` is apart, so that reading a stack's status never decrypts a template. */
  jobs: { id: Generated<number>; stack_id: string; sealed: string; payload: string | null };
}

export async function createServiceTables({ database: { schema }, numbered }: Migrating): Promise<void> {
  await schema.alterTable('stacks').addColumn('deleted_at', 'bigint').execute();
  await schema.alterTable('stacks').addColumn('owner', 'text').execute();
  await schema.alterTable('stacks').addColumn('trust', 'text').execute();
  await numbered(schema.createTable('jobs'))
    .addColumn('stack_id', 'text', (column) => column.notNull().references('stacks.id').onDelete('cascade'))
    .addColumn('sealed', 'text', (column) => column.notNull())
    .addColumn('payload', 'text')
    .execute();
  await schema.createIndex('jobs_by_stack').on('jobs').column('stack_id').execute();
  await schema.createIndex('resources_by_address').on('resources').columns(['stack_id', 'address']).execute();
}
