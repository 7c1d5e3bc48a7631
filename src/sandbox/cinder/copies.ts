import { flag, metadata, nullable, shape, text, unwrap, uuid } from '../core/checks.ts';
import { accepted, type Call, ok, type Reply, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import { later } from '../core/transitions.ts';
import type { World } from '../core/world.ts';
import type { Backup, Snapshot } from '../rows/cinder.ts';
import { begin } from './actions.ts';
import { listingRoutes } from './listing.ts';
import { expectStatus, lookUp, preciseTime } from './model.ts';
import { addVolume, findVolume } from './volumes.ts';

type Copy = { readonly kind: 'snapshots' | 'backups'; readonly id: string };

const FIELDS = {
  volume_id: uuid,
  name: nullable(text),
  description: nullable(text),
  metadata: nullable(metadata),
  force: flag,
};
const toCopy = shape(FIELDS, 'volume_id');
const toRelabel = shape({ name: FIELDS.name, description: FIELDS.description });

const finishCopying = later('copy.finish', 150, (world, { kind, id }: Copy) => {
  if (world[kind].get(id)) world[kind].patch(id, { status: 'available', updated_at: preciseTime(world) });
});

const finishDeleting = later('copy.delete', 100, (world, { kind, id }: Copy) => world[kind].delete(id));

function copyOf(world: World, given: ReturnType<typeof toCopy>): Snapshot {
  const volume = findVolume(world, given.volume_id);
  expectStatus('volume', volume, 'available', ...(given.force ? ['in-use'] : []));
  return {
    id: world.random.uuid(),
    volume_id: volume.id,
    name: given.name ?? null,
    description: given.description ?? null,
    metadata: given.metadata ?? {},
    status: 'creating',
    size: volume.size,
    created_at: preciseTime(world),
    updated_at: null,
  };
}

export function takeSnapshot(world: World, given: ReturnType<typeof toCopy>): Snapshot {
  const snapshot = copyOf(world, given);
  demand(world, 'volume.snapshots');
  demand(world, 'volume.gigabytes', snapshot.size);
  finishCopying(world, { kind: 'snapshots', id: snapshot.id });
  return world.snapshots.put(snapshot);
}

function takeBackup(world: World, { body }: Call): Reply {
  const copy = copyOf(world, unwrap(body, 'backup', toCopy));
  demand(world, 'volume.backups');
  demand(world, 'volume.backup_gigabytes', copy.size);
  const { id, name, saved } = world.backups.put({ ...copy, saved: world.volumes.at(copy.volume_id) });
  begin(world, saved, 'backing-up');
  finishCopying(world, { kind: 'backups', id });
  return accepted({ backup: { id, name, links: [] } });
}

function restore(world: World, { id, body }: Call): Reply {
  const given = unwrap(body, 'restore', shape({ volume_id: nullable(uuid), name: nullable(text) }));
  const backup = lookUp(world.backups, 'Backup', id);
  expectStatus('backup', backup, 'available');
  const { name, description, image, size } = backup.saved;
  const volume = given.volume_id ? findVolume(world, given.volume_id) : addVolume(world, { size });
  if (given.volume_id) expectStatus('volume', volume, 'available');
  if (volume.size < size) refuse(400, `Invalid volume: ${volume.id} is smaller than the backup.`);

  // Restoring a backup also restores the labels of the volume that it was taken from.
  const labels = {
    name: given.name ?? name,
    description,
    metadata: { ...volume.metadata, ...backup.saved.metadata },
  };
  begin(world, volume, 'restoring-backup', { ...labels, image });
  world.backups.patch(id, { status: 'restoring' });
  finishCopying(world, { kind: 'backups', id });
  return accepted({ restore: { backup_id: id, volume_id: volume.id, volume_name: volume.name } });
}

function remove(world: World, copy: Copy, row: Snapshot): Reply {
  expectStatus(copy.kind.slice(0, -1), row, 'available', 'error');
  world[copy.kind].patch(copy.id, { status: 'deleting' });
  finishDeleting(world, copy);
  return accepted();
}

export function showBackup({ saved: _, ...backup }: Backup): object {
  return { ...backup, fail_reason: null, is_incremental: false, has_dependent_backups: false, links: [] };
}

const FILTERS = ['name', 'status', 'volume_id'] as const;

export const copyRoutes: Routes = {
  ...listingRoutes<Snapshot>({
    path: 'snapshots',
    filters: FILTERS,
    table: (world) => world.snapshots,
    show: (_, snapshot) => snapshot,
    brief: (snapshot) => snapshot,
  }),
  'POST snapshots': (world, { body }) =>
    accepted({ snapshot: takeSnapshot(world, unwrap(body, 'snapshot', toCopy)) }),
  'GET snapshots/*': (world, { id }) => ok({ snapshot: lookUp(world.snapshots, 'Snapshot', id) }),
  'PUT snapshots/*': (world, { id, body }) => {
    const labels = unwrap(body, 'snapshot', toRelabel);
    lookUp(world.snapshots, 'Snapshot', id);
    return ok({ snapshot: world.snapshots.patch(id, labels) });
  },
  'DELETE snapshots/*': (world, { id }) =>
    remove(world, { kind: 'snapshots', id }, lookUp(world.snapshots, 'Snapshot', id)),

  ...listingRoutes<Backup>({
    path: 'backups',
    filters: FILTERS,
    table: (world) => world.backups,
    show: (_, backup) => showBackup(backup),
  }),
  'POST backups': takeBackup,
  'GET backups/*': (world, { id }) => ok({ backup: showBackup(lookUp(world.backups, 'Backup', id)) }),
  'POST backups/*/restore': restore,
  'DELETE backups/*': (world, { id }) =>
    remove(world, { kind: 'backups', id }, lookUp(world.backups, 'Backup', id)),
};
