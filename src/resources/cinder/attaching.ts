import { fail } from '../../document/index.ts';
import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import type { Context } from '../kit/index.ts';
import { fetchServer, idleServer, isBusy } from '../nova/api.ts';
import { fetchVolume, isChanging, settledVolume, type Volume } from './api.ts';

/** The microversion from which a shelved server's volumes can be attached and detached. */
const WHILE_SHELVED = '2.20';
const MULTIATTACH = '2.60';

/** A volume's attachment to a server, as the properties ask for it. */
export interface Link {
  readonly server: string;
  readonly volume: string;
  readonly device?: string | undefined;
}

/** Nova's record of a link. It is there from the request to attach until the detaching has ended. */
export interface Attachment {
  readonly id?: string;
  readonly device: string | null;
}

/** The key of the claim to a volume, shared by a server's block devices and by attachment resources. */
export function attachmentKey(volume: string): string {
  return `attachment of volume ${volume}`;
}

export async function fetchAttachment(cloud: Cloud, link: Link): Promise<Attachment | undefined> {
  const reply = await unlessMissing(cloud.compute.get<{ volumeAttachment: Attachment }>(routeOf(link)));
  return reply?.volumeAttachment;
}

export async function requestAttachment(context: Context, link: Link): Promise<void> {
  const { multiattach } = await settledVolume(context, link.volume);
  await idleServer(context, link.server);
  await context.cloud.compute.post(
    ['servers', link.server, 'os-volume_attachments'],
    { volumeAttachment: { volumeId: link.volume, device: link.device } },
    { microversion: multiattach ? MULTIATTACH : WHILE_SHELVED },
  );
}

export async function awaitAttachment(context: Context, link: Link): Promise<void> {
  await context.waitFor(`Nova to attach the volume ${link.volume}`, async () => {
    if (isOn(await settledVolume(context, link.volume), link.server)) return true;
    if (await fetchAttachment(context.cloud, link)) return false;
    return fail('attach-failed', `Nova could not attach the volume ${link.volume}.`, {
      hint: `See "openstack server event list ${link.server}".`,
    });
  });
}

/** Attaches the volume, unless it is attached already. */
export async function attach(context: Context, link: Link): Promise<void> {
  const volume = await settledVolume(context, link.volume);
  if (isOn(volume, link.server)) return;
  // Nova's record outlasts Cinder's by a moment when an earlier attempt was detaching.
  await context.waitFor(`Nova to finish its work on the volume ${link.volume}`, async () => {
    if (await fetchAttachment(context.cloud, link)) {
      return isOn(await settledVolume(context, link.volume), link.server);
    }
    await requestAttachment(context, link);
    return true;
  });
  await awaitAttachment(context, link);
}

/** Detaches the volume, and returns once both Nova and Cinder show it as detached. */
export async function detach(context: Context, link: Link): Promise<void> {
  const { cloud } = context;
  await context.waitFor(`the server ${link.server} to release the volume ${link.volume}`, async () => {
    const attachment = await fetchAttachment(cloud, link);
    const volume = await fetchVolume(cloud, link.volume);
    if (!volume) return true;
    if (!attachment) return !(volume.status === 'detaching' && isOn(volume, link.server));
    if (volume.status !== 'reserved' && (isChanging(volume) || !isOn(volume, link.server))) return false;

    const server = await fetchServer(cloud, link.server);
    if (!server || isBusy(server)) return false;
    // Only a shelved server's volume stays reserved. Any other is on its way to being attached.
    const isShelved = server.status.startsWith('SHELVED');
    if (volume.status === 'reserved' && !isShelved) return false;
    // A guest that is slow to release the disk leaves it attached, so the request may be sent again.
    await unlessMissing(
      cloud.compute.delete(routeOf(link), isShelved ? { microversion: WHILE_SHELVED } : {}),
    );
    return false;
  });
}

function isOn({ attachments }: Volume, server: string): boolean {
  return attachments.some(({ server_id }) => server_id === server);
}

function routeOf({ server, volume }: Link): string[] {
  return ['servers', server, 'os-volume_attachments', volume];
}
