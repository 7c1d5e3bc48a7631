import { oneOf, type Props, p, range } from '../../kit/index.ts';

const volumeId = p.ref('cinder.volume', { doc: 'An existing volume to attach.' });
const snapshotId = p.ref('cinder.snapshot', { doc: 'A snapshot to make a new volume from.' });
const volumeSize = p.integer({ doc: 'The size of a new volume, in GiB.' });
const deleteOnTermination = p.boolean({
  doc: 'Delete the volume with the server. Otherwise it outlives the stack, even if Nova made it.',
});

export const legacyDeviceFields = {
  device_name: p.string({ required: true, doc: 'Its name in the guest. The server boots from `vda`.' }),
  volume_id: volumeId,
  snapshot_id: snapshotId,
  volume_size: volumeSize,
  delete_on_termination: deleteOnTermination,
};

export const deviceFields = {
  device_name: p.string({ doc: 'Its name in the guest, such as `vdb`. Not every hypervisor honours it.' }),
  volume_id: volumeId,
  image_id: p.ref('glance.image', { support: 'hidden', renamedTo: 'image' }),
  image: p.ref('glance.image', { doc: 'An image to make a new volume from.' }),
  snapshot_id: snapshotId,
  swap_size: p.integer({ doc: 'Makes this a local swap disk of so many MiB.' }),
  ephemeral_size: p.integer({
    constraints: [range(1)],
    doc: 'Makes this a blank local disk of so many GiB.',
  }),
  ephemeral_format: p.string({
    constraints: [oneOf('ext2', 'ext3', 'ext4', 'xfs', 'ntfs')],
    doc: 'The file system of a blank local disk.',
  }),
  device_type: p.string({ constraints: [oneOf('cdrom', 'disk')], doc: 'What the guest sees it as.' }),
  disk_bus: p.string({
    constraints: [oneOf('ide', 'lame_bus', 'sata', 'scsi', 'usb', 'virtio')],
    doc: 'The bus that it is attached to.',
  }),
  boot_index: p.integer({
    doc: 'Its place in the boot order, or -1 for none. A volume without one is the boot disk.',
  }),
  volume_size: volumeSize,
  volume_type: p.ref('cinder.vtype', { doc: 'The type of a new volume.' }),
  delete_on_termination: deleteOnTermination,
};

export type Device = Partial<Props<typeof deviceFields>>;

interface Disks {
  readonly block_device_mapping: readonly Props<typeof legacyDeviceFields>[] | undefined;
  readonly block_device_mapping_v2: readonly Device[] | undefined;
}

/** The server's block devices from either property, in the form of `block_device_mapping_v2`. */
export function devicesOf({ block_device_mapping = [], block_device_mapping_v2 = [] }: Disks): Device[] {
  const legacy = block_device_mapping.map((device) => ({
    ...device,
    boot_index: /^(\/dev\/)?vda$/.test(device.device_name) ? 0 : -1,
  }));
  return [...legacy, ...block_device_mapping_v2];
}

export function isBootDevice(device: Device): boolean {
  return volumeSource(device) !== undefined && (device.boot_index ?? 0) === 0;
}

export function bootsFromVolume(disks: Disks): boolean {
  return devicesOf(disks).some(isBootDevice);
}

/** The volumes that exist before the server does. */
export function existingVolumes(disks: Disks): string[] {
  return devicesOf(disks).flatMap(({ volume_id }) => volume_id ?? []);
}

/** Nova's `block_device_mapping_v2`. If it lists any device, it must list the boot disk, even a plain image. */
export function devicesRequest(disks: Disks, image: string | undefined): Record<string, unknown>[] {
  const devices = devicesOf(disks).map(deviceRequest);
  if (devices.length === 0 || bootsFromVolume(disks)) return devices;
  const root = { source_type: 'image', destination_type: 'local', uuid: image, boot_index: 0 };
  return [{ ...root, delete_on_termination: true }, ...devices];
}

function deviceRequest(device: Device): Record<string, unknown> {
  const source = volumeSource(device);
  const isLocal = source === undefined;
  return {
    ...(source ?? { source_type: 'blank' }),
    destination_type: isLocal ? 'local' : 'volume',
    boot_index: device.boot_index ?? (isLocal ? -1 : 0),
    delete_on_termination: device.delete_on_termination ?? isLocal,
    volume_size: device.volume_size || device.swap_size || device.ephemeral_size,
    volume_type: device.volume_type || undefined,
    guest_format: device.swap_size ? 'swap' : device.ephemeral_format,
    device_name: device.device_name || undefined,
    device_type: device.device_type,
    disk_bus: device.disk_bus,
  };
}

function volumeSource(device: Device): { source_type: string; uuid: string } | undefined {
  if (device.volume_id) return { source_type: 'volume', uuid: device.volume_id };
  if (device.snapshot_id) return { source_type: 'snapshot', uuid: device.snapshot_id };
  return device.image ? { source_type: 'image', uuid: device.image } : undefined;
}
