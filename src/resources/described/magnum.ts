import { custom, describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { retired } from './retired.ts';

const bay = retired('OS::Magnum::Bay', 'Retired, and does nothing. Use OS::Magnum::Cluster instead.');

const cluster = describeResource({
  type: 'OS::Magnum::Cluster',
  doc: 'A container cluster, such as Kubernetes.',
  properties: {
    name: p.string(),
    cluster_template: p.ref('magnum.cluster_template', { required: true }),
    keypair: p.string({ constraints: [custom('nova.keypair')] }),
    node_count: p.integer({ default: 1, onChange: 'update', constraints: [range(1)] }),
    master_count: p.integer({ default: 1, onChange: 'update', constraints: [range(1)] }),
    discovery_url: p.string({ onChange: 'update' }),
    create_timeout: p.integer({ default: 60, onChange: 'update', constraints: [range(0)] }),
  },
  attributes: {
    api_address: { type: 'string' },
    stack_id: { type: 'string' },
    coe_version: { type: 'string' },
    master_addresses: { type: 'list' },
    status: { type: 'string' },
    master_count: { type: 'integer' },
    node_addresses: { type: 'list' },
    status_reason: { type: 'string' },
    node_count: { type: 'integer' },
    name: { type: 'string' },
    container_version: { type: 'string' },
    discovery_url: { type: 'string' },
    cluster_template_id: { type: 'string' },
    keypair: { type: 'string' },
    create_timeout: { type: 'integer' },
  },
});

const clusterTemplate = describeResource({
  type: 'OS::Magnum::ClusterTemplate',
  doc: 'The settings from which container clusters are made.',
  properties: {
    name: p.string(),
    image: p.string({ required: true, constraints: [custom('glance.image')] }),
    flavor: p.string({ constraints: [custom('nova.flavor')] }),
    master_flavor: p.string({ constraints: [custom('nova.flavor')] }),
    keypair: p.string({ constraints: [custom('nova.keypair')] }),
    external_network: p.ref('neutron.network', { required: true }),
    fixed_network: p.ref('neutron.network'),
    fixed_subnet: p.ref('neutron.subnet'),
    dns_nameserver: p.string({ constraints: [custom('ip_addr')] }),
    docker_volume_size: p.integer({ constraints: [range(1)] }),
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
    labels: p.map(),
    tls_disabled: p.boolean({ default: false }),
    public: p.boolean({ default: false, onChange: 'update' }),
    registry_enabled: p.boolean({ default: false }),
    server_type: p.string({ default: 'vm', constraints: [oneOf('vm', 'bm')] }),
    master_lb_enabled: p.boolean({ default: true }),
    floating_ip_enabled: p.boolean({ default: true }),
  },
});

const bayModel: ResourceType = {
  ...clusterTemplate,
  type: 'OS::Magnum::BayModel',
  doc: 'The old name of OS::Magnum::ClusterTemplate.',
  support: 'hidden',
};

export const types: readonly ResourceType[] = [bay, cluster, clusterTemplate, bayModel];
