import { addVolume } from '../cinder/volumes.ts';
import { flag, integer, nullable, oneOf, refuseNewer, shape, text } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import type { World } from '../core/world.ts';
import type { Flavor } from '../rows/nova.ts';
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
  refuseNewer(device, version, { volume_type: 67 });
  if (device.destination_type !== 'volume') return;
  if (source_type === 'volume') {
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

/** Validates block devices. If any is listed, the boot device must be too, even if it is the server's image. */
export function checkDevices(
  world: World,
  devices: readonly BlockDevice[],
  image: string,
  version: number,
): void {
  if (devices.length === 0) {
    if (!image) refuse(400, 'A server needs an imageRef or a block device to boot from.');
    return;
  }
  for (const device of devices) {
    checkDevice(world, device, version);
    const isLocalImage = device.source_type === 'image' && device.destination_type !== 'volume';
    if (isLocalImage && (device.uuid !== image || device.boot_index !== 0))
      badMapping("the only image that can be a local disk is the server's own, to boot from");
  }
  const order = devices.map(({ boot_index }) => boot_index ?? -1).filter((index) => index >= 0);
  if (order.length === 0 || order.sort((a, b) => a - b).some((index, place) => index !== place))
    badMapping('the boot sequence must start at 0, with no gap or repeat');
}

export function checkLocalDisks(
  devices: readonly BlockDevice[],
  { name, swap = 0, ephemeral = 0 }: Flavor,
): void {
  const local = devices.filter(
    (device) => device.source_type === 'blank' && device.destination_type !== 'volume',
  );
  const total = (isSwap: boolean): number =>
    local
      .filter(({ guest_format }) => (guest_format === 'swap') === isSwap)
      .reduce((sum, { volume_size = 0 }) => sum + volume_size, 0);
  if (total(true) > swap) badMapping(`flavor ${name} allows ${swap} MiB of swap`);
  if (total(false) > ephemeral) badMapping(`flavor ${name} allows ${ephemeral} GiB of ephemeral disks`);
}

function volumeFor(world: World, { source_type, uuid = '', volume_size, volume_type }: BlockDevice): string {
  if (source_type === 'volume') return uuid;
  const source =
    source_type === 'blank' ? {} : { [source_type === 'image' ? 'imageRef' : 'snapshot_id']: uuid };
  return addVolume(world, { name: '', description: '', size: volume_size, volume_type, ...source }).id;
}

/** Creates the volumes that do not exist yet, and reserves each for the server. */
export function reserveDevices(world: World, server: string, devices: readonly BlockDevice[]): void {
  for (const device of devices.filter(({ destination_type }) => destination_type === 'volume'))
    reserve(world, {
      server_id: server,
      volume_id: volumeFor(world, device),
      device: device.device_name?.replace(/^(\/dev\/)?/, '/dev/'),
      root: device.boot_index === 0,
      tag: device.tag ?? null,
      delete_on_termination: device.delete_on_termination ?? false,
    });
}
