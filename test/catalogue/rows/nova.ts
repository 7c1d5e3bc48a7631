import { expect } from 'vitest';
import { echoed, fetched, type Probe, reborn, ref, resource, type Stack, unique } from '../table.ts';

const KEYS = [
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f one',
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIB8eHRwbGhkYFxYVFBMSERAPDg0MCwoJCAcGBQQDAgEA two',
];
const SERVER = { image: 'cirros', flavor: 'm1.nano', networks: [{ network: 'heat-net' }] };

/** The port that a floating IP leads to. */
export const portBehind = (name: string) => async (probe: Probe) => {
  const id = (await fetched('network', `floatingips/:${name}`, 'floatingip')(probe))?.port_id;
  return id ? fetched('network', `ports/${id}`, 'port')(probe) : undefined;
};

const computing: Stack = {
  title: 'Nova and Cinder',
  fixtures: { other: resource('OS::Nova::Server', SERVER), address: resource('OS::Nova::FloatingIP') },
  rows: {
    server: echoed(
      'OS::Nova::Server',
      fetched('compute', 'servers/:id', 'server'),
      SERVER,
      { name: 'one' },
      { name: 'two', metadata: { a: 'b' } },
    ),
    key: reborn(
      'OS::Nova::KeyPair',
      fetched('compute', 'os-keypairs/:id', 'keypair'),
      {},
      { name: unique('one'), public_key: KEYS[0] },
      { name: unique('two'), public_key: KEYS[1] },
    ),
    group: reborn(
      'OS::Nova::ServerGroup',
      fetched('compute', 'os-server-groups/:id', 'server_group'),
      {},
      { policies: ['affinity'] },
      { policies: ['anti-affinity'] },
    ),
    floating: {
      type: 'OS::Nova::FloatingIP',
      read: fetched('network', 'floatingips/:id', 'floatingip'),
      steps: [
        { shows: { port_id: null }, attributes: { ip: expect.stringMatching(/^\d+\./) } },
        { set: { pool: 'public' }, shows: { port_id: null }, replaced: true },
      ],
    },
    association: {
      type: 'OS::Nova::FloatingIPAssociation',
      base: { floating_ip: ref('address') },
      read: portBehind('address'),
      steps: [
        { set: { server_id: ref('server') }, shows: { device_id: ref('server') } },
        { set: { server_id: ref('other') }, shows: { device_id: ref('other') } },
      ],
    },
    volume: echoed(
      'OS::Cinder::Volume',
      fetched('volume', 'volumes/:id', 'volume'),
      { size: 1 },
      { name: 'one' },
      { name: 'two' },
    ),
    attachment: {
      type: 'OS::Cinder::VolumeAttachment',
      base: { volume_id: ref('volume') },
      read: async (probe) => (await fetched('volume', 'volumes/:volume', 'volume')(probe))?.attachments,
      steps: [
        { set: { instance_uuid: ref('server') }, shows: [{ server_id: ref('server') }] },
        { set: { instance_uuid: ref('other') }, shows: [{ server_id: ref('other') }] },
      ],
    },
  },
};

async function readFlavor(probe: Probe) {
  const flavor = await fetched('compute', 'flavors/:id', 'flavor')(probe);
  return (
    flavor && {
      ...flavor,
      access: await fetched('compute', 'flavors/:id/os-flavor-access', 'flavor_access')(probe),
    }
  );
}

const operating: Stack = {
  title: 'Nova and Cinder for operators',
  admin: true,
  fixtures: {
    project: resource('OS::Keystone::Project'),
    other_type: resource('OS::Cinder::VolumeType', { name: unique('other') }),
  },
  rows: {
    flavor: {
      type: 'OS::Nova::Flavor',
      base: { ram: 64, vcpus: 1, is_public: false },
      read: readFlavor,
      steps: [
        {
          set: { extra_specs: { a: 1 } },
          shows: { ram: 64, access: [{}] },
          attributes: { extra_specs: { a: '1' }, is_public: false },
        },
        {
          set: { extra_specs: { b: 'c' }, tenants: [ref('project')] },
          shows: { access: [{ tenant_id: ref('project') }] },
          attributes: { extra_specs: expect.not.objectContaining({ a: '1' }) },
        },
        { set: { vcpus: 2 }, shows: { vcpus: 2 }, replaced: true },
      ],
    },
    aggregate: {
      type: 'OS::Nova::HostAggregate',
      base: { name: unique('rack') },
      read: fetched('compute', 'os-aggregates/:id', 'aggregate'),
      steps: [
        {
          set: { availability_zone: 'east', metadata: { ssd: 'yes' } },
          shows: { availability_zone: 'east', metadata: { ssd: 'yes' } },
        },
        {
          set: { availability_zone: 'west' },
          shows: { availability_zone: 'west', metadata: expect.not.objectContaining({ ssd: 'yes' }) },
        },
        { set: { hosts: ['lab'] }, shows: { hosts: ['lab'], availability_zone: null }, replaced: true },
      ],
    },
    type: echoed(
      'OS::Cinder::VolumeType',
      fetched('volume', 'types/:id', 'volume_type'),
      {},
      { name: unique('one') },
      { name: unique('two') },
    ),
    encryption: echoed(
      'OS::Cinder::EncryptedVolumeType',
      fetched('volume', 'types/:id/encryption'),
      { volume_type: ref('type'), provider: 'luks' },
      { key_size: 256 },
      { key_size: 512 },
    ),
    specs: {
      type: 'OS::Cinder::QoSSpecs',
      read: fetched('volume', 'qos-specs/:id', 'qos_specs'),
      steps: [
        {
          set: { specs: { read_iops_sec: 100, consumer: 'both' } },
          shows: { consumer: 'both', specs: { read_iops_sec: '100' } },
        },
        {
          set: { specs: { write_iops_sec: 50 } },
          shows: { consumer: 'back-end', specs: expect.not.objectContaining({ read_iops_sec: '100' }) },
        },
      ],
    },
    association: {
      type: 'OS::Cinder::QoSAssociation',
      base: { qos_specs: ref('specs') },
      read: fetched('volume', 'qos-specs/:specs/associations', 'qos_associations'),
      steps: [
        { set: { volume_types: [ref('type')] }, shows: [{ id: ref('type') }] },
        { set: { volume_types: [ref('other_type')] }, shows: [{ id: ref('other_type') }] },
      ],
    },
  },
};

export const stacks = [computing, operating];
