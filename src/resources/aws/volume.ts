import { discard, fromHeat, restore, take } from '../cinder/volume/backups.ts';
import { volume as cinderVolume } from '../cinder/volume/index.ts';
import { volumeAttachment as cinderAttachment } from '../cinder/volume-attachment.ts';
import { defineResource, inTermsOf, keyAndValue, type Props, p, pattern, range } from '../kit/index.ts';

const properties = {
  AvailabilityZone: p.string({ required: true, onChange: 'refuse' }),
  Size: p.integer({ onChange: 'refuse', constraints: [range(1)], doc: 'In GiB.' }),
  SnapshotId: p.ref('cinder.backup', { onChange: 'refuse', doc: 'A Cinder backup to restore.' }),
  Tags: p.listOf(keyAndValue, { onChange: 'refuse', doc: "The volume's metadata." }),
};

export const volume = defineResource({
  type: 'AWS::EC2::Volume',
  doc: "A Cinder volume, described in EC2's terms.",
  properties,

  ...inTermsOf<Props<typeof properties>>(
    cinderVolume,
    ({ AvailabilityZone, Size, SnapshotId, Tags = [] }, context) => ({
      availability_zone: AvailabilityZone,
      size: Size,
      backup_id: SnapshotId,
      description: context?.physicalName(),
      metadata: new Map(Tags.map(({ Key, Value }) => [Key, Value])),
    }),
  ),
  snapshots: { take, discard, fromHeat, restore: (saved) => ({ SnapshotId: restore(saved).backup_id }) },
  undeployable: ({ Size, SnapshotId }) =>
    Size === undefined && !SnapshotId
      ? { key: 'Size', reason: 'A volume needs a "Size" or a "SnapshotId".' }
      : undefined,
});

const attachmentProperties = {
  InstanceId: p.ref('nova.server', { required: true, onChange: 'refuse' }),
  VolumeId: p.ref('cinder.volume', { required: true, onChange: 'refuse' }),
  Device: p.string({ required: true, onChange: 'refuse', constraints: [pattern('/dev/vd[b-z]')] }),
};

export const volumeAttachment = defineResource({
  type: 'AWS::EC2::VolumeAttachment',
  doc: 'Attaches a volume to an instance.',
  properties: attachmentProperties,

  ...inTermsOf<Props<typeof attachmentProperties>>(cinderAttachment, ({ InstanceId, VolumeId, Device }) => ({
    instance_uuid: InstanceId,
    volume_id: VolumeId,
    mountpoint: Device,
  })),
});
