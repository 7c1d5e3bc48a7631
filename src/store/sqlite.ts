import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from 'kysely';
import Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import type { Failure } from '../document/index.ts';
import { databaseFailure, type Fault } from './faults.ts';
import type { Database, Tables } from './schema.ts';
import type { Backend } from './storage.ts';

const STATEMENTS_KEPT = 100;

/** The diagnostic code for each primary result code of SQLite, which is the low byte of an extended one. */
const FAULTS: Readonly<Record<number, Fault>> = {
  5: 'state-unreachable', // SQLITE_BUSY
  8: 'read-only-state', // SQLITE_READONLY
  10: 'unwritable-state', // SQLITE_IOERR, which is also what an exceeded quota gives
  11: 'damaged-state', // SQLITE_CORRUPT
  13: 'unwritable-state', // SQLITE_FULL
};

export function openSqlite(file: string, label: string): Backend {
  const connection = new Connection(file, label);
  const database = new Kysely<Tables>({ dialect: new SqliteDialect({ database: connection }) });
  // SQLite has one write lock for the whole file. Any write takes it, even one that changes no row.
  const lock = async (transaction: Database): Promise<void> => {
    await transaction.deleteFrom('format').where('id', '=', 0).execute();
  };
  return {
    database,
    label,
    bytewiseText: 'text',
    numbered: (table) => table.addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement()),
    async continueNumbering() {},
    async hasTable(name) {
      return (await sql`select 1 from sqlite_master where name = ${name}`.execute(database)).rows.length > 0;
    },
    lock,
    lockTables: lock,
    atOneMoment: (work) => database.transaction().execute(work),
    now: () => Date.now(),
    lastOutage: () => connection.lastOutage,
  };
}

/** A connection that reuses prepared statements, and tells a failing disk from a bug in Hearth. */
class Connection implements SqliteDatabase {
  lastOutage: Failure | undefined;
  readonly #subject: string;
  readonly #sqlite: Sqlite.Database;
  /** If the file is read without locks, its modification time when it was opened. */
  readonly #unlockedVersion: number | undefined;
  /** Preparing a statement takes longer than running it. */
  readonly #statements = new LRUCache<string, SqliteStatement>({
    max: STATEMENTS_KEPT,
    memoMethod: (text) => this.#prepareAnew(text),
  });

  constructor(
    private readonly file: string,
    label: string,
  ) {
    this.#subject = `the state in ${label}`;
    this.#unlockedVersion = mustReadUnlocked(file) ? statSync(file).mtimeMs : undefined;
    this.#sqlite = new Sqlite(
      this.#unlockedVersion === undefined ? file : `${pathToFileURL(file)}?immutable=1`,
    );
    this.#explained(() =>
      this.#sqlite.exec(`
        PRAGMA busy_timeout = 30000;
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = FULL;
        PRAGMA foreign_keys = ON;
      `),
    );
  }

  /** SQLite rolls back by itself when the disk is full. Kysely reads this so as not to roll back again. */
  get inTransaction(): boolean {
    return this.#sqlite.inTransaction;
  }

  prepare(text: string): SqliteStatement {
    return this.#statements.memo(text);
  }

  close(): void {
    this.#sqlite.close();
  }

  #prepareAnew(text: string): SqliteStatement {
    const statement = this.#explained(() => this.#sqlite.prepare(text) as SqliteStatement);
    return {
      reader: statement.reader,
      all: (parameters) => this.#explained(() => statement.all(parameters)),
      run: (parameters) => this.#explained(() => statement.run(parameters)),
      iterate: (parameters) => statement.iterate(parameters),
    };
  }

  #explained<T>(work: () => T): T {
    let result: T;
    try {
      result = work();
    } catch (error) {
      this.#requireUnchanged();
      const { rawCode = 0, message } = error as InstanceType<typeof Sqlite.SqliteError>;
      const fault = FAULTS[rawCode & 0xff];
      if (!fault) throw error;
      this.lastOutage = databaseFailure(fault, this.#subject, message);
      throw this.lastOutage;
    }
    this.#requireUnchanged();
    return result;
  }

  /**
   * Fails if the file has changed during a read without locks, since what was read may then be inconsistent.
   */
  #requireUnchanged(): void {
    if (this.#unlockedVersion === undefined || statSync(this.file).mtimeMs === this.#unlockedVersion) return;
    throw databaseFailure(
      'state-unreachable',
      this.#subject,
      'another user changed it while it was being read',
    );
  }
}

/**
 * Whether the file must be read without locks. A reader's locks live beside the write-ahead log, and a user
 * who cannot write cannot create that log.
 */
function mustReadUnlocked(file: string): boolean {
  return existsSync(file) && !existsSync(`${file}-wal`) && ![file, dirname(file)].every(isWritable);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
