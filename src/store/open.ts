import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, fail, requireDatabaseUrl } from '../document/index.ts';
import { KeyFile, type KeyRing, passingKey } from './keys.ts';
import { migrate } from './migrate.ts';
import { hasRows } from './rows.ts';
import { readSharing, refuseIfMoved, UNFINISHED } from './sharing.ts';
import { openSqlite } from './sqlite.ts';
import type { Backend, Storage } from './storage.ts';
import { stackLabel, Vault } from './vault.ts';

/** How often an open state asks which key is in force. */
export const KEY_CHECK_MILLISECONDS = 2000;

const DATABASE_FILE = 'state.db';

/** Where a state is. */
export interface StateLocation {
  /** The folder that holds `state.db` and `state.key`, unless `url` or `keyFile` names another place. */
  readonly folder: string;
  /** The URL of a PostgreSQL database, to use in place of SQLite. */
  readonly url?: string | undefined;
  readonly keyFile?: string | undefined;
}

export function keyFileOf({ folder, keyFile }: StateLocation): KeyFile {
  return new KeyFile(keyFile ?? join(folder, 'state.key'));
}

/** Opens the state, and creates it and its key if they do not exist. */
export function openStorage(place: StateLocation): Promise<Storage> {
  return openWith(place, (backend) => prepare(backend, keyFileOf(place), false));
}

/** Opens a state that must exist, so that a mistyped location does not pass for an empty state. */
export async function openExistingStorage(
  place: StateLocation,
  { evenIfMoved = false } = {},
): Promise<Storage> {
  if (place.url === undefined && !existsSync(join(place.folder, DATABASE_FILE))) refuseAbsent(place.folder);
  return openWith(place, async (backend) => {
    if (!(await backend.hasTable('format'))) refuseAbsent(backend.label);
    return prepare(backend, keyFileOf(place), evenIfMoved);
  });
}

/** Opens the destination of a move or a copy. It gets no key of its own, since it will have the source's. */
export async function openDestination(place: StateLocation, { vault }: Storage): Promise<Storage> {
  const file = join(place.folder, DATABASE_FILE);
  const isNewFile = place.url === undefined && !existsSync(file);
  return openWith(place, async (backend) => {
    const isNew = !(await backend.hasTable('format'));
    await migrate(backend, isNew ? { moved_to: UNFINISHED } : {});
    return { ...backend, vault, close: () => backend.database.destroy() };
  }).catch((error) => {
    // Remove the new file, which would otherwise open as an empty state.
    if (isNewFile && existsSync(file))
      for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
    throw error;
  });
}

/** An empty state that is kept in memory only. */
export function memoryStorage(): Promise<Storage> {
  return prepare(openSqlite(':memory:', 'memory'), passingKey(), false);
}

function refuseAbsent(label: string): never {
  return fail('no-state', `There is no state in ${label}.`, {
    hint: 'Check --database, --target, HEARTH_DATABASE and HEARTH_HOME.',
  });
}

async function openWith(
  place: StateLocation,
  ready: (backend: Backend) => Promise<Storage>,
): Promise<Storage> {
  let backend: Backend | undefined;
  try {
    backend = await openBackend(place);
    return await ready(backend);
  } catch (error) {
    await backend?.database.destroy();
    if (error instanceof Failure) throw error;
    const label = backend?.label ?? (place.url ? 'the database' : place.folder);
    return fail('unreadable-state', `Cannot open the state in ${label}: ${(error as Error).message}.`);
  }
}

async function openBackend({ folder, url }: StateLocation): Promise<Backend> {
  if (url === undefined) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return openSqlite(join(folder, DATABASE_FILE), folder);
  }
  requireDatabaseUrl(url);
  return (await import('./postgres.ts')).openPostgres(url);
}

async function prepare(backend: Backend, ring: KeyRing, evenIfMoved: boolean): Promise<Storage> {
  const { database } = backend;
  const vault = new Vault(ring, backend.label);
  await migrate(backend);
  const sharing = await readSharing(database);
  if (!evenIfMoved || sharing.moved_to === UNFINISHED) refuseIfMoved(sharing);
  vault.sealWith(await keyInForce(backend, vault, sharing.key_id));

  const followKey = async (): Promise<void> => vault.sealWith((await readSharing(database)).key_id as string);
  // A failure to follow a key rotation is ignored here. It is reported at the first record that cannot be
  // opened.
  const follower = setInterval(() => followKey().catch(() => {}), KEY_CHECK_MILLISECONDS).unref();
  return {
    ...backend,
    vault,
    close() {
      clearInterval(follower);
      return database.destroy();
    },
  };
}

/**
 * Any command makes a state and a key on a new machine, often before the user has put the old key file back. A local
 * state that is still empty therefore takes the newest key. A shared one cannot, as others may be about to write.
 */
async function keyInForce(backend: Backend, vault: Vault, stored: string | null): Promise<string> {
  if (stored === null) return chooseKey(backend, vault);
  const { database, url, label } = backend;
  const keys = vault.ring.read();
  const newest = [...keys.keys()].at(-1) as string;
  const isSettled = url === undefined ? stored === newest : keys.has(stored);
  if (isSettled || (await hasRows(database))) return stored;
  if (url !== undefined) {
    fail('wrong-key', `The state in ${label} was set up with a key that is not in ${vault.ring.label}.`, {
      hint: 'Get the key from whoever first used it. It holds nothing yet, so you can also make the database anew.',
    });
  }
  await database.updateTable('format').set({ key_id: newest }).execute();
  return newest;
}

/**
 * Chooses the state's key and stores its id, so that a process with another key cannot write records that the
 * others cannot open.
 */
async function chooseKey({ database }: Backend, vault: Vault): Promise<string> {
  const stack = await database.selectFrom('stacks').select(['name', 'sealed']).limit(1).executeTakeFirst();
  if (!stack) vault.ring.provide();
  const key_id = stack
    ? vault.keyOf(stack.sealed, stackLabel(stack.name))
    : [...vault.ring.read().keys()].at(-1);
  await database.updateTable('format').set({ key_id }).where('key_id', 'is', null).execute();
  return (await readSharing(database)).key_id as string;
}
