import { custom, describeResource, p, type ResourceType, range } from '../kit/index.ts';
import { checkQuota } from './checks.ts';
import { quotaLimit } from './common.ts';

const flavor = describeResource({
  type: 'OS::Nova::Flavor',
  doc: 'A size of server.',
  properties: {
    tenants: p.listOf(p.ref('keystone.project'), { default: [], onChange: 'update' }),
    flavorid: p.string(),
    name: p.string(),
    ram: p.integer({ required: true }),
    vcpus: p.integer({ required: true }),
    disk: p.integer({ default: 0 }),
    swap: p.integer({ default: 0 }),
    ephemeral: p.integer({ default: 0 }),
    rxtx_factor: p.number({ default: 1 }),
    extra_specs: p.map({ onChange: 'update' }),
    is_public: p.boolean({ default: true }),
  },
  attributes: {
    is_public: { type: 'boolean' },
    extra_specs: { type: 'map' },
  },
});

const floatingIP = describeResource({
  type: 'OS::Nova::FloatingIP',
  doc: 'A floating IP. Use OS::Neutron::FloatingIP instead.',
  support: 'hidden',
  properties: { pool: p.string() },
  attributes: {
    pool: { type: 'string' },
    ip: { type: 'string' },
  },
});

const floatingIPAssociation = describeResource({
  type: 'OS::Nova::FloatingIPAssociation',
  doc: 'Attaches a floating IP to a server. Use OS::Neutron::FloatingIPAssociation instead.',
  support: 'hidden',
  properties: {
    server_id: p.string({ required: true, onChange: 'update', constraints: [custom('nova.server')] }),
    floating_ip: p.string({ required: true, onChange: 'update' }),
  },
});

const hostAggregate = describeResource({
  type: 'OS::Nova::HostAggregate',
  doc: 'A set of compute hosts, with metadata for the scheduler.',
  properties: {
    name: p.string({ required: true, onChange: 'update' }),
    availability_zone: p.string({ onChange: 'update' }),
    hosts: p.listOf(p.string({ constraints: [custom('nova.host')] }), { onChange: 'update' }),
    metadata: p.map({ default: {}, onChange: 'update' }),
  },
});

const quota = describeResource({
  type: 'OS::Nova::Quota',
  doc: "A project's limits on servers, cores, memory and the like.",
  properties: {
    project: p.ref('keystone.project', { required: true }),
    cores: quotaLimit,
    fixed_ips: quotaLimit,
    floating_ips: quotaLimit,
    instances: quotaLimit,
    injected_files: p.integer({ onChange: 'update', constraints: [range(-1)], support: 'deprecated' }),
    injected_file_content_bytes: p.integer({
      onChange: 'update',
      constraints: [range(-1)],
      support: 'deprecated',
    }),
    injected_file_path_bytes: p.integer({
      onChange: 'update',
      constraints: [range(-1)],
      support: 'deprecated',
    }),
    key_pairs: quotaLimit,
    metadata_items: quotaLimit,
    ram: quotaLimit,
    security_groups: quotaLimit,
    security_group_rules: quotaLimit,
    server_groups: quotaLimit,
    server_group_members: quotaLimit,
  },
  check: checkQuota,
});

export const types: readonly ResourceType[] = [
  flavor,
  floatingIP,
  floatingIPAssociation,
  hostAggregate,
  quota,
];
