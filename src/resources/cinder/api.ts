import { fail } from '../../document/index.ts';
import {
  type Cloud,
  type RequestOptions,
  unlessMissing,
  WORKING_VOLUME_STATUSES,
} from '../../openstack/index.ts';
import { batched, type Context, listNewest } from '../kit/index.ts';
import { isBusy, listServers, type Server } from '../nova/api.ts';

export interface Volume {
  readonly id: string;
  readonly name: string | null;
  readonly description: string | null;
  readonly status: string;
  readonly size: number;
  /** The name of the volume's type. */
  readonly volume_type: string | null;
  readonly metadata: Readonly<Record<string, string>>;
  readonly attachments: readonly {
    readonly attachment_id: string;
    readonly server_id: string;
    readonly device: string | null;
  }[];
  readonly multiattach: boolean;
  readonly availability_zone: string;
  readonly snapshot_id: string | null;
  readonly source_volid: string | null;
  readonly created_at: string;
  readonly bootable: string;
  readonly encrypted: boolean;
}

/** Every attaching reserves its volume for a moment, which is no reason to look for a shelved server. */
const USUAL_RESERVATION_MILLISECONDS = 5000;

export function isChanging({ status }: Volume): boolean {
  return status === 'reserved' || WORKING_VOLUME_STATUSES.includes(status);
}

/**
 * Whether no operation is under way on the volume. Fails if a shelved server keeps it reserved, since that
 * never ends.
 */
export async function isSettled(cloud: Cloud, volume: Volume): Promise<boolean> {
  const holder = await shelvedHolder(cloud, volume);
  if (!holder) return !isChanging(volume);
  return fail('server-shelved', `The volume ${volume.id} is held by the shelved server ${holder.id}.`, {
    hint: `Bring it back with "openstack server unshelve ${holder.id}".`,
  });
}

/** The shelved server that holds the volume. Cinder shows no attachment for one, so Nova is asked. */
async function shelvedHolder(cloud: Cloud, { id, status }: Volume): Promise<Server | undefined> {
  if (status !== 'reserved') return undefined;
  const shelved = await listServers(cloud, { status: 'SHELVED_OFFLOADED' });
  return shelved.find(
    (server) =>
      !isBusy(server) && server['os-extended-volumes:volumes_attached']?.some((volume) => volume.id === id),
  );
}

const readTogether = batched<Volume>({
  one: async (cloud, id) => (await cloud.volume.get<{ volume: Volume }>(['volumes', id])).volume,
  // A member cannot list volumes by id, and the newest are likely to be the wanted ones.
  many: (cloud, ids) => listNewest(cloud.volume, ['volumes', 'detail'], ids),
});

export function fetchVolume(cloud: Cloud, id: string): Promise<Volume | undefined> {
  return unlessMissing(readTogether(cloud, id));
}

export function listVolumes(cloud: Cloud): Promise<Volume[]> {
  return cloud.volume.list(['volumes', 'detail'], 'volumes');
}

/** Waits until no operation is under way on the volume, and returns it. */
export function settledVolume(context: Context, id: string): Promise<Volume> {
  const began = context.now();
  return context.waitFor(`Cinder to finish its work on the volume ${id}`, async () => {
    const volume = await fetchVolume(context.cloud, id);
    if (!volume) fail('vanished', `The volume ${id} no longer exists.`);
    if (context.now() - began < USUAL_RESERVATION_MILLISECONDS) return !isChanging(volume) && volume;
    return (await isSettled(context.cloud, volume)) && volume;
  });
}

/** Waits for the work on a volume to end, and fails if it ended badly. */
export async function awaitOutcome(context: Context, id: string): Promise<Volume> {
  const volume = await settledVolume(context, id);
  if (!volume.status.startsWith('error')) return volume;
  return fail('volume-error', `The status of the volume ${id} is ${volume.status}.`, {
    hint: '"openstack volume message list" may say why.',
  });
}

export async function act(
  cloud: Cloud,
  id: string,
  action: Readonly<Record<string, unknown>>,
  options?: RequestOptions,
): Promise<void> {
  await cloud.volume.post(['volumes', id, 'action'], action, options);
}
