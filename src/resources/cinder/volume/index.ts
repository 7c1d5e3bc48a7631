import { fail, keyText } from '../../../document/index.ts';
import { type Cloud, unlessMissing } from '../../../openstack/index.ts';
import { type Context, defineResource, type NamedObject, readMark, TOKEN_PREFIX } from '../../kit/index.ts';
import { toMetadata } from '../../nova/metadata.ts';
import { awaitOutcome, fetchVolume, isSettled, listVolumes, type Volume } from '../api.ts';
import { attachmentKey } from '../attaching.ts';
import { volumeCapture } from '../capture.ts';
import { attributes } from './attributes.ts';
import { backupSize, discard, fromHeat, restore, take } from './backups.ts';
import { filterKeys, isNote, markNote, marksIn } from './notes.ts';
import { check, properties, type VolumeProps } from './schema.ts';
import { drift, judge, relabel, setReadOnly, updateVolume, volumeName } from './update.ts';

export const volume = defineResource({
  type: 'OS::Cinder::Volume',
  doc: 'A disk that outlives the servers that it is attached to.',
  properties,

  async read({ cloud }, { id }): Promise<Volume | undefined> {
    const live = await fetchVolume(cloud, id);
    return live && { ...live, metadata: filterKeys(live.metadata, (key) => !isNote(key)) };
  },

  attributes,
  check,

  undeployable({ metadata }) {
    if (![...metadata.keys()].map(keyText).some(isNote)) return undefined;
    return { key: 'metadata', reason: `Keys that start with "${TOKEN_PREFIX}" are Hearth's own.` };
  },

  create: createVolume,

  async find({ cloud, token }) {
    return (await listVolumes(cloud)).filter(({ metadata }) => token in metadata).map(({ id }) => id);
  },

  async finish(context, { id, props }) {
    const live = await awaitOutcome(context, id);
    // Restoring a backup also restores the name, description and metadata of the volume that it was taken
    // from.
    if (props.backup_id) await relabel(context, live, props);
    if (props.read_only !== undefined) await setReadOnly(context, live, props);
  },

  drift,
  update: updateVolume,

  async delete(context, { id }) {
    if (!(await restingVolume(context, id))) return;
    await unlessMissing(context.cloud.volume.delete(['volumes', id]));
    const left = await restingVolume(context, id);
    if (left) fail('volume-error', `Cinder could not delete the volume ${id}: it is ${left.status}.`);
  },

  // After a failed extension or restore the data may be whole, so those statuses are no reason to replace.
  fault: ({ status }) =>
    ['error', 'deleting'].includes(status) ? `The volume's status is ${status}.` : undefined,

  async list(cloud) {
    return (await listVolumes(cloud)).map((live) => ({
      id: live.id,
      name: live.name ?? undefined,
      label: `volume ${live.name ?? live.id}`,
      mark: marksIn(live.metadata)[0],
      live,
    }));
  },

  async writeMark(context, { id }, mark) {
    const { cloud, token } = context;
    await cloud.volume.post(['volumes', id, 'metadata'], { metadata: markNote(context, mark) });
    const metadata = (await fetchVolume(cloud, id))?.metadata ?? {};
    for (const key of Object.keys(metadata).filter((one) => one !== token && readMark(one)))
      await unlessMissing(cloud.volume.delete(['volumes', id, 'metadata', key]));
  },

  naming: { provides: { kind: 'cinder.volume', name: ({ name }) => name } },
  planning: {
    judge,
    needs: ({ size }) => ({ 'volume.volumes': 1, 'volume.gigabytes': size || 0 }),
  },
  deletion: {
    holdsData: () => true,
    heldByDependents: true,
    blockers: ({ cloud }, { id }) => blockersOf(cloud, id),
  },
  snapshots: { take, restore, discard, fromHeat },
  capture: volumeCapture,
});

async function createVolume(context: Context, props: VolumeProps): Promise<string> {
  const { cloud } = context;
  const { backup_id, size, snapshot_id, source_volid, image } = props;
  const source = backup_id
    ? { backup_id, size: size ?? (await backupSize(cloud, backup_id)) }
    : { size, snapshot_id, source_volid, imageRef: image };
  const request = {
    ...source,
    name: volumeName(context, props),
    description: props.description || undefined,
    availability_zone: props.availability_zone || undefined,
    volume_type: props.volume_type,
    metadata: { ...toMetadata(props.metadata), ...markNote(context) },
  };
  const made = await cloud.volume.post<{ volume: Volume }>(
    ['volumes'],
    { volume: request, 'OS-SCH-HNT:scheduler_hints': props.scheduler_hints },
    backup_id ? { microversion: '3.47' } : {},
  );
  return made.volume.id;
}

/** Waits until no operation is under way on the volume. Returns `undefined` if the volume is gone. */
async function restingVolume(context: Context, id: string): Promise<Volume | undefined> {
  const { live } = await context.waitFor(`Cinder to finish its work on the volume ${id}`, async () => {
    const live = await fetchVolume(context.cloud, id);
    return (!live || (await isSettled(context.cloud, live))) && { live };
  });
  return live;
}

async function blockersOf(cloud: Cloud, id: string): Promise<NamedObject[]> {
  const [live, snapshots] = await Promise.all([
    fetchVolume(cloud, id),
    cloud.volume.list<{ id: string; name: string | null }>(['snapshots'], 'snapshots', {
      query: { volume_id: id },
    }),
  ]);
  const attachments = (live?.attachments ?? []).map(({ server_id }) => ({
    id: attachmentKey(id),
    label: `attachment to server ${server_id}`,
    partOf: server_id,
  }));
  return [...attachments, ...snapshots.map(({ id, name }) => ({ id, label: `snapshot ${name ?? id}` }))];
}
