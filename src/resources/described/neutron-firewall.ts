import { adminStateUp, custom, describeResource, oneOf, p, type ResourceType } from '../kit/index.ts';

const firewall = describeResource({
  type: 'OS::Neutron::Firewall',
  doc: 'Applies a firewall policy to routers (FWaaS v1).',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    admin_state_up: adminStateUp,
    firewall_policy_id: p.string({ required: true, onChange: 'update' }),
    value_specs: p.map({ default: {}, onChange: 'update' }),
    shared: p.boolean({ onChange: 'update', support: 'unsupported' }),
  },
  attributes: {
    name: { type: 'string' },
    description: { type: 'string' },
    admin_state_up: { type: 'string' },
    firewall_policy_id: { type: 'string' },
    shared: { type: 'string', support: 'unsupported' },
    status: { type: 'string' },
    tenant_id: { type: 'string' },
  },
});

const firewallPolicy = describeResource({
  type: 'OS::Neutron::FirewallPolicy',
  doc: 'An ordered list of firewall rules (FWaaS v1).',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    shared: p.boolean({ default: false, onChange: 'update' }),
    audited: p.boolean({ default: false, onChange: 'update' }),
    firewall_rules: p.list({ onChange: 'update' }),
  },
  attributes: {
    name: { type: 'string' },
    description: { type: 'string' },
    firewall_rules: { type: 'list' },
    shared: { type: 'string' },
    audited: { type: 'string' },
    tenant_id: { type: 'string' },
  },
});

const firewallRule = describeResource({
  type: 'OS::Neutron::FirewallRule',
  doc: 'Allows or denies one kind of traffic (FWaaS v1).',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    shared: p.boolean({ default: false, onChange: 'update' }),
    protocol: p.string({
      default: 'any',
      onChange: 'update',
      constraints: [oneOf('tcp', 'udp', 'icmp', 'any')],
    }),
    ip_version: p.string({ default: '4', onChange: 'update', constraints: [oneOf('4', '6')] }),
    source_ip_address: p.string({ onChange: 'update', constraints: [custom('net_cidr')] }),
    destination_ip_address: p.string({ onChange: 'update', constraints: [custom('net_cidr')] }),
    source_port: p.string({ onChange: 'update' }),
    destination_port: p.string({ onChange: 'update' }),
    action: p.string({ default: 'deny', onChange: 'update', constraints: [oneOf('allow', 'deny')] }),
    enabled: p.boolean({ default: true, onChange: 'update' }),
  },
  attributes: {
    name: { type: 'string' },
    description: { type: 'string' },
    firewall_policy_id: { type: 'string' },
    shared: { type: 'string' },
    protocol: { type: 'string' },
    ip_version: { type: 'string' },
    source_ip_address: { type: 'string' },
    destination_ip_address: { type: 'string' },
    source_port: { type: 'string' },
    destination_port: { type: 'string' },
    action: { type: 'string' },
    enabled: { type: 'string' },
    position: { type: 'string' },
    tenant_id: { type: 'string' },
  },
});

export const types: readonly ResourceType[] = [firewall, firewallPolicy, firewallRule];
