import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import { Failure, fail } from '../document/index.ts';
import { type Database, migrate, type Tables } from './schema.ts';
import { KEY_BYTES, Vault } from './vault.ts';

const STATEMENTS_KEPT = 100;

/** An open database, with the key to what it holds. */
export interface Storage {
  readonly database: Database;
  readonly vault: Vault;
}

/** Opens `state.db` and `state.key` in `folder`, making them if this is the first run. */
export async function openStorage(folder: string): Promise<Storage> {
  const [file, keyFile] = [join(folder, 'state.db'), join(folder, 'state.key')];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(file)) createKey(keyFile);
    const storage = { vault: new Vault(readKey(keyFile)), database: await openDatabase(file) };
    await checkKey(storage);
    return storage;
  } catch (error) {
    if (error instanceof Failure) throw error;
    return fail('unreadable-state', `Cannot open the state in ${folder}: ${(error as Error).message}.`);
  }
}

/** State that ends with the process. */
export async function memoryStorage(): Promise<Storage> {
  return { vault: new Vault(randomBytes(KEY_BYTES)), database: await openDatabase(':memory:') };
}

async function openDatabase(file: string): Promise<Database> {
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
  await migrate(database);
  return database;
}

/** Preparing a statement takes longer than running it. */
function reusingStatements(connection: SqliteDatabase): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({
    max: STATEMENTS_KEPT,
    memoMethod: (sql) => connection.prepare(sql),
  });
  return { prepare: (sql) => statements.memo(sql), close: () => connection.close() };
}

/** A new stack that was written with the wrong key would leave a state that neither key opens. */
async function checkKey({ database, vault }: Storage): Promise<void> {
  const stack = await database.selectFrom('stacks').select('sealed').limit(1).executeTakeFirst();
  if (stack) vault.open(stack.sealed);
}

/** Linking a finished file into place leaves no half-written key, and lets only one of two racers win. */
function createKey(path: string): void {
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, `${randomBytes(KEY_BYTES).toString('base64')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

function readKey(path: string): Buffer {
  const key = existsSync(path) ? Buffer.from(readFileSync(path, 'utf8'), 'base64') : undefined;
  if (key?.length === KEY_BYTES) return key;
  return fail('missing-key', `The key to the state, ${path}, is missing or damaged.`, {
    hint: 'Restore it from the same backup as state.db.',
  });
}
