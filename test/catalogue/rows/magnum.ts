import { fetched, networkOf, ref, resource, type Stack } from '../table.ts';

const TEMPLATE = {
  image: 'kubernetes',
  coe: 'kubernetes',
  external_network: 'public',
  flavor: 'm1.nano',
  docker_volume_size: 3,
};
const template = fetched('containerInfra', 'clustertemplates/:id');

export const stacks: Stack[] = [
  {
    title: 'Magnum',
    fixtures: {
      ...networkOf('10.62.0'),
      settings: resource('OS::Magnum::ClusterTemplate', {
        ...TEMPLATE,
        fixed_network: ref('net'),
        fixed_subnet: ref('subnet'),
      }),
    },
    rows: {
      template: {
        type: 'OS::Magnum::ClusterTemplate',
        base: TEMPLATE,
        read: template,
        steps: [
          {
            set: { labels: { replicas: 2, auto: true } },
            shows: { labels: { replicas: '2', auto: 'True' } },
          },
          { set: { docker_volume_size: 5 }, shows: { docker_volume_size: 5 }, replaced: true },
        ],
      },
      cluster: {
        type: 'OS::Magnum::Cluster',
        base: { cluster_template: ref('settings') },
        read: fetched('containerInfra', 'clusters/:id'),
        steps: [
          {
            shows: { status: 'CREATE_COMPLETE', node_count: 1 },
            attributes: { node_addresses: ['192.0.2.100'] },
          },
          {
            set: { node_count: 2, create_timeout: 30 },
            shows: { status: 'UPDATE_COMPLETE', node_count: 2 },
            attributes: { node_addresses: ['192.0.2.100', '192.0.2.101'] },
          },
        ],
      },
    },
  },
  {
    title: 'Magnum for administrators',
    admin: true,
    rows: {
      template: {
        type: 'OS::Magnum::ClusterTemplate',
        base: TEMPLATE,
        read: template,
        steps: [
          { shows: { public: false } },
          { set: { public: true }, shows: { public: true } },
          { shows: { public: false } },
        ],
      },
    },
  },
];
