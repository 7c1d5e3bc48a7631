import { describeResource, oneOf, p, pattern, type Report, type ResourceType, range } from '../kit/index.ts';
import { isSet } from './checks.ts';

const imageFields = {
  name: p.string(),
  id: p.string(),
  min_disk: p.integer({ default: 0, constraints: [range(0)] }),
  min_ram: p.integer({ default: 0, constraints: [range(0)] }),
  location: p.string({ required: true }),
  tags: p.list({ onChange: 'update' }),
  extra_properties: p.map({ default: {}, onChange: 'update' }),
  architecture: p.string({ onChange: 'update' }),
  kernel_id: p.string({
    onChange: 'update',
    constraints: [
      pattern('^([0-9a-fA-F]){8}-([0-9a-fA-F]){4}-([0-9a-fA-F]){4}-([0-9a-fA-F]){4}-([0-9a-fA-F]){12}$'),
    ],
  }),
  os_distro: p.string({ onChange: 'update' }),
  owner: p.string({ onChange: 'update' }),
  ramdisk_id: p.string({
    onChange: 'update',
    constraints: [
      pattern('^([0-9a-fA-F]){8}-([0-9a-fA-F]){4}-([0-9a-fA-F]){4}-([0-9a-fA-F]){4}-([0-9a-fA-F]){12}$'),
    ],
  }),
};

const image = describeResource({
  type: 'OS::Glance::Image',
  doc: 'An image at a given location. Use OS::Glance::WebImage instead.',
  support: 'deprecated',
  properties: {
    is_public: p.boolean({ default: false }),
    protected: p.boolean({ default: false }),
    disk_format: p.string({
      required: true,
      constraints: [oneOf('ami', 'ari', 'aki', 'vhd', 'vmdk', 'raw', 'qcow2', 'vdi', 'iso')],
    }),
    container_format: p.string({
      required: true,
      constraints: [oneOf('ami', 'ari', 'aki', 'bare', 'ova', 'ovf')],
    }),
    ...imageFields,
  },
  check: checkFormats,
});

const webImage = describeResource({
  type: 'OS::Glance::WebImage',
  doc: 'An image that Glance downloads from a URL.',
  properties: {
    protected: p.boolean({ default: false, onChange: 'update' }),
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
    active: p.boolean({ default: true, onChange: 'update' }),
    members: p.listOf(p.string(), { onChange: 'update' }),
    ...imageFields,
  },
  check(props, report) {
    checkFormats(props, report);
    if (props.members?.length && isSet(props.visibility) && props.visibility !== 'shared') {
      report(['members'], 'Only an image whose "visibility" is shared can have "members".');
    }
  },
});

export const types: readonly ResourceType[] = [image, webImage];

function checkFormats(props: { disk_format: string; container_format: string }, report: Report): void {
  const { disk_format: disk, container_format: container } = props;
  if (['ami', 'ari', 'aki'].includes(container) && isSet(disk) && disk !== container) {
    report(['disk_format'], 'With an Amazon "container_format", "disk_format" must be the same.');
  }
}
