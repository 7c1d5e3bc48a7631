import { changeVolume, expectStatus, preciseTime, restingStatus } from '../cinder/model.ts';
import { findVolume, finishDeleting } from '../cinder/volumes.ts';
import { flag, matching, nullable, refuseNewer, shape, text, unwrap, uuid } from '../core/checks.ts';
import { accepted, type Call, ok, type Reply, type Routes, refuse } from '../core/http.ts';
import { later } from '../core/transitions.ts';
import type { World } from '../core/world.ts';
import type { Attachment, Volume } from '../rows/cinder.ts';
import type { Server } from '../rows/nova.ts';
import { expectState, findServer, findUnlockedServer } from './model.ts';

const ATTACHABLE = ['active', 'paused', 'stopped', 'resized'] as const;
const WHILE_SHELVED = 20;
const MULTIATTACH = 60;

function expectAttachable(server: Server, action: string, version: number): void {
  expectState(server, action, version >= WHILE_SHELVED ? [...ATTACHABLE, 'shelved_offloaded'] : ATTACHABLE);
}

export function checkAttachable(volume: Volume, version: number): void {
  expectStatus('volume', volume, 'available', ...(volume.multiattach ? ['in-use', 'reserved'] : []));
  if (volume.multiattach && version < MULTIATTACH)
    refuse(400, `Volume ${volume.id} can be attached many times, which needs microversion 2.60.`);
}

function deviceFor(world: World, { server_id, device: wanted, root }: Reservation): string {
  const taken = world.attachments.where('server_id', server_id).map(({ device }) => device);
  if (wanted) return taken.includes(wanted) ? refuse(409, `The device ${wanted} is in use.`) : wanted;
  if (root) return '/dev/sda';
  const devices = [...'bcdefghijklmnopqrstuvwxyz'].map((letter) => `/dev/sd${letter}`);
  return devices.find((device) => !taken.includes(device)) ?? refuse(403, 'The server has no free device.');
}

type Reservation = Omit<Attachment, 'id' | 'attached_at' | 'device'> & { readonly device?: string | null };

export function reserve(world: World, request: Reservation): Attachment {
  const attachment = world.attachments.put({
    ...request,
    id: world.random.uuid(),
    device: deviceFor(world, request),
    attached_at: null,
  });
  changeVolume(world, request.volume_id, { status: restingStatus(world, request.volume_id) });
  return attachment;
}

export function connect(world: World, id: string): void {
  if (!world.attachments.get(id)) return;
  const { volume_id } = world.attachments.patch(id, { attached_at: preciseTime(world) });
  changeVolume(world, volume_id, { status: 'in-use' });
}

/** The volume stays reserved for the server, and Cinder no longer shows the attachment. */
export function disconnect(world: World, id: string): void {
  const { volume_id } = world.attachments.patch(id, { attached_at: null });
  changeVolume(world, volume_id, { status: restingStatus(world, volume_id) });
}

function release(world: World, id: string): void {
  const attachment = world.attachments.get(id);
  if (!attachment) return;
  world.attachments.delete(id);
  // An operation that Cinder is running, such as an extension, keeps its own status.
  if (['in-use', 'reserved', 'detaching'].includes(world.volumes.at(attachment.volume_id).status))
    changeVolume(world, attachment.volume_id, { status: restingStatus(world, attachment.volume_id) });
}

/** Releases the volume, and deletes it if it is marked `delete_on_termination` and nothing else needs it. */
export function terminate(world: World, { id, volume_id, delete_on_termination }: Attachment): void {
  release(world, id);
  const isFree =
    world.volumes.at(volume_id).status === 'available' && !world.snapshots.first('volume_id', volume_id);
  if (!delete_on_termination || !isFree) return;
  changeVolume(world, volume_id, { status: 'deleting' });
  finishDeleting(world, volume_id);
}

const finishAttaching = later('volume.attach', 150, connect);
const finishDetaching = later('volume.detach', 150, release);

function show(
  { volume_id, server_id, device, tag, delete_on_termination }: Attachment,
  version: number,
): object {
  return {
    id: volume_id,
    volumeId: volume_id,
    serverId: server_id,
    device,
    ...(version >= 70 && { tag }),
    ...(version >= 79 && { delete_on_termination }),
  };
}

const toAttach = shape(
  {
    volumeId: uuid,
    device: nullable(matching(/^\/dev\/x?[a-z]?d?[a-z]+\d*$/, 'a device such as /dev/vdb')),
    tag: text,
    delete_on_termination: flag,
  },
  'volumeId',
);

function attach(world: World, { id, body, version }: Call): Reply {
  const given = unwrap(body, 'volumeAttachment', toAttach);
  refuseNewer(given, version, { tag: 49, delete_on_termination: 79 });
  const { volumeId, tag = null, delete_on_termination = false } = given;
  // As in the lab, the device is always named `/dev/sd*`, whatever prefix was asked for.
  const device = given.device?.replace(/^\/dev\/(x?v|s|h)?d?/, '/dev/sd');
  const server = findUnlockedServer(world, id);
  expectAttachable(server, 'attach_volume', version);
  checkAttachable(findVolume(world, volumeId), version);
  if (world.attachments.where('volume_id', volumeId).some(({ server_id }) => server_id === id))
    refuse(400, `Invalid volume: ${volumeId} is already attached to instance ${id}.`);

  const attachment = reserve(world, {
    server_id: id,
    volume_id: volumeId,
    device,
    tag,
    delete_on_termination,
    root: false,
  });
  // A shelved server has no host to wait for.
  if (server.vm_state === 'shelved_offloaded') connect(world, attachment.id);
  else finishAttaching(world, attachment.id);
  return ok({ volumeAttachment: show(attachment, version) });
}

function findAttachment(world: World, { id, subId }: Call): Attachment {
  const attachments = world.attachments.where('server_id', findServer(world, id).id);
  return (
    attachments.find(({ volume_id }) => volume_id === subId) ??
    refuse(404, `Instance ${id} does not have volume ${subId}.`)
  );
}

function detach(world: World, call: Call): Reply {
  const attachment = findAttachment(world, call);
  const { id, root, volume_id, server_id } = attachment;
  if (root) refuse(400, 'The root volume cannot be detached.');
  const server = findUnlockedServer(world, server_id);
  expectAttachable(server, 'detach_volume', call.version);
  if (server.vm_state === 'shelved_offloaded') {
    // A shelved server has no host, so Nova releases the volume as it does for a deleted server.
    terminate(world, attachment);
    return accepted();
  }
  expectStatus('volume', world.volumes.at(volume_id), 'in-use');
  changeVolume(world, volume_id, { status: 'detaching' });
  finishDetaching(world, id);
  return accepted();
}

export const attachmentRoutes: Routes = {
  'GET servers/*/os-volume_attachments': (world, { id, version }) => {
    const attachments = world.attachments.where('server_id', findServer(world, id).id);
    return ok({ volumeAttachments: attachments.map((attachment) => show(attachment, version)) });
  },
  'GET servers/*/os-volume_attachments/*': (world, call) =>
    ok({ volumeAttachment: show(findAttachment(world, call), call.version) }),
  'POST servers/*/os-volume_attachments': attach,
  'DELETE servers/*/os-volume_attachments/*': detach,
};
