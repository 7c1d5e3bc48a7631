import { custom, describeResource, length, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { checkQuota, checkSizes, isSet } from './checks.ts';
import { adminStateUp, quotaLimit } from './common.ts';

const providerNet = describeResource({
  type: 'OS::Neutron::ProviderNet',
  doc: 'A network that maps straight onto a physical one.',
  properties: {
    name: p.string({ onChange: 'update' }),
    network_type: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('local', 'vlan', 'vxlan', 'gre', 'geneve', 'flat')],
    }),
    physical_network: p.string({ onChange: 'update' }),
    segmentation_id: p.string({ onChange: 'update' }),
    admin_state_up: adminStateUp,
    shared: p.boolean({ default: true, onChange: 'update' }),
    port_security_enabled: p.boolean({ onChange: 'update' }),
    router_external: p.boolean({ default: false, onChange: 'update' }),
    tags: p.listOf(p.string(), { onChange: 'update' }),
    dns_domain: p.string({ onChange: 'update', constraints: [custom('dns_domain')] }),
    availability_zone_hints: p.list({ onChange: 'update' }),
  },
  attributes: {
    status: { type: 'string' },
    subnets: { type: 'list' },
    segments: { type: 'list' },
  },
  check({ segmentation_id, network_type }, report) {
    if (segmentation_id && isSet(segmentation_id) && isSet(network_type) && network_type !== 'vlan') {
      report(['segmentation_id'], 'Only a network of type vlan can have a "segmentation_id".');
    }
  },
});

const segment = describeResource({
  type: 'OS::Neutron::Segment',
  doc: 'One layer-2 segment of a routed network.',
  properties: {
    network: p.ref('neutron.network', { required: true }),
    network_type: p.string({
      required: true,
      constraints: [oneOf('local', 'vlan', 'vxlan', 'gre', 'geneve', 'flat')],
    }),
    physical_network: p.string(),
    segmentation_id: p.integer({ constraints: [range(1)] }),
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
  },
});

const addressScope = describeResource({
  type: 'OS::Neutron::AddressScope',
  doc: 'A space within which the addresses of subnet pools never overlap.',
  properties: {
    name: p.string({ onChange: 'update' }),
    shared: p.boolean({ default: false, onChange: 'update' }),
    tenant_id: p.string({ constraints: [custom('keystone.project')] }),
    ip_version: p.integer({ default: 4, constraints: [oneOf(4, 6)] }),
  },
});

const subnetPool = describeResource({
  type: 'OS::Neutron::SubnetPool',
  doc: 'Prefixes from which subnets get their ranges.',
  properties: {
    name: p.string({ onChange: 'update' }),
    prefixes: p.listOf(p.string({ constraints: [custom('net_cidr')] }), {
      required: true,
      onChange: 'update',
      constraints: [length(1)],
    }),
    address_scope: p.string({ onChange: 'update', constraints: [custom('neutron.address_scope')] }),
    default_quota: p.integer({ onChange: 'update', constraints: [range(0)] }),
    default_prefixlen: p.integer({ onChange: 'update', constraints: [range(0)] }),
    min_prefixlen: p.integer({ onChange: 'update', constraints: [range(0)] }),
    max_prefixlen: p.integer({ onChange: 'update', constraints: [range(0)] }),
    is_default: p.boolean({ default: false, onChange: 'update' }),
    tenant_id: p.string(),
    shared: p.boolean({ default: false }),
    tags: p.listOf(p.string(), { onChange: 'update' }),
  },
  check: (props, report) =>
    checkSizes(props, ['min_prefixlen', 'default_prefixlen', 'max_prefixlen'], report),
});

const routerGateway = describeResource({
  type: 'OS::Neutron::RouterGateway',
  doc: "A router's external network. Use the router's external_gateway_info instead.",
  support: 'hidden',
  properties: {
    router_id: p.string({ required: true, constraints: [custom('neutron.router')] }),
    network_id: p.string({
      constraints: [custom('neutron.network')],
      support: 'hidden',
      renamedTo: 'network',
    }),
    network: p.ref('neutron.network'),
  },
});

const extraRoute = describeResource({
  type: 'OS::Neutron::ExtraRoute',
  doc: 'One static route of a router.',
  support: 'unsupported',
  properties: {
    router_id: p.string({ required: true, constraints: [custom('neutron.router')] }),
    destination: p.string({ required: true }),
    nexthop: p.string({ required: true }),
  },
});

const floatingIPPortForward = describeResource({
  type: 'OS::Neutron::FloatingIPPortForward',
  doc: 'Forwards one port of a floating IP to a fixed address.',
  properties: {
    internal_ip_address: p.string({ required: true, onChange: 'update', constraints: [custom('ip_addr')] }),
    internal_port_number: p.integer({ onChange: 'update', constraints: [range(1, 65535)] }),
    external_port: p.integer({ required: true, onChange: 'update', constraints: [range(1, 65535)] }),
    internal_port: p.ref('neutron.port', { required: true, onChange: 'update' }),
    protocol: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('tcp', 'udp', 'icmp', 'icmp6', 'sctp', 'dccp')],
    }),
    floating_ip: p.string({ required: true, lookup: 'neutron.floatingip' }),
  },
});

const rbacPolicy = describeResource({
  type: 'OS::Neutron::RBACPolicy',
  doc: 'Shares one Neutron object with another project.',
  properties: {
    object_type: p.string({ required: true, constraints: [oneOf('network', 'qos_policy')] }),
    target_tenant: p.string({ required: true, onChange: 'update' }),
    action: p.string({ required: true, constraints: [oneOf('access_as_shared', 'access_as_external')] }),
    object_id: p.string({ required: true }),
    tenant_id: p.string(),
  },
});

const quota = describeResource({
  type: 'OS::Neutron::Quota',
  doc: "A project's limits on networks, ports, routers and the like.",
  properties: {
    project: p.ref('keystone.project', { required: true }),
    subnet: quotaLimit,
    network: quotaLimit,
    floatingip: quotaLimit,
    security_group_rule: quotaLimit,
    security_group: quotaLimit,
    router: quotaLimit,
    port: quotaLimit,
    subnetpool: quotaLimit,
    rbac_policy: quotaLimit,
  },
  check: checkQuota,
});

export const types: readonly ResourceType[] = [
  providerNet,
  segment,
  addressScope,
  subnetPool,
  routerGateway,
  extraRoute,
  floatingIPPortForward,
  rbacPolicy,
  quota,
];
