import { isSet, oneOf, type Props, p, pattern, type Report, range } from '../kit/index.ts';

const UUID = '^([0-9a-fA-F]){8}-([0-9a-fA-F]){4}-([0-9a-fA-F]){4}-([0-9a-fA-F]){4}-([0-9a-fA-F]){12}$';

export const imageFields = {
  name: p.string(),
  id: p.string({ doc: 'Generated if absent. Glance never takes an id a second time.' }),
  min_disk: p.integer({
    default: 0,
    constraints: [range(0)],
    doc: 'The smallest disk that it boots on, in GiB.',
  }),
  min_ram: p.integer({
    default: 0,
    constraints: [range(0)],
    doc: 'The least memory that it boots with, in MiB.',
  }),
  location: p.string({ required: true, doc: 'The URL that Glance downloads it from.' }),
  tags: p.list({ onChange: 'update', unordered: true, doc: 'Labels to search by.' }),
  extra_properties: p.map({
    default: {},
    onChange: 'update',
    doc: 'Any other properties, such as hw_disk_bus.',
  }),
  architecture: p.string({ onChange: 'update' }),
  kernel_id: p.string({
    onChange: 'update',
    constraints: [pattern(UUID)],
    doc: 'The kernel of an Amazon-style image.',
  }),
  os_distro: p.string({ onChange: 'update' }),
  owner: p.string({ onChange: 'update', doc: 'The project that owns it. For administrators.' }),
  ramdisk_id: p.string({
    onChange: 'update',
    constraints: [pattern(UUID)],
    doc: 'The ramdisk of an Amazon-style image.',
  }),
};

export const webImageProperties = {
  protected: p.boolean({ default: false, onChange: 'update', doc: 'Whether Glance refuses to delete it.' }),
  disk_format: p.string({
    required: true,
    constraints: [oneOf('ami', 'ari', 'aki', 'vhd', 'vhdx', 'vmdk', 'raw', 'qcow2', 'vdi', 'iso', 'ploop')],
  }),
  container_format: p.string({
    required: true,
    constraints: [oneOf('ami', 'ari', 'aki', 'bare', 'ovf', 'ova', 'docker')],
  }),
  os_version: p.string({ onChange: 'update' }),
  visibility: p.string({
    default: 'private',
    onChange: 'update',
    constraints: [oneOf('public', 'private', 'community', 'shared')],
  }),
  active: p.boolean({ default: true, onChange: 'update', doc: 'Whether it can be downloaded and booted.' }),
  members: p.listOf(p.string(), {
    onChange: 'update',
    unordered: true,
    doc: 'The ids of the projects to share it with.',
  }),
  ...imageFields,
};

export type WebImageProps = Props<typeof webImageProperties>;

export function checkFormats(props: { disk_format: string; container_format: string }, report: Report): void {
  const { disk_format: disk, container_format: container } = props;
  if (['ami', 'ari', 'aki'].includes(container) && isSet(disk) && disk !== container) {
    report(['disk_format'], 'With an Amazon "container_format", "disk_format" must be the same.');
  }
}
