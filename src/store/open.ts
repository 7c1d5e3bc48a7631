import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, fail } from '../document/index.ts';
import { KeyFile, type KeyRing, passingKey } from './keys.ts';
import { migrate } from './schema.ts';
import { readSharing, refuseIfMoved } from './sharing-tables.ts';
import { openSqlite } from './sqlite.ts';
import type { Backend, Storage } from './storage.ts';
import { Vault } from './vault.ts';

/** How often an open state asks which key is in force. */
export const KEY_CHECK_MILLISECONDS = 2000;

/** Where a state is. */
export interface StatePlace {
  /** Holds `state.db` and `state.key`, unless the others say otherwise. */
  readonly folder: string;
  /** Of a PostgreSQL database. */
  readonly url?: string | undefined;
  readonly keyFile?: string | undefined;
}

export function isDatabaseUrl(text: string): boolean {
  return /^postgres(ql)?:\/\//.test(text);
}

export function keyFileOf({ folder, keyFile }: StatePlace): KeyFile {
  return new KeyFile(keyFile ?? join(folder, 'state.key'));
}

/** Makes the state and its key, if this is the first run. */
export async function openStorage(place: StatePlace, { evenIfMoved = false } = {}): Promise<Storage> {
  let backend: Backend | undefined;
  try {
    backend = await openBackend(place);
    return await prepare(backend, keyFileOf(place), evenIfMoved);
  } catch (error) {
    await backend?.database.destroy();
    if (error instanceof Failure) throw error;
    const label = backend?.label ?? (place.url ? 'the database' : place.folder);
    return fail('unreadable-state', `Cannot open the state in ${label}: ${(error as Error).message}.`);
  }
}

/** State that ends with the process. */
export function memoryStorage(): Promise<Storage> {
  return prepare(openSqlite(':memory:', 'memory'), passingKey(), false);
}

async function openBackend({ folder, url }: StatePlace): Promise<Backend> {
  if (url === undefined) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return openSqlite(join(folder, 'state.db'), folder);
  }
  if (!isDatabaseUrl(url)) {
    fail('unreadable-state', "The database's URL must begin with postgresql://.", {
      hint: 'Write it as postgresql://user@host/database. HEARTH_HOME names the folder of an SQLite state.',
    });
  }
  return (await import('./postgres.ts')).openPostgres(url);
}

async function prepare(backend: Backend, ring: KeyRing, evenIfMoved: boolean): Promise<Storage> {
  const { database } = backend;
  const vault = new Vault(ring, backend.label);
  await migrate({ ...backend, vault });
  const sharing = await readSharing(database);
  if (!evenIfMoved) refuseIfMoved(sharing);
  vault.sealWith(sharing.key_id ?? (await chooseKey(backend, vault)));

  const followKey = async (): Promise<void> => vault.sealWith((await readSharing(database)).key_id as string);
  // Whoever cannot follow a rotation is told so by the first record that they cannot open.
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

/** The state names its key, so that nobody who has another can write what the rest could not open. */
async function chooseKey({ database }: Backend, vault: Vault): Promise<string> {
  const stack = await database.selectFrom('stacks').select(['name', 'sealed']).limit(1).executeTakeFirst();
  if (!stack) vault.ring.provide();
  const key_id = stack
    ? vault.keyOf(stack.sealed, stackLabel(stack.name))
    : [...vault.ring.read().keys()].at(-1);
  await database.updateTable('format').set({ key_id }).where('key_id', 'is', null).execute();
  return (await readSharing(database)).key_id as string;
}
