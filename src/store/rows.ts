import { sql } from 'kysely';
import type { Database, Tables } from './schema.ts';

/** Pages are small, because some rows hold a whole template. */
const ROWS_PER_PAGE = 200;

export interface TableLayout {
  readonly name: Exclude<keyof Tables, 'format'>;
  /** The primary key. */
  readonly key: readonly string[];
  readonly sealed: readonly string[];
  /** The database gives each row its id. */
  readonly isNumbered?: boolean;
}

/** Every table with data, each after those that it refers to. */
export const TABLES: readonly TableLayout[] = [
  { name: 'stacks', key: ['id'], sealed: ['sealed', 'owner', 'trust'] },
  { name: 'revisions', key: ['stack_id', 'revision'], sealed: ['sealed'] },
  { name: 'resources', key: ['id'], sealed: ['sealed'], isNumbered: true },
  { name: 'listing', key: ['key'], sealed: [] },
  { name: 'large_texts', key: ['stack_id', 'fingerprint'], sealed: ['sealed'] },
  { name: 'events', key: ['id'], sealed: ['sealed'], isNumbered: true },
  { name: 'inbox', key: ['id'], sealed: [], isNumbered: true },
  { name: 'signals', key: ['id'], sealed: ['sealed'], isNumbered: true },
  { name: 'jobs', key: ['id'], sealed: ['sealed', 'payload'], isNumbered: true },
  { name: 'software_deployments', key: ['id'], sealed: ['sealed'] },
  { name: 'software_configs', key: ['id'], sealed: ['sealed'] },
];

export type Row = Record<string, string | number | null>;

export async function hasRows(database: Database): Promise<boolean> {
  for (const { name } of TABLES) {
    if (await database.selectFrom(name).selectAll().limit(1).executeTakeFirst()) return true;
  }
  return false;
}

/** All of a table's rows, a page at a time. */
export async function* pagesOf(database: Database, { name, key }: TableLayout): AsyncIterable<Row[]> {
  const columns = sql.join(key.map((column) => sql.ref(column)));
  const first = database.selectFrom(name).selectAll().orderBy(columns).limit(ROWS_PER_PAGE);
  for (let page = first; ; ) {
    const rows = (await page.execute()) as Row[];
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    page = first.where(sql<boolean>`(${columns}) > (${sql.join(key.map((column) => last[column]))})`);
  }
}
