import { custom, describeResource, length, p, pattern, type ResourceType, range } from '../kit/index.ts';

const cluster = describeResource({
  type: 'OS::Trove::Cluster',
  doc: 'A cluster of database servers.',
  properties: {
    name: p.string({ constraints: [length(undefined, 255)] }),
    datastore_type: p.string({ required: true, constraints: [length(undefined, 255)] }),
    datastore_version: p.string({ required: true, constraints: [length(undefined, 255)] }),
    instances: p.listOf(
      p.record({
        flavor: p.ref('trove.flavor', { required: true }),
        volume_size: p.integer({ required: true, constraints: [range(1, 150)] }),
        networks: p.listOf(
          p.record({
            network: p.ref('neutron.network'),
            port: p.ref('neutron.port'),
            fixed_ip: p.string({ constraints: [custom('ip_addr')] }),
          }),
          { default: [] },
        ),
        availability_zone: p.string(),
      }),
      { required: true },
    ),
  },
  attributes: {
    instances: { type: 'list' },
    ip: { type: 'list' },
  },
});

const instance = describeResource({
  type: 'OS::Trove::Instance',
  doc: 'A database server, with its databases and users.',
  properties: {
    name: p.string({ onChange: 'update', constraints: [length(undefined, 255)] }),
    flavor: p.ref('trove.flavor', { required: true, onChange: 'update' }),
    datastore_type: p.string({ constraints: [length(undefined, 255)] }),
    datastore_version: p.string({ constraints: [length(undefined, 255)] }),
    size: p.integer({ required: true, onChange: 'update', constraints: [range(1, 150)] }),
    networks: p.listOf(
      p.record({
        network: p.string({ constraints: [custom('neutron.network')] }),
        port: p.string({ constraints: [custom('neutron.port')] }),
        fixed_ip: p.string({ constraints: [custom('ip_addr')] }),
      }),
      { default: [] },
    ),
    databases: p.listOf(
      p.record({
        character_set: p.string({ default: 'utf8' }),
        collate: p.string({ default: 'utf8_general_ci' }),
        name: p.string({
          required: true,
          constraints: [
            length(undefined, 64),
            pattern('[a-zA-Z0-9_\\-]+[a-zA-Z0-9_@?#\\s\\-]*[a-zA-Z0-9_\\-]+'),
          ],
        }),
      }),
      { default: [], onChange: 'update' },
    ),
    users: p.listOf(
      p.record({
        name: p.string({
          required: true,
          onChange: 'update',
          constraints: [length(undefined, 16), pattern('[a-zA-Z0-9_]+[a-zA-Z0-9_@?#\\s]*[a-zA-Z0-9_]+')],
        }),
        password: p.string({
          required: true,
          onChange: 'update',
          constraints: [pattern('[a-zA-Z0-9_]+[a-zA-Z0-9_@?#\\s]*[a-zA-Z0-9_]+')],
          secret: true,
        }),
        host: p.string({ default: '%', onChange: 'update' }),
        databases: p.listOf(p.string(), { required: true, onChange: 'update', constraints: [length(1)] }),
      }),
      { default: [], onChange: 'update' },
    ),
    availability_zone: p.string(),
    restore_point: p.string(),
    replica_of: p.string(),
    replica_count: p.integer(),
  },
  attributes: {
    hostname: { type: 'string' },
    href: { type: 'string' },
  },
});

export const types: readonly ResourceType[] = [cluster, instance];
