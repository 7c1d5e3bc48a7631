import type { Generated } from 'kysely';
import type { Migrating } from './schema.ts';

export interface GuestTables {
  signals: { id: Generated<number>; resource_key: string; sealed: string };
  software_deployments: { id: string; project: string; server_id: string; config_id: string; sealed: string };
  /** `deployment_id` names the deployment that it was derived for, if it was. */
  software_configs: { id: string; project: string; deployment_id: string | null; sealed: string };
}

export async function createGuestTables({ database: { schema }, numbered }: Migrating): Promise<void> {
  await numbered(schema.createTable('signals'))
    .addColumn('resource_key', 'text', (column) =>
      column.notNull().references('resources.key').onDelete('cascade'),
    )
    .addColumn('sealed', 'text', (column) => column.notNull())
    .execute();

  const partOfProject = (table: keyof GuestTables) =>
    schema
      .createTable(table)
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('project', 'text', (column) => column.notNull())
      .addColumn('sealed', 'text', (column) => column.notNull());
  await partOfProject('software_deployments')
    .addColumn('server_id', 'text', (column) => column.notNull())
    .addColumn('config_id', 'text', (column) => column.notNull())
    .execute();
  await partOfProject('software_configs')
    .addColumn('deployment_id', 'text', (column) =>
      column.references('software_deployments.id').onDelete('cascade'),
    )
    .execute();

  const index = (name: string, table: keyof GuestTables, ...columns: string[]): Promise<void> =>
    schema.createIndex(name).on(table).columns(columns).execute();
  await index('signals_by_resource', 'signals', 'resource_key');
  await index('deployments_by_server', 'software_deployments', 'project', 'server_id');
  await index('configs_by_project', 'software_configs', 'project');
  await index('configs_by_deployment', 'software_configs', 'deployment_id');
}
