import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../../document/index.ts';
import { type Cloud, CloudError, unlessMissing } from '../../../openstack/index.ts';
import {
  type ChangeEffect,
  type Context,
  type Deviation,
  deviations,
  type Instance,
  type Update,
} from '../../kit/index.ts';
import { fetchServer } from '../../nova/api.ts';
import { toMetadata } from '../../nova/metadata.ts';
import { act, awaitOutcome, fetchVolume, settledVolume, type Volume } from '../api.ts';
import { attach, detach } from '../attaching.ts';
import { filterKeys, forgetLink, linkNotes, markNote, rememberLink, suspendedLinks } from './notes.ts';
import type { VolumeProps } from './schema.ts';

const EXTEND_IN_USE = '3.42';

export function judge(
  key: keyof VolumeProps,
  before: VolumeProps,
  after: VolumeProps,
  live: Volume | undefined,
): ChangeEffect | undefined {
  const size = live?.size ?? before.size ?? 0;
  if (key === 'size' && after.size !== undefined && after.size < size) {
    return { effect: 'refuse', note: `A volume cannot shrink, and this one has ${size} GiB.` };
  }
  if (key === 'backup_id' && !after.backup_id) return { effect: 'update' };
  if (key === 'read_only' && live?.attachments.length && isReadOnly(live) !== Boolean(after.read_only)) {
    return { effect: 'update', note: 'detaches the volume for a moment' };
  }
  return undefined;
}

export async function updateVolume(context: Context, update: Update<VolumeProps>): Promise<void> {
  const { id, props } = update;
  const restores = update.changed('backup_id') && props.backup_id !== undefined;

  try {
    if (update.changed('size')) await extend(context, await settledVolume(context, id), props);
    if (restores) await restoreBackup(context, await settledVolume(context, id), props);
    if (update.changed('volume_type')) await retype(context, await settledVolume(context, id), props);
    if (update.changed('read_only')) await setReadOnly(context, await settledVolume(context, id), props);
  } catch (error) {
    // A refused change must not leave a server without its disk.
    if (error instanceof CloudError && !error.facts.uncertain) await reattach(context, id);
    throw error;
  }
  await reattach(context, id);
  if (restores || update.changed('name', 'description', 'metadata')) {
    await relabel(context, await labelledVolume(context, id), props);
  }
}

/**
 * Reads the volume for its name, description and metadata, which can be set even while a server has it
 * reserved.
 */
async function labelledVolume(context: Context, id: string): Promise<Volume> {
  const volume = await fetchVolume(context.cloud, id);
  return volume?.status === 'reserved' ? volume : settledVolume(context, id);
}

export async function drift(
  context: Context,
  { props }: Instance<VolumeProps>,
  live: Volume,
): Promise<Deviation[]> {
  const { description, size, read_only } = props;
  const wanted = {
    ...{ name: volumeName(context, props), description, size, read_only },
    metadata: toMetadata(props.metadata),
    volume_type: props.volume_type && (await typeName(context.cloud, props)),
  };
  return deviations(wanted, { ...live, read_only: isReadOnly(live) });
}

export function volumeName(context: Context, { name }: VolumeProps): string {
  return name || context.physicalName();
}

/** The keys that Cinder shows beside the user's metadata, but stores apart. */
export const CINDERS_KEYS = ['readonly', 'attached_mode'];

/** Sets the name, the description and the metadata. */
export async function relabel(context: Context, volume: Volume, props: VolumeProps): Promise<void> {
  const { cloud } = context;
  const labels = { name: volumeName(context, props), description: props.description || null };
  if (labels.name !== volume.name || labels.description !== (volume.description || null)) {
    await cloud.volume.put(['volumes', volume.id], { volume: labels });
  }

  const metadata = {
    ...toMetadata(props.metadata),
    ...markNote(context),
    ...linkNotes(suspendedLinks(volume)),
  };
  const current = filterKeys(volume.metadata, (key) => key in metadata || !CINDERS_KEYS.includes(key));
  if (!isDeepStrictEqual(current, metadata)) {
    await cloud.volume.put(['volumes', volume.id, 'metadata'], { metadata });
  }
}

async function extend(context: Context, volume: Volume, { size = 0 }: VolumeProps): Promise<void> {
  const { cloud } = context;
  if (size <= volume.size) return;
  const staysAttached = volume.status === 'in-use' && (await cloud.volume.supports(EXTEND_IN_USE));
  if (!staysAttached) await detachForNow(context, volume);

  const options = staysAttached ? { microversion: EXTEND_IN_USE } : {};
  await act(cloud, volume.id, { 'os-extend': { new_size: size } }, options);
  if ((await awaitOutcome(context, volume.id)).size < size) {
    fail('volume-error', `Cinder could not grow the volume ${volume.id} to ${size} GiB.`);
  }
}

async function restoreBackup(
  context: Context,
  volume: Volume,
  { backup_id = '' }: VolumeProps,
): Promise<void> {
  await detachForNow(context, volume);
  await context.cloud.volume.post(['backups', backup_id, 'restore'], { restore: { volume_id: volume.id } });
  await awaitOutcome(context, volume.id);
}

async function retype(context: Context, volume: Volume, props: VolumeProps): Promise<void> {
  const { cloud } = context;
  const name = await typeName(cloud, props);
  if (name === volume.volume_type) return;

  await act(cloud, volume.id, { 'os-retype': { new_type: name, migration_policy: 'never' } });
  if ((await awaitOutcome(context, volume.id)).volume_type !== name) {
    fail('volume-error', `Cinder could not change the type of the volume ${volume.id} to ${name}.`, {
      hint: 'If the data has to move, use "openstack volume set --retype-policy on-demand" first.',
    });
  }
}

/** The type that a new volume would get: the one named, that of its source, or the cloud's default. */
async function typeName(
  cloud: Cloud,
  { volume_type, snapshot_id, source_volid }: VolumeProps,
): Promise<string> {
  if (!volume_type) {
    const source = snapshot_id ? await snapshotOrigin(cloud, snapshot_id) : source_volid;
    const inherited = source && (await fetchVolume(cloud, source))?.volume_type;
    if (inherited) return inherited;
  }
  const reply = await cloud.volume.get<{ volume_type: { name: string } }>([
    'types',
    volume_type ?? 'default',
  ]);
  return reply.volume_type.name;
}

async function snapshotOrigin(cloud: Cloud, id: string): Promise<string | undefined> {
  const request = cloud.volume.get<{ snapshot: { volume_id: string } }>(['snapshots', id]);
  return (await unlessMissing(request))?.snapshot.volume_id;
}

export function isReadOnly({ metadata }: Volume): boolean {
  return metadata.readonly === 'True';
}

export async function setReadOnly(context: Context, volume: Volume, props: VolumeProps): Promise<void> {
  const readonly = props.read_only ?? false;
  // Heat also sets an explicit `false`, which shows in the metadata. That alone is not worth detaching the
  // volume.
  const spellsOut = props.read_only === false && volume.status === 'available' && !volume.metadata.readonly;
  if (readonly === isReadOnly(volume) && !spellsOut) return;
  await detachForNow(context, volume);
  await act(context.cloud, volume.id, { 'os-update_readonly_flag': { readonly } });
}

/**
 * Detaches the volume for an update. Each attachment is first noted in its metadata, so that it is restored
 * even after a crash.
 */
async function detachForNow(context: Context, volume: Volume): Promise<void> {
  for (const { server_id, device } of volume.attachments) {
    const link = { server: server_id, volume: volume.id, device: device ?? undefined };
    await rememberLink(context.cloud, link);
    await detach(context, link);
  }
}

async function reattach(context: Context, id: string): Promise<void> {
  for (const link of suspendedLinks(await labelledVolume(context, id))) {
    if (await fetchServer(context.cloud, link.server)) await attach(context, link);
    await forgetLink(context.cloud, link);
  }
}
