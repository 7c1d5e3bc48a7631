import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import { fail } from '../document/index.ts';
import type { World } from './core/world.ts';

const FORMAT = 1;
const BUSY_TIMEOUT_MILLISECONDS = 30_000;

interface Stored {
  readonly kind: string;
  readonly id: string;
  readonly revision: number;
  /** The row as JSON, or null once it is deleted, so that other processes learn of the deletion. */
  readonly body: string | null;
}

/**
 * Keeps a world in SQLite. Each request takes the write lock, loads only what other processes have changed
 * since the last request, and commits its own changes before it answers.
 */
export class Disk {
  readonly #database: Database.Database;
  readonly #changedSince: Database.Statement;
  readonly #save: Database.Statement;
  #revision = 0;

  constructor(
    private readonly path: string,
    private readonly world: World,
  ) {
    this.#database = this.#explained(() => open(path));
    this.#changedSince = this.#database.prepare(
      'SELECT kind, id, revision, body FROM objects INDEXED BY by_revision WHERE revision > ? ORDER BY rowid',
    );
    this.#save = this.#database.prepare(
      `INSERT INTO objects (kind, id, revision, body) VALUES (?, ?, ?, ?)
       ON CONFLICT (kind, id) DO UPDATE SET revision = excluded.revision, body = excluded.body`,
    );
  }

  takeTurn<T>(work: () => T): T {
    this.#explained(() => this.#database.exec('BEGIN IMMEDIATE'));
    try {
      this.#explained(() => this.#load());
      return this.world.atomically(() => {
        const result = work();
        this.#explained(() => this.#commit());
        return result;
      });
    } finally {
      if (this.#database.inTransaction) this.#database.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#database.close();
  }

  #load(): void {
    for (const { kind, id, revision, body } of this.#changedSince.all([this.#revision]) as Stored[]) {
      this.world.tables.get(kind)?.restore(id, body === null ? undefined : JSON.parse(body));
      this.#revision = Math.max(this.#revision, revision);
    }
  }

  #commit(): void {
    const { journal } = this.world;
    const revision = this.#revision + Math.sign(journal.length);
    for (const { table, id } of journal) {
      const row = table.get(id);
      this.#save.run([table.name, id, revision, row ? JSON.stringify(row) : null]);
    }
    this.#database.exec('COMMIT');
    this.#revision = revision;
  }

  #explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      return fail(
        'sandbox-unusable',
        `Cannot use the sandbox in ${this.path}: ${(error as Error).message}.`,
        {
          hint: 'If the file is damaged, delete it to start with an empty sandbox.',
        },
      );
    }
  }
}

function open(path: string): Database.Database {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const database = new Database(path);
  database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MILLISECONDS}; PRAGMA synchronous = NORMAL`);
  useWriteAheadLog(database);

  const [{ user_version }] = database.prepare('PRAGMA user_version').all() as [{ user_version: number }];
  if (user_version > FORMAT) throw new Error('a later release of Hearth wrote it');
  if (user_version < FORMAT)
    database.exec(`
      BEGIN IMMEDIATE;
      CREATE TABLE IF NOT EXISTS objects (
        kind TEXT NOT NULL, id TEXT NOT NULL, revision INTEGER NOT NULL, body TEXT, UNIQUE (kind, id));
      CREATE INDEX IF NOT EXISTS by_revision ON objects (revision);
      PRAGMA user_version = ${FORMAT};
      COMMIT`);
  return database;
}

/**
 * Turns on write-ahead logging. When two processes open a new file at once, SQLite refuses one without
 * waiting.
 */
function useWriteAheadLog(database: Database.Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MILLISECONDS;
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if ((error as { code?: string }).code !== 'SQLITE_BUSY' || Date.now() > deadline) throw error;
    }
  }
}
