import { fail, type PlainObject } from '../../../document/index.ts';
import { type Cloud, unlessMissing } from '../../../openstack/index.ts';
import type { Context, Instance } from '../../kit/index.ts';
import { act, idleServer } from '../api.ts';
import type { ServerProps } from './schema.ts';

interface Image {
  readonly id: string;
  readonly status: string;
  /** JSON text. The image of a server that boots from a volume only points at snapshots of its volumes. */
  readonly block_device_mapping?: string;
}

export async function take(
  context: Context,
  { id }: Instance<ServerProps>,
  label: string,
): Promise<PlainObject> {
  const { cloud } = context;
  const server = await idleServer(context, id);
  if (!(await findImage(cloud, label))) await act(cloud, id, { createImage: { name: label } });
  const image = await context.waitFor(`the image of the server ${id} to become active`, async () => {
    const image = await findImage(cloud, label);
    if (!image || image.status === 'killed') fail('snapshot-failed', `Nova could not copy the server ${id}.`);
    return image.status === 'active' && image;
  });
  await idleServer(context, id);
  return { image: image.id, holdsDevices: server.image === '' };
}

export function restore(saved: PlainObject): Partial<ServerProps> {
  const image = String(saved.image);
  return saved.holdsDevices ? { image, block_device_mapping: [], block_device_mapping_v2: [] } : { image };
}

export function fromHeat({ snapshot_image_id: image }: PlainObject): PlainObject | undefined {
  return image ? { image } : undefined;
}

export async function discard({ cloud }: Context, label: string, saved?: PlainObject): Promise<void> {
  const image = await (saved
    ? unlessMissing(cloud.image.get<Image>(['images', String(saved.image)]))
    : findImage(cloud, label));
  if (!image) return;
  const devices: { snapshot_id?: string | null }[] = JSON.parse(image.block_device_mapping ?? '[]');
  for (const { snapshot_id } of devices) {
    if (snapshot_id) await unlessMissing(cloud.volume.delete(['snapshots', snapshot_id]));
  }
  await unlessMissing(cloud.image.delete(['images', image.id]));
}

async function findImage(cloud: Cloud, name: string): Promise<Image | undefined> {
  const query = { name, owner: cloud.identity.projectId };
  return (await cloud.image.list<Image>(['images'], 'images', { query }))[0];
}
