import type { CreateTableBuilder } from 'kysely';
import type { Failure } from '../document/index.ts';
import type { Database } from './schema.ts';
import type { Vault } from './vault.ts';

/** All that differs between SQLite and PostgreSQL. */
export interface Backend {
  readonly database: Database;
  /** For messages. It has no password. */
  readonly label: string;
  /** Set if several machines may use it. */
  readonly url?: string | undefined;
  /** Adds the column `id`, which numbers rows as they come. */
  numbered(table: CreateTableBuilder<string, string>): CreateTableBuilder<string, string>;
  /** Makes the numbering go on from rows that came with their ids. */
  continueNumbering(transaction: Database, table: string): Promise<void>;
  hasTable(name: string): Promise<boolean>;
  /** Keeps out the other transactions that ask for `name`, until this one ends. */
  lock(transaction: Database, name: string): Promise<void>;
  /** Keeps out all who write to these tables, until the transaction ends. It must be the first statement. */
  lockTables(transaction: Database, names: readonly string[]): Promise<void>;
  /** Runs `work`, which sees the data of one moment. */
  atOneMoment<T>(work: (transaction: Database) => Promise<T>): Promise<T>;
  /** By the database's clock, which is the one that all its users share. */
  now(): number;
  /** Why a statement was last lost, as to a broken connection or a full disk. Each time has a new `Failure`. */
  lastOutage(): Failure | undefined;
}

/** An open database, with the keys to what it holds. */
export interface Storage extends Backend {
  readonly vault: Vault;
  close(): Promise<void>;
}
