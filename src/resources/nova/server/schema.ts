import { collectingFields } from '../../guest/deployed-server.ts';
import { oneOf, type Props, p } from '../../kit/index.ts';
import { deviceFields, legacyDeviceFields } from './block-devices.ts';
import { REBUILDS, RESIZES } from './effects.ts';
import { nicFields } from './nic.ts';

export const properties = {
  name: p.string({ onChange: 'update', doc: 'Generated if absent.' }),
  image: p.ref('glance.image', {
    onChange: 'update',
    doc: 'The image to boot, unless the server boots from a block device.',
    whenChanged: REBUILDS,
    changeExceptions:
      'The server is replaced instead if it boots from a volume, or image_update_policy is REPLACE.',
  }),
  block_device_mapping: p.listOf(p.record(legacyDeviceFields), {
    doc: 'Volumes that the server starts with. `block_device_mapping_v2` can say more.',
  }),
  block_device_mapping_v2: p.listOf(p.record(deviceFields), {
    doc: 'Volumes and local disks that the server starts with.',
  }),
  flavor: p.ref('nova.flavor', {
    required: true,
    onChange: 'update',
    doc: 'The size of the server.',
    whenChanged: RESIZES,
    changeExceptions: 'The server is replaced instead if flavor_update_policy is REPLACE.',
  }),
  flavor_update_policy: p.string({
    default: 'RESIZE',
    onChange: 'update',
    constraints: [oneOf('RESIZE', 'REPLACE')],
    doc: 'What a change of `flavor` does to the server.',
  }),
  image_update_policy: p.string({
    default: 'REBUILD',
    onChange: 'update',
    constraints: [oneOf('REBUILD', 'REPLACE', 'REBUILD_PRESERVE_EPHEMERAL')],
    doc: 'What a change of `image` does. A rebuild keeps the id and the addresses, and rewrites the disk.',
  }),
  key_name: p.ref('nova.keypair', { doc: 'The key pair whose owner can log in.' }),
  admin_user: p.string({
    support: 'hidden',
    doc: "Once named the guest's default user. It has no effect, as in Heat.",
  }),
  availability_zone: p.string({ doc: 'Where to place the server.' }),
  security_groups: p.listOf(p.string({ lookup: 'neutron.security_group' }), {
    default: [],
    unordered: true,
    doc: 'The groups of the ports that are made for the server. A `port` brings its own.',
  }),
  networks: p.listOf(p.record(nicFields), {
    onChange: 'update',
    history: 'An interface that stays keeps its place in the guest, and new ones come after it.',
    doc: "The server's interfaces. Without any, it joins the project's only network, if there is one.",
    changeExceptions: 'An interface that changes can get a new port, and with it a new address.',
  }),
  scheduler_hints: p.map({ doc: "Hints for Nova's scheduler, such as the server `group` to join." }),
  metadata: p.dict({
    default: {},
    onChange: 'update',
    doc: 'Keys and values that the guest can read. A value that is not a string goes as JSON.',
  }),
  user_data_format: p.string({
    default: 'HEAT_CFNTOOLS',
    constraints: [oneOf('HEAT_CFNTOOLS', 'RAW', 'SOFTWARE_CONFIG')],
    doc:
      'How `user_data` reaches the guest. HEAT_CFNTOOLS runs it as a script, beside the files that ' +
      'heat-cfntools reads. RAW and SOFTWARE_CONFIG leave it to cloud-init, as a cloud-config needs.',
  }),
  software_config_transport: collectingFields.software_config_transport,
  user_data_update_policy: p.string({
    default: 'REPLACE',
    onChange: 'update',
    constraints: [oneOf('REPLACE', 'IGNORE', 'REBUILD')],
    history: 'The server does not catch up on user data that changed while the policy was IGNORE.',
    doc: 'What a change of `user_data` does to the server.',
  }),
  user_data: p.string({
    default: '',
    onChange: 'update',
    doc: 'What the guest runs on its first boot, or the id of a software config that holds it.',
    whenChanged: { effect: 'replace', note: 'user_data_update_policy is REPLACE' },
    changeExceptions:
      'If that is IGNORE, the server keeps its old user data. If it is REBUILD, its root disk is erased.',
  }),
  reservation_id: p.string({
    undeployable: 'Nova chooses the reservation id itself.',
    doc: 'The reservation that the server belongs to.',
  }),
  config_drive: p.boolean({ doc: 'Give the guest its metadata on a disk too.' }),
  diskConfig: p.string({
    constraints: [oneOf('AUTO', 'MANUAL')],
    doc: 'Whether Nova grows the root partition to fill the disk.',
  }),
  personality: p.dict({
    default: {},
    support: 'deprecated',
    doc: 'Files to inject, as contents by path. Many clouds turn injection off, so prefer `user_data`.',
  }),
  admin_pass: p.string({
    onChange: 'update',
    secret: true,
    history: 'Taking the password away leaves the last one in place.',
    doc: "The password of the guest's administrator.",
  }),
  tags: p.listOf(p.string(), { onChange: 'update', unordered: true, doc: 'Labels to find the server by.' }),
  deployment_swift_data: collectingFields.deployment_swift_data,
};

export type ServerProps = Props<typeof properties>;
