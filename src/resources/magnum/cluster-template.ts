import type { Cloud } from '../../openstack/index.ts';
import {
  asTexts,
  custom,
  defineResource,
  LATER,
  type NamedObject,
  type OpenObject,
  oneOf,
  type Props,
  p,
  range,
  restHandlers,
} from '../kit/index.ts';
import { clusters, clusterTemplates } from './api.ts';

const properties = {
  name: p.string({ doc: 'Generated if absent.' }),
  image: p.string({
    doc: "Its `os_distro` chooses Magnum's driver.",
    required: true,
    constraints: [custom('glance.image')],
    expects: 'glance.image',
  }),
  flavor: p.string({ constraints: [custom('nova.flavor')], expects: 'nova.flavor' }),
  master_flavor: p.string({ constraints: [custom('nova.flavor')], expects: 'nova.flavor' }),
  keypair: p.string({ constraints: [custom('nova.keypair')], expects: 'nova.keypair' }),
  external_network: p.ref('neutron.network', { required: true }),
  fixed_network: p.ref('neutron.network'),
  fixed_subnet: p.ref('neutron.subnet'),
  dns_nameserver: p.string({ constraints: [custom('ip_addr')] }),
  docker_volume_size: p.integer({ doc: 'In GiB.', constraints: [range(1)] }),
  docker_storage_driver: p.string({
    default: 'devicemapper',
    constraints: [oneOf('devicemapper', 'overlay')],
  }),
  coe: p.string({ required: true, constraints: [oneOf('kubernetes', 'swarm', 'mesos')] }),
  network_driver: p.string(),
  volume_driver: p.string({ constraints: [oneOf('cinder', 'rexray')] }),
  http_proxy: p.string(),
  https_proxy: p.string(),
  no_proxy: p.string(),
  labels: p.map({ doc: 'Settings for the driver.' }),
  tls_disabled: p.boolean({ default: false }),
  public: p.boolean({
    doc: 'Whether every project can use it.',
    default: false,
    onChange: 'update',
    changeExceptions: 'A change to false is refused while a cluster uses the template.',
  }),
  registry_enabled: p.boolean({ default: false }),
  server_type: p.string({ default: 'vm', constraints: [oneOf('vm', 'bm')] }),
  master_lb_enabled: p.boolean({ default: true }),
  floating_ip_enabled: p.boolean({ default: true }),
};

export const clusterTemplate = defineResource({
  type: 'OS::Magnum::ClusterTemplate',
  doc: 'The settings from which container clusters are made.',
  properties,
  check({ coe, volume_driver }, report) {
    if (!volume_driver || [coe, volume_driver].includes(LATER)) return;
    const fitting = coe === 'kubernetes' ? 'cinder' : 'rexray';
    if (volume_driver !== fitting)
      report(['volume_driver'], `The volume driver for this "coe" is "${fitting}".`);
  },

  undeployable: ({ docker_storage_driver, docker_volume_size = 0 }) =>
    docker_storage_driver === 'devicemapper' && docker_volume_size < 3
      ? {
          key: 'docker_storage_driver',
          reason: 'Magnum needs a "docker_volume_size" of at least 3 with devicemapper.',
        }
      : undefined,

  ...restHandlers<Props<typeof properties>, OpenObject>(clusterTemplates, {
    fields: (
      { name, image, flavor, master_flavor, keypair, external_network, labels, ...rest },
      context,
    ) => ({
      ...rest,
      name: name || context.physicalName(),
      image_id: image,
      flavor_id: flavor,
      master_flavor_id: master_flavor,
      keypair_id: keypair,
      external_network_id: external_network,
      labels: labels && asTexts(labels),
    }),
    key: ['name'],
  }),
  async read({ cloud }, { id }) {
    const template = await clusterTemplates.read(cloud, id);
    return template?.public ? { ...template, in_use: (await clustersFrom(cloud, id)).length > 0 } : template;
  },

  planning: {
    judge: (key, _before, after, live) =>
      key === 'public' && !after.public && live?.in_use
        ? { effect: 'refuse', note: 'Magnum keeps a template public while a cluster uses it.' }
        : undefined,
  },
  naming: { provides: { kind: 'magnum.cluster_template', name: ({ name }) => name } },
  deletion: {
    heldByDependents: true,
    blockers: ({ cloud }, { id }) => clustersFrom(cloud, id),
  },
});

async function clustersFrom(cloud: Cloud, template: string): Promise<NamedObject[]> {
  const all = await clusters.list(cloud);
  return clusters.asListed(all.filter(({ cluster_template_id }) => cluster_template_id === template));
}
