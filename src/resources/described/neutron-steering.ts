import { custom, describeResource, oneOf, p, pattern, type ResourceType, range } from '../kit/index.ts';

const portNumber = p.integer({ constraints: [range(1, 65535)] });

const flowClassifier = describeResource({
  type: 'OS::Neutron::FlowClassifier',
  doc: 'Picks the traffic that enters a port chain.',
  support: 'unsupported',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    protocol: p.string({ constraints: [oneOf('tcp', 'udp', 'icmp')] }),
    ethertype: p.string({ default: 'IPv4', constraints: [oneOf('IPv4', 'IPv6')] }),
    source_ip_prefix: p.string({ constraints: [custom('net_cidr')] }),
    destination_ip_prefix: p.string({ constraints: [custom('net_cidr')] }),
    source_port_range_min: portNumber,
    source_port_range_max: portNumber,
    destination_port_range_min: portNumber,
    destination_port_range_max: portNumber,
    logical_source_port: p.ref('neutron.port'),
    logical_destination_port: p.ref('neutron.port'),
    l7_parameters: p.map({ support: 'unsupported' }),
  },
});

const portPair = describeResource({
  type: 'OS::Neutron::PortPair',
  doc: 'The way into and out of one service function.',
  support: 'unsupported',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    ingress: p.ref('neutron.port', { required: true }),
    egress: p.ref('neutron.port', { required: true }),
    service_function_parameters: p.map({ default: { correlation: null } }),
  },
});

const portPairGroup = describeResource({
  type: 'OS::Neutron::PortPairGroup',
  doc: 'Service functions that share one step of a port chain.',
  support: 'unsupported',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    port_pairs: p.listOf(p.ref('neutron.port_pair'), { required: true, onChange: 'update' }),
  },
});

const portChain = describeResource({
  type: 'OS::Neutron::PortChain',
  doc: 'Steers chosen traffic through a series of service functions.',
  support: 'unsupported',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    port_pair_groups: p.listOf(p.ref('neutron.port_pair_group'), { required: true, onChange: 'update' }),
    flow_classifiers: p.listOf(p.ref('neutron.flow_classifier'), { default: [], onChange: 'update' }),
    chain_parameters: p.map({ default: { correlation: 'mpls' } }),
  },
});

const tapService = describeResource({
  type: 'OS::Neutron::TaaS::TapService',
  doc: 'A port that receives mirrored traffic.',
  properties: {
    name: p.string({ default: '', onChange: 'update' }),
    description: p.string({ default: '', onChange: 'update' }),
    port: p.ref('neutron.port', { required: true }),
  },
});

const tapFlow = describeResource({
  type: 'OS::Neutron::TaaS::TapFlow',
  doc: "Mirrors one port's traffic to a tap service.",
  properties: {
    name: p.string({ default: '', onChange: 'update' }),
    description: p.string({ default: '', onChange: 'update' }),
    port: p.ref('neutron.port', { required: true }),
    tap_service: p.ref('neutron.taas.tap_service', { required: true }),
    direction: p.string({ default: 'BOTH', constraints: [oneOf('IN', 'OUT', 'BOTH')] }),
    vlan_filter: p.string({ constraints: [pattern('^([0-9]+(-[0-9]+)?)(,([0-9]+(-[0-9]+)?))*$')] }),
  },
});

export const types: readonly ResourceType[] = [
  flowClassifier,
  portPair,
  portPairGroup,
  portChain,
  tapService,
  tapFlow,
];
