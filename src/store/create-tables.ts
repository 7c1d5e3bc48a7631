import type { ColumnDefinitionBuilder, CreateTableBuilder } from 'kysely';
import type { Tables } from './schema.ts';
import type { Backend } from './storage.ts';

type Table = CreateTableBuilder<string, string>;
type Constraint = (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder;

const required: Constraint = (column) => column.notNull();
const primary: Constraint = (column) => column.primaryKey();

const inStack = (table: Table): Table =>
  table.addColumn('stack_id', 'text', (column) =>
    column.notNull().references('stacks.id').onDelete('cascade'),
  );

const INDEXES: readonly (readonly [name: string, table: keyof Tables, ...columns: string[]])[] = [
  ['stacks_by_age', 'stacks', 'created_at', 'id'],
  ['stacks_by_project_and_age', 'stacks', 'project', 'created_at', 'id'],
  ['resources_by_stack', 'resources', 'stack_id'],
  ['resources_by_address', 'resources', 'stack_id', 'address'],
  ['resources_by_physical_id', 'resources', 'physical_id'],
  ['events_by_stack', 'events', 'stack_id', 'id'],
  ['jobs_by_stack', 'jobs', 'stack_id'],
  ['signals_by_resource', 'signals', 'resource_key'],
  ['deployments_by_server', 'software_deployments', 'project', 'server_id'],
  ['configs_by_project', 'software_configs', 'project'],
  ['configs_by_deployment', 'software_configs', 'deployment_id'],
];

/** Makes the tables of a new state, on either database. */
export async function createTables(backend: Backend): Promise<void> {
  const {
    database: { schema },
    numbered,
  } = backend;
  const sealed = (name: keyof Tables): Table =>
    schema.createTable(name).addColumn('sealed', 'text', required);
  const inProject = (table: Table): Table =>
    table.addColumn('id', 'text', primary).addColumn('project', 'text', required);

  const tables = [
    inProject(sealed('stacks'))
      .addColumn('name', 'text', required)
      .addColumn('created_at', 'bigint')
      .addColumn('epoch', 'integer', required)
      .addColumn('holder', 'text')
      .addColumn('held_until', 'bigint', required)
      .addColumn('deleted_at', 'bigint')
      .addColumn('owner', 'text')
      .addColumn('trust', 'text')
      .addUniqueConstraint('stacks_by_name', ['project', 'name']),
    inStack(sealed('revisions'))
      .addColumn('revision', 'integer', required)
      .addPrimaryKeyConstraint('revisions_key', ['stack_id', 'revision']),
    numbered(inStack(sealed('resources')))
      .addColumn('key', 'text', (column) => column.notNull().unique())
      .addColumn('address', 'text', required)
      .addColumn('type', 'text', required)
      .addColumn('physical_id', 'text'),
    numbered(inStack(sealed('events'))),
    numbered(inStack(schema.createTable('inbox'))).addColumn('message', 'text', required),
    numbered(inStack(sealed('jobs'))).addColumn('payload', 'text'),
    numbered(sealed('signals')).addColumn('resource_key', 'text', (column) =>
      column.notNull().references('resources.key').onDelete('cascade'),
    ),
    inProject(sealed('software_deployments'))
      .addColumn('server_id', 'text', required)
      .addColumn('config_id', 'text', required),
    inProject(sealed('software_configs')).addColumn('deployment_id', 'text', (column) =>
      column.references('software_deployments.id').onDelete('cascade'),
    ),
  ];
  for (const table of tables) await table.execute();
  for (const [name, table, ...columns] of INDEXES)
    await schema.createIndex(name).on(table).columns(columns).execute();
  await addLargeTexts(backend);
}

export async function addLargeTexts({ database: { schema } }: Backend): Promise<void> {
  await schema.alterTable('resources').addColumn('large_texts', 'text').execute();
  await inStack(schema.createTable('large_texts'))
    .addColumn('fingerprint', 'text', required)
    .addColumn('sealed', 'text', required)
    .addPrimaryKeyConstraint('large_texts_key', ['stack_id', 'fingerprint'])
    .execute();
}
