import { resolve } from 'node:path';
import { fail, requireDatabaseUrl, resemblesUrl, URL_HINT } from '../document/index.ts';
import {
  copyState,
  keyFileOf,
  moveState,
  openDestination,
  openExistingStorage,
  type Rotation,
  type RowCounts,
  reopenState,
  rotateKey,
  type StateLocation,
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
export function transferState(place: StateLocation, destination: string, keep: boolean): Promise<Transfer> {
  const there = destinationPlace(place, destination);
  const opening = openExistingStorage({ ...place, folder: resolve(place.folder) }, { evenIfMoved: !keep });
  return using(opening, (source) =>
    using(openDestination(there, source), async (target) => {
      // A backup is safe only while its key is kept elsewhere, so only a move takes the key along.
      const rows = keep
        ? await copyState(source, target)
        : await moveState(source, target, there.url ? undefined : keyFileOf(there));
      return { from: source.label, to: target.label, rows };
    }),
  );
}

/** Puts the source of a move back in use, once `approve` has seen its label. */
export function reopen(
  place: StateLocation,
  approve: (label: string) => Promise<void>,
): Promise<{ state: string }> {
  return using(openExistingStorage(place, { evenIfMoved: true }), async (storage) => {
    await approve(storage.label);
    await reopenState(storage);
    return { state: storage.label };
  });
}

/**
 * Adds a key to the key file. Nothing is sealed with it yet, so there is time to give the file to all who
 * share the state.
 */
export function addKey(place: StateLocation): Promise<NewKey> {
  const file = keyFileOf(place);
  return using(openExistingStorage(place), async () => ({ keyId: file.addNew(), keyFile: file.label }));
}

export function putNewestKeyInForce(place: StateLocation): Promise<Rotation> {
  return using(openExistingStorage(place), rotateKey);
}

function destinationPlace({ folder }: StateLocation, destination: string): StateLocation {
  if (destination.trim() === '') fail('no-state', 'The destination is empty. Name a folder or a database.');
  if (!resemblesUrl(destination)) return { folder: resolve(destination) };
  requireDatabaseUrl(destination, `${URL_HINT} For a folder, begin with / or ./.`);
  return { folder, url: destination };
}

async function using<T>(opening: Promise<Storage>, work: (storage: Storage) => Promise<T>): Promise<T> {
  const storage = await opening;
  return work(storage).finally(() => storage.close());
}
