import { custom, describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

const container = describeResource({
  type: 'OS::Zun::Container',
  doc: 'An application container.',
  properties: {
    name: p.string({ onChange: 'update' }),
    image: p.string({ required: true }),
    command: p.string(),
    cpu: p.number({ onChange: 'update' }),
    memory: p.integer({ onChange: 'update' }),
    environment: p.map(),
    workdir: p.string(),
    labels: p.map(),
    image_pull_policy: p.string({ constraints: [oneOf('ifnotpresent', 'always', 'never')] }),
    restart_policy: p.string(),
    interactive: p.boolean(),
    tty: p.boolean(),
    image_driver: p.string({ constraints: [oneOf('docker', 'glance')] }),
    hints: p.map(),
    hostname: p.string(),
    security_groups: p.list({ default: [] }),
    mounts: p.listOf(
      p.record({
        volume_id: p.string({ constraints: [custom('cinder.volume')] }),
        volume_size: p.integer(),
        mount_path: p.string({ required: true }),
      }),
    ),
    networks: p.listOf(
      p.record({
        network: p.ref('neutron.network'),
        fixed_ip: p.string({ constraints: [custom('ip_addr')] }),
        port: p.ref('neutron.port'),
      }),
      { onChange: 'update' },
    ),
  },
  attributes: {
    name: { type: 'string' },
    addresses: { type: 'map' },
  },
});

export const types: readonly ResourceType[] = [container];
