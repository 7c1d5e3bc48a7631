import { adminStateUp, custom, describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

const lifetime = p.record(
  {
    units: p.string({ default: 'seconds', constraints: [oneOf('seconds', 'kilobytes')] }),
    value: p.integer({ default: 3600 }),
  },
  { onChange: 'update' },
);

const vpnService = describeResource({
  type: 'OS::Neutron::VPNService',
  doc: 'The local end of VPN tunnels, on a router.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    admin_state_up: adminStateUp,
    subnet_id: p.string({ constraints: [custom('neutron.subnet')], support: 'hidden', renamedTo: 'subnet' }),
    subnet: p.ref('neutron.subnet', { required: true }),
    router_id: p.string({ constraints: [custom('neutron.router')], support: 'hidden', renamedTo: 'router' }),
    router: p.ref('neutron.router', { required: true }),
  },
  attributes: {
    admin_state_up: { type: 'string' },
    description: { type: 'string' },
    name: { type: 'string' },
    router_id: { type: 'string' },
    status: { type: 'string' },
    subnet_id: { type: 'string' },
    tenant_id: { type: 'string' },
  },
});

const ikePolicy = describeResource({
  type: 'OS::Neutron::IKEPolicy',
  doc: 'How the two ends of a VPN agree on keys.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    auth_algorithm: p.string({
      default: 'sha1',
      onChange: 'update',
      constraints: [oneOf('sha1', 'sha256', 'sha384', 'sha512')],
    }),
    encryption_algorithm: p.string({
      default: 'aes-128',
      onChange: 'update',
      constraints: [oneOf('3des', 'aes-128', 'aes-192', 'aes-256')],
    }),
    phase1_negotiation_mode: p.string({ default: 'main', constraints: [oneOf('main')] }),
    lifetime,
    pfs: p.string({
      default: 'group5',
      onChange: 'update',
      constraints: [oneOf('group2', 'group5', 'group14')],
    }),
    ike_version: p.string({ default: 'v1', onChange: 'update', constraints: [oneOf('v1', 'v2')] }),
  },
  attributes: {
    auth_algorithm: { type: 'string' },
    description: { type: 'string' },
    encryption_algorithm: { type: 'string' },
    ike_version: { type: 'string' },
    lifetime: { type: 'map' },
    name: { type: 'string' },
    pfs: { type: 'string' },
    phase1_negotiation_mode: { type: 'string' },
    tenant_id: { type: 'string' },
  },
});

const ipsecPolicy = describeResource({
  type: 'OS::Neutron::IPsecPolicy',
  doc: "How a VPN's traffic is encrypted.",
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    transform_protocol: p.string({ default: 'esp', constraints: [oneOf('esp', 'ah', 'ah-esp')] }),
    encapsulation_mode: p.string({ default: 'tunnel', constraints: [oneOf('tunnel', 'transport')] }),
    auth_algorithm: p.string({ default: 'sha1', constraints: [oneOf('sha1')] }),
    encryption_algorithm: p.string({
      default: 'aes-128',
      constraints: [oneOf('3des', 'aes-128', 'aes-192', 'aes-256')],
    }),
    lifetime: p.record({
      units: p.string({ default: 'seconds', constraints: [oneOf('seconds', 'kilobytes')] }),
      value: p.integer({ default: 3600 }),
    }),
    pfs: p.string({ default: 'group5', constraints: [oneOf('group2', 'group5', 'group14')] }),
  },
  attributes: {
    auth_algorithm: { type: 'string' },
    description: { type: 'string' },
    encapsulation_mode: { type: 'string' },
    encryption_algorithm: { type: 'string' },
    lifetime: { type: 'map' },
    name: { type: 'string' },
    pfs: { type: 'string' },
    tenant_id: { type: 'string' },
    transform_protocol: { type: 'string' },
  },
});

const ipsecSiteConnection = describeResource({
  type: 'OS::Neutron::IPsecSiteConnection',
  doc: 'A VPN tunnel to another site.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    peer_address: p.string({ required: true }),
    peer_id: p.string({ required: true }),
    peer_cidrs: p.listOf(p.string({ constraints: [custom('net_cidr')] }), { required: true }),
    mtu: p.integer({ default: 1500 }),
    dpd: p.record({
      actions: p.string({
        default: 'hold',
        constraints: [oneOf('clear', 'disabled', 'hold', 'restart', 'restart-by-peer')],
      }),
      interval: p.integer({ default: 30 }),
      timeout: p.integer({ default: 120 }),
    }),
    psk: p.string({ required: true, secret: true }),
    initiator: p.string({
      default: 'bi-directional',
      constraints: [oneOf('bi-directional', 'response-only')],
    }),
    admin_state_up: adminStateUp,
    ikepolicy_id: p.string({ required: true }),
    ipsecpolicy_id: p.string({ required: true }),
    vpnservice_id: p.string({ required: true }),
  },
  attributes: {
    admin_state_up: { type: 'string' },
    auth_mode: { type: 'string' },
    description: { type: 'string' },
    dpd: { type: 'map' },
    ikepolicy_id: { type: 'string' },
    initiator: { type: 'string' },
    ipsecpolicy_id: { type: 'string' },
    mtu: { type: 'string' },
    name: { type: 'string' },
    peer_address: { type: 'string' },
    peer_cidrs: { type: 'list' },
    peer_id: { type: 'string' },
    psk: { type: 'string' },
    route_mode: { type: 'string' },
    status: { type: 'string' },
    tenant_id: { type: 'string' },
    vpnservice_id: { type: 'string' },
  },
});

export const types: readonly ResourceType[] = [vpnService, ikePolicy, ipsecPolicy, ipsecSiteConnection];
