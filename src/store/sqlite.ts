import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import type { Tables } from './schema.ts';
import type { Backend } from './storage.ts';

const STATEMENTS_KEPT = 100;

export function openSqlite(file: string, label: string): Backend {
  const connection = new Sqlite(file);
  connection.exec(`
    PRAGMA busy_timeout = 30000;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
  `);
  const database = new Kysely<Tables>({
    dialect: new SqliteDialect({ database: reusingStatements(connection as SqliteDatabase) }),
  });
  return {
    database,
    label,
    numbered: (table) => table.addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement()),
    async continueNumbering() {},
    // Any write takes the one lock that there is, even a write that changes no row.
    async lock(transaction) {
      await transaction.deleteFrom('format').where('id', '=', 0).execute();
    },
    atOneMoment: (work) => database.transaction().execute(work),
    now: () => Date.now(),
    outages: () => 0,
  };
}

/** Preparing a statement takes longer than running it. */
function reusingStatements(connection: SqliteDatabase): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({
    max: STATEMENTS_KEPT,
    memoMethod: (sql) => connection.prepare(sql),
  });
  return { prepare: (sql) => statements.memo(sql), close: () => connection.close() };
}
