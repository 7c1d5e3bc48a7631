import { resolve } from 'node:path';
import {
  copyState,
  isDatabaseUrl,
  keyFileOf,
  moveState,
  openStorage,
  type Rotation,
  type RowCounts,
  rotateKey,
  type StatePlace,
  type Storage,
} from '../store/index.ts';

/** These are printed as JSON, so their fields are public. */
export interface Transfer {
  readonly from: string;
  readonly to: string;
  readonly rows: RowCounts;
}

export interface NewKey {
  readonly keyId: string;
  readonly keyFile: string;
}

/**
 * @param destination A database's URL, or a folder.
 * @param keep Leaves the source in use, as for a backup.
 */
export function transferState(place: StatePlace, destination: string, keep: boolean): Promise<Transfer> {
  const keys = keyFileOf(place);
  const hasScheme = /^\w+:\/\//.test(destination);
  const there = hasScheme ? { folder: place.folder, url: destination } : { folder: resolve(destination) };
  return withStorage({ ...place, folder: resolve(place.folder) }, (source) =>
    withStorage({ ...there, keyFile: keys.label }, async (target) => {
      const rows = await (keep ? copyState : moveState)(source, target);
      // A backup is safe only while its key is kept elsewhere.
      if (!keep && !isDatabaseUrl(destination)) keyFileOf(there).add([...keys.read().values()]);
      return { from: source.label, to: target.label, rows };
    }),
  );
}

/** Nothing is sealed with the new key yet, so there is time to hand the file to all who share the state. */
export function addKey(place: StatePlace): Promise<NewKey> {
  const file = keyFileOf(place);
  return withStorage(place, async () => ({ keyId: file.addNew(), keyFile: file.label }));
}

export function putNewestKeyInForce(place: StatePlace): Promise<Rotation> {
  return withStorage(place, rotateKey);
}

async function withStorage<T>(place: StatePlace, work: (storage: Storage) => Promise<T>): Promise<T> {
  const storage = await openStorage(place, { evenIfMoved: true });
  return work(storage).finally(() => storage.close());
}
