import { expect } from 'vitest';
import {
  echoed,
  fetched,
  networkOf,
  type Probe,
  type Row,
  reborn,
  ref,
  resource,
  type Stack,
} from '../table.ts';

const neutron = (path: string, key: string) => fetched('network', path, key);
const port = (more = {}) =>
  resource('OS::Neutron::Port', { network: ref('net'), fixed_ips: [{ subnet: ref('subnet'), ...more }] });
const floating = resource('OS::Neutron::FloatingIP', { floating_network: 'public' });
const route = (block: number) => ({ destination: `10.99.${block}.0/24`, nexthop: '10.82.0.9' });

/** The router's routes to these blocks, or `undefined` if it has none. */
const routesTo =
  (...blocks: number[]) =>
  async (probe: Probe) => {
    const routes = (await neutron('routers/:router', 'router')(probe))?.routes ?? [];
    const found = routes.filter(({ destination }) =>
      blocks.some((block) => route(block).destination === destination),
    );
    return found.length > 0 ? found : undefined;
  };

const everyday: Stack = {
  title: 'Neutron',
  fixtures: {
    other_subnet: resource('OS::Neutron::Subnet', { network: ref('net'), cidr: '10.82.1.0/24' }),
    third_subnet: resource('OS::Neutron::Subnet', { network: ref('net'), cidr: '10.82.2.0/24' }),
    link: resource('OS::Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
    bare_router: resource('OS::Neutron::Router'),
    ...{
      first: port(),
      second: port(),
      parent: port(),
      child: port(),
      forwarded: port({ ip_address: '10.82.0.77' }),
    },
    ...{ shared_ip: floating, forwarding_ip: floating },
  },
  rows: {
    net: echoed(
      'OS::Neutron::Net',
      neutron('networks/:id', 'network'),
      {},
      { name: 'one' },
      { name: 'two', tags: ['red'] },
    ),
    subnet: echoed(
      'OS::Neutron::Subnet',
      neutron('subnets/:id', 'subnet'),
      { network: ref('net'), cidr: '10.82.0.0/24' },
      { dns_nameservers: ['192.0.2.53'] },
      { enable_dhcp: false },
    ),
    router: echoed(
      'OS::Neutron::Router',
      neutron('routers/:id', 'router'),
      { external_gateway_info: { network: 'public' } },
      { name: 'one' },
      { name: 'two' },
    ),
    interface: {
      type: 'OS::Neutron::RouterInterface',
      base: { router: ref('bare_router') },
      async read({ cloud, idOf }) {
        const [found] = await cloud.network.list(['ports'], 'ports', {
          query: { device_id: idOf('bare_router'), device_owner: 'network:router_interface' },
        });
        return found;
      },
      steps: [
        { set: { subnet: ref('other_subnet') }, shows: { fixed_ips: [{ ip_address: '10.82.1.1' }] } },
        {
          set: { subnet: ref('third_subnet') },
          shows: { fixed_ips: [{ ip_address: '10.82.2.1' }] },
          replaced: true,
        },
      ],
    },
    gateway: {
      type: 'OS::Neutron::RouterGateway',
      base: { router_id: ref('bare_router') },
      read: async (probe) => (await neutron('routers/:bare_router', 'router')(probe))?.external_gateway_info,
      steps: [
        { set: { network_id: 'public' }, shows: { network_id: expect.any(String) } },
        { set: { network: 'public' }, shows: { network_id: expect.any(String) } },
      ],
    },
    group: echoed(
      'OS::Neutron::SecurityGroup',
      neutron('security-groups/:id', 'security_group'),
      {},
      { description: 'one' },
      { description: 'two' },
    ),
    rule: reborn(
      'OS::Neutron::SecurityGroupRule',
      neutron('security-group-rules/:id', 'security_group_rule'),
      { security_group: ref('group') },
      { protocol: 'tcp' },
      { protocol: 'udp' },
    ),
    port: echoed(
      'OS::Neutron::Port',
      neutron('ports/:id', 'port'),
      { network: ref('net'), fixed_ips: [{ subnet: ref('subnet') }] },
      { name: 'one' },
      { security_groups: [ref('group')] },
    ),
    floating: echoed(
      'OS::Neutron::FloatingIP',
      neutron('floatingips/:id', 'floatingip'),
      { floating_network: 'public' },
      {},
      { port_id: ref('port') },
    ),
    association: echoed(
      'OS::Neutron::FloatingIPAssociation',
      neutron('floatingips/:shared_ip', 'floatingip'),
      { floatingip_id: ref('shared_ip') },
      { port_id: ref('first') },
      { port_id: ref('second') },
    ),
    forward: {
      type: 'OS::Neutron::FloatingIPPortForward',
      base: {
        floating_ip: ref('forwarding_ip'),
        internal_port: ref('forwarded'),
        internal_ip_address: '10.82.0.77',
        protocol: 'tcp',
      },
      read: neutron('floatingips/:forwarding_ip/port_forwardings/:id', 'port_forwarding'),
      steps: [
        {
          set: { external_port: 2222, internal_port_number: 22 },
          shows: { external_port: 2222, internal_port: 22 },
        },
        { set: { external_port: 80 }, shows: { external_port: 80, internal_port: 80 } },
      ],
    },
    routes: {
      type: 'OS::Neutron::ExtraRouteSet',
      base: { router: ref('router') },
      read: routesTo(1, 2),
      steps: [
        { set: { routes: [route(1)] }, shows: [route(1)] },
        { set: { routes: [route(2)] }, shows: [route(2)] },
      ],
    },
    route: {
      type: 'OS::Neutron::ExtraRoute',
      base: { router_id: ref('router') },
      read: routesTo(3, 4),
      steps: [
        { set: route(3), shows: [route(3)] },
        { set: route(4), shows: [route(4)], replaced: true },
      ],
    },
    trunk: {
      type: 'OS::Neutron::Trunk',
      base: { port: ref('parent') },
      read: neutron('trunks/:id', 'trunk'),
      steps: [
        { shows: { sub_ports: [] } },
        {
          set: { sub_ports: [{ port: ref('child'), segmentation_type: 'vlan', segmentation_id: 7 }] },
          shows: { sub_ports: [{ port_id: ref('child'), segmentation_id: 7 }] },
        },
      ],
    },
    scope: echoed(
      'OS::Neutron::AddressScope',
      neutron('address-scopes/:id', 'address_scope'),
      {},
      { name: 'one' },
      { name: 'two' },
    ),
    pool: {
      type: 'OS::Neutron::SubnetPool',
      read: neutron('subnetpools/:id', 'subnetpool'),
      steps: [
        {
          set: { prefixes: ['10.83.0.0/24'], address_scope: ref('scope'), tags: ['red'] },
          shows: { address_scope_id: ref('scope'), tags: ['red'] },
        },
        {
          set: { prefixes: ['10.83.0.0/23'], default_prefixlen: 26 },
          shows: { prefixes: ['10.83.0.0/23'], address_scope_id: null },
        },
      ],
    },
    sharing: echoed(
      'OS::Neutron::RBACPolicy',
      neutron('rbac-policies/:id', 'rbac_policy'),
      { object_type: 'network', object_id: ref('net'), action: 'access_as_shared' },
      { target_tenant: '0123456789abcdef0123456789abcdef' },
      { target_tenant: 'fedcba9876543210fedcba9876543210' },
    ),
  },
};

const qosRule = (type: string, kind: string, first: object, second: object): Row =>
  echoed(
    `OS::Neutron::QoS${type}`,
    neutron(`qos/policies/:policy/${kind}s/:id`, kind),
    { policy: ref('policy') },
    first,
    second,
  );

const operating: Stack = {
  title: 'Neutron for operators',
  admin: true,
  fixtures: { net: networkOf('10.84.0').net },
  rows: {
    provider: {
      type: 'OS::Neutron::ProviderNet',
      base: { network_type: 'vlan', physical_network: 'physnet1', segmentation_id: 150 },
      read: neutron('networks/:id', 'network'),
      steps: [
        { shows: { 'provider:segmentation_id': 150, shared: true }, attributes: { status: 'ACTIVE' } },
        {
          set: { shared: false, segmentation_id: 151 },
          shows: { 'provider:segmentation_id': 151, shared: false },
        },
      ],
    },
    segment: echoed(
      'OS::Neutron::Segment',
      neutron('segments/:id', 'segment'),
      { network: ref('net'), network_type: 'vlan', physical_network: 'physnet1', segmentation_id: 160 },
      { name: 'one' },
      { name: 'two', description: 'rack 2' },
    ),
    policy: echoed(
      'OS::Neutron::QoSPolicy',
      neutron('qos/policies/:id', 'policy'),
      {},
      { description: 'one' },
      { shared: true },
    ),
    limit: qosRule(
      'BandwidthLimitRule',
      'bandwidth_limit_rule',
      { max_kbps: 5000 },
      { max_kbps: 9000, max_burst_kbps: 100 },
    ),
    mark: qosRule('DscpMarkingRule', 'dscp_marking_rule', { dscp_mark: 8 }, { dscp_mark: 16 }),
    floor: qosRule(
      'MinimumBandwidthRule',
      'minimum_bandwidth_rule',
      { min_kbps: 100 },
      { min_kbps: 200, direction: 'ingress' },
    ),
    packets: qosRule(
      'MinimumPacketRateRule',
      'minimum_packet_rate_rule',
      { min_kpps: 10 },
      { min_kpps: 20, direction: 'any' },
    ),
    label: reborn(
      'OS::Neutron::MeteringLabel',
      neutron('metering/metering-labels/:id', 'metering_label'),
      {},
      { description: 'one' },
      { description: 'two' },
    ),
    meter: reborn(
      'OS::Neutron::MeteringRule',
      neutron('metering/metering-label-rules/:id', 'metering_label_rule'),
      { metering_label_id: ref('label') },
      { remote_ip_prefix: '192.0.2.0/24' },
      { remote_ip_prefix: '198.51.100.0/24', direction: 'egress' },
    ),
  },
};

export const stacks = [everyday, operating];

const needing = (reason: string, ...types: string[]) =>
  Object.fromEntries(types.map((type) => [`OS::Neutron::${type}`, reason]));

export const untested = {
  ...needing(
    'They are of FWaaS v1, which Neutron has removed.',
    'Firewall',
    'FirewallPolicy',
    'FirewallRule',
  ),
  ...needing(
    'Hearth only validates the types of the L2 gateway plug-in.',
    'L2Gateway',
    'L2GatewayConnection',
  ),
  ...needing('Hearth only validates the types of Tap-as-a-Service.', 'TaaS::TapFlow', 'TaaS::TapService'),
  ...needing("It needs VMware's NSX plug-in.", 'NetworkGateway'),
};
