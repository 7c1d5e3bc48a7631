import type { CreateTableBuilder } from 'kysely';
import type { Failure } from '../document/index.ts';
import type { Database } from './schema.ts';
import type { Vault } from './vault.ts';

/** All that differs between SQLite and PostgreSQL. */
export interface Backend {
  readonly database: Database;
  /** Names the database in messages. It contains no password. */
  readonly label: string;
  /** The URL of a database that several machines can share. Absent for SQLite. */
  readonly url?: string | undefined;
  /** The type of a column whose texts sort by their bytes, whatever the database's locale. */
  readonly bytewiseText: string;
  /** Adds the column `id`, which numbers rows as they come. */
  numbered(table: CreateTableBuilder<string, string>): CreateTableBuilder<string, string>;
  /** Makes a table's automatic ids continue after rows that were inserted with their own ids. */
  continueNumbering(transaction: Database, table: string): Promise<void>;
  hasTable(name: string): Promise<boolean>;
  /** Takes the lock called `name`, and holds it until the transaction ends. */
  lock(transaction: Database, name: string): Promise<void>;
  /**
   * Blocks all other writers of these tables until the transaction ends. It must be the transaction's first
   * statement.
   */
  lockTables(transaction: Database, names: readonly string[]): Promise<void>;
  /** Runs `work` in a transaction that sees one consistent snapshot of the data. */
  atOneMoment<T>(work: (transaction: Database) => Promise<T>): Promise<T>;
  /** The time by the database's clock, which every process that uses the state shares. */
  now(): number;
  /**
   * Why a statement was last lost, such as to a broken connection or a full disk. Each outage is a new
   * `Failure`.
   */
  lastOutage(): Failure | undefined;
}

/** An open database, with the keys to what it holds. */
export interface Storage extends Backend {
  readonly vault: Vault;
  close(): Promise<void>;
}
