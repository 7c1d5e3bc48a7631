import { type Props, p, type Report } from '../kit/index.ts';

export const blockDeviceMappings = p.listOf(
  p.record({
    DeviceName: p.string({ required: true }),
    Ebs: p.record({
      DeleteOnTermination: p.boolean({ default: true }),
      Iops: p.number({ unimplemented: true }),
      SnapshotId: p.ref('cinder.snapshot'),
      VolumeSize: p.string({ doc: 'In GiB.' }),
      VolumeType: p.string({ unimplemented: true }),
    }),
    NoDevice: p.map({ unimplemented: true }),
    VirtualName: p.string({ unimplemented: true }),
  }),
  { doc: 'Volumes to make from snapshots as the instance starts.' },
);

export function checkBlockDevices(
  devices: Props<{ devices: typeof blockDeviceMappings }>['devices'],
  report: Report,
): void {
  for (const [index, { Ebs }] of (devices ?? []).entries()) {
    if (!Ebs?.SnapshotId) {
      report(['BlockDeviceMappings', index], 'A block device needs "Ebs" with a "SnapshotId".');
    }
  }
}
