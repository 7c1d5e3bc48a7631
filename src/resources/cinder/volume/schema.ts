import { type Props, p, type Report, range } from '../../kit/index.ts';

export const properties = {
  availability_zone: p.string({ doc: 'Where to place the volume.' }),
  size: p.integer({
    onChange: 'update',
    constraints: [range(1)],
    history: 'A volume never shrinks, not even in a rollback.',
    doc: 'The capacity in GiB. A copy of a snapshot, volume or backup has the size of its source by default.',
    changeExceptions: 'A smaller size is refused.',
  }),
  snapshot_id: p.ref('cinder.snapshot', { doc: 'A snapshot to copy.' }),
  backup_id: p.ref('cinder.backup', {
    onChange: 'update',
    history: 'Taking the backup away leaves its data on the volume.',
    doc: 'A backup to restore. It takes the place of any other source.',
    whenChanged: { effect: 'update', note: "overwrites the volume's data with the backup", erases: 'data' },
  }),
  name: p.string({ onChange: 'update', doc: 'Generated if absent.' }),
  description: p.string({ onChange: 'update', doc: 'What the volume is for.' }),
  volume_type: p.ref('cinder.vtype', {
    onChange: 'update',
    doc: 'The kind of storage. A change that would move the data to another back end fails.',
  }),
  metadata: p.dict({
    default: {},
    onChange: 'update',
    doc: 'Keys and values to keep with the volume. A value that is not a string goes as JSON.',
  }),
  imageRef: p.string({ support: 'hidden', renamedTo: 'image', lookup: 'glance.image' }),
  image: p.ref('glance.image', { doc: 'An image to copy, which makes the volume bootable.' }),
  source_volid: p.ref('cinder.volume', { doc: 'A volume to copy.' }),
  scheduler_hints: p.map({ doc: "Hints for Cinder's scheduler." }),
  read_only: p.boolean({
    onChange: 'update',
    history: 'Once it has been set, Cinder shows a "readonly" key in the metadata for good.',
    doc: 'Whether servers are kept from writing to it.',
    changeExceptions: 'An attached volume is detached for a moment.',
  }),
  multiattach: p.boolean({
    default: false,
    support: 'hidden',
    undeployable: 'Cinder takes this from the volume type. Name a "volume_type" that allows it.',
    doc: 'Whether several servers can attach it at once.',
  }),
};

export type VolumeProps = Props<typeof properties>;

export function check(props: VolumeProps, report: Report, _given: unknown, warn: Report): void {
  const { size, backup_id, snapshot_id, source_volid, image } = props;
  const sources = [snapshot_id, source_volid, image].filter(Boolean).length;
  if (backup_id) {
    if (sources > 0)
      warn(['backup_id'], 'The volume gets the data of the backup, so its other source has no effect.');
  } else if (sources > 1) {
    report([], 'A volume can have only one of "snapshot_id", "source_volid" and "image".');
  } else if (size === undefined && !snapshot_id && !source_volid) {
    report([], 'A volume needs a "size", unless it has a "snapshot_id", "source_volid" or "backup_id".');
  }
}
