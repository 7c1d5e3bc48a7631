import { fail } from '../../document/index.ts';
import { type Cloud, type RequestOptions, unlessMissing } from '../../openstack/index.ts';
import { BYSTANDERS, batched, type Context } from '../kit/index.ts';

export interface Volume {
  readonly id: string;
  readonly name: string | null;
  readonly description: string | null;
  readonly status: string;
  readonly size: number;
  /** The type's name. */
  readonly volume_type: string | null;
  readonly metadata: Readonly<Record<string, string>>;
  readonly attachments: readonly { readonly server_id: string; readonly device: string | null }[];
  readonly multiattach: boolean;
  readonly availability_zone: string;
  readonly snapshot_id: string | null;
  readonly source_volid: string | null;
  readonly created_at: string;
  readonly bootable: string;
  readonly encrypted: boolean;
}

/** The statuses that Cinder leaves by itself. */
const PASSING = new Set([
  'creating',
  'downloading',
  'uploading',
  'reserved',
  'attaching',
  'detaching',
  'extending',
  'retyping',
  'backing-up',
  'restoring-backup',
  'maintenance',
  'deleting',
]);

export function isChanging({ status }: Volume): boolean {
  return PASSING.has(status);
}

const readTogether = batched<Volume>({
  one: async (cloud, id) => (await cloud.volume.get<{ volume: Volume }>(['volumes', id])).volume,
  // Members cannot list by id, but the newest come first.
  async many(cloud, ids) {
    const query = { limit: ids.length + BYSTANDERS };
    return (await cloud.volume.get<{ volumes: Volume[] }>(['volumes', 'detail'], { query })).volumes;
  },
});

export function fetchVolume(cloud: Cloud, id: string): Promise<Volume | undefined> {
  return unlessMissing(readTogether(cloud, id));
}

export function listVolumes(cloud: Cloud): Promise<Volume[]> {
  return cloud.volume.list(['volumes', 'detail'], 'volumes');
}

/** The volume, once nothing is being done to it. */
export function settledVolume(context: Context, id: string): Promise<Volume> {
  return context.waitFor(async () => {
    const volume = await fetchVolume(context.cloud, id);
    if (!volume) fail('vanished', `The volume ${id} no longer exists.`);
    return !isChanging(volume) && volume;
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
