import { addVolume } from '../cinder/volumes.ts';
import { flag, integer, nullable, oneOf, shape, text } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import type { World } from '../core/world.ts';
import { checkAttachable, reserve } from './attachments.ts';

export const blockDevice = shape({
  source_type: oneOf('volume', 'image', 'snapshot', 'blank'),
  destination_type: oneOf('local', 'volume'),
  uuid: text,
  boot_index: nullable(integer(-(2 ** 31))),
  volume_size: integer(1),
  volume_type: nullable(text),
  delete_on_termination: flag,
  device_name: text,
  device_type: text,
  disk_bus: text,
  guest_format: text,
  tag: text,
});
export type BlockDevice = ReturnType<typeof blockDevice>;

function badMapping(reason: string): never {
  return refuse(400, `The block device mapping is not valid: ${reason}.`);
}

function checkDevice(world: World, device: BlockDevice, version: number): void {
  const { source_type, uuid = '', volume_size } = device;
  if (device.destination_type !== 'volume') {
    // As in the lab, no flavor has room for a swap or an ephemeral disk.
    if (source_type === 'blank' && volume_size) badMapping('the local disk is larger than the flavor allows');
  } else if (source_type === 'volume') {
    const volume = world.volumes.get(uuid) ?? badMapping(`volume ${uuid} could not be found`);
    checkAttachable(volume, version);
    if (device.boot_index === 0 && !volume.image) badMapping(`volume ${uuid} is not bootable`);
  } else if (source_type === 'snapshot') {
    if (!world.snapshots.get(uuid)) badMapping(`snapshot ${uuid} could not be found`);
  } else {
    if (source_type === 'image' && !world.images.get(uuid)) badMapping(`image ${uuid} could not be found`);
    if (!volume_size) badMapping('a new volume needs a size');
  }
}

/** A server boots from exactly one disk, and the indexes of any others follow on from it. */
export function checkDevices(
  world: World,
  devices: readonly BlockDevice[],
  hasImage: boolean,
  version: number,
): void {
  for (const device of devices) checkDevice(world, device, version);
  const indexes = devices.map(({ boot_index }) => boot_index ?? -1).filter((index) => index >= 0);
  const order = indexes.toSorted((a, b) => a - b);
  if (order.length === 0 && !hasImage) badMapping('there is nothing to boot from');
  if (
    order.some((index, place) => index !== place + (order[0] === 0 ? 0 : 1)) ||
    (!hasImage && order[0] !== 0)
  )
    badMapping('the boot sequence has a gap or a repeat');
}

function volumeFor(world: World, { source_type, uuid = '', volume_size, volume_type }: BlockDevice): string {
  if (source_type === 'volume') return uuid;
  const source =
    source_type === 'blank' ? {} : { [source_type === 'image' ? 'imageRef' : 'snapshot_id']: uuid };
  return addVolume(world, { name: '', description: '', size: volume_size, volume_type, ...source }).id;
}

/** Makes the volumes that do not exist yet, and keeps each for the server. */
export function reserveDevices(world: World, server: string, devices: readonly BlockDevice[]): void {
  for (const device of devices.filter(({ destination_type }) => destination_type === 'volume'))
    reserve(world, {
      server_id: server,
      volume_id: volumeFor(world, device),
      device: device.device_name,
      root: device.boot_index === 0,
      tag: device.tag ?? null,
      delete_on_termination: device.delete_on_termination ?? false,
    });
}
