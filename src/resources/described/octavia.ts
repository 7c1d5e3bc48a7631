import { custom, describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { checkL7Policy, checkL7Rule, checkListener, checkPool } from './balancer-checks.ts';
import { checkQuota } from './checks.ts';
import {
  adminStateUp,
  healthMonitorFields,
  l7RuleFields,
  nameAndDescription,
  quotaLimit,
  sessionPersistence,
} from './common.ts';

const flavor = describeResource({
  type: 'OS::Octavia::Flavor',
  doc: 'A kind of load balancer that users can ask for.',
  properties: {
    ...nameAndDescription,
    enabled: p.boolean({ default: true, onChange: 'update' }),
    flavor_profile: p.ref('octavia.flavorprofile', { required: true }),
  },
  attributes: { flavor_profile_id: { type: 'string' } },
});

const flavorProfile = describeResource({
  type: 'OS::Octavia::FlavorProfile',
  doc: "The provider's settings behind a flavor.",
  properties: {
    name: p.string({ onChange: 'update' }),
    flavor_data: p.string({ required: true, onChange: 'update' }),
    provider_name: p.string({ onChange: 'update' }),
  },
});

const healthMonitor = describeResource({
  type: 'OS::Octavia::HealthMonitor',
  doc: "Probes a pool's members, and keeps traffic from those that fail.",
  properties: {
    pool: p.ref('octavia.pool', { required: true }),
    type: p.string({ required: true, constraints: [oneOf('PING', 'TCP', 'HTTP', 'HTTPS', 'UDP-CONNECT')] }),
    tenant_id: p.string(),
    ...healthMonitorFields,
  },
  attributes: { pools: { type: 'list' } },
});

const l7Policy = describeResource({
  type: 'OS::Octavia::L7Policy',
  doc: 'Redirects or rejects the HTTP requests that match its rules.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    admin_state_up: adminStateUp,
    action: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('REJECT', 'REDIRECT_TO_POOL', 'REDIRECT_TO_URL')],
    }),
    redirect_pool: p.ref('octavia.pool', { onChange: 'update' }),
    redirect_url: p.string({ onChange: 'update' }),
    position: p.number({ onChange: 'update', constraints: [range(1)] }),
    listener: p.ref('octavia.listener', { required: true }),
  },
  attributes: { rules: { type: 'list' } },
  check: checkL7Policy,
});

const l7Rule = describeResource({
  type: 'OS::Octavia::L7Rule',
  doc: 'One test of an HTTP request.',
  properties: {
    l7policy: p.ref('octavia.l7policy', { required: true }),
    ...l7RuleFields,
  },
  check: checkL7Rule,
});

const listener = describeResource({
  type: 'OS::Octavia::Listener',
  doc: 'A port on which a load balancer takes traffic.',
  properties: {
    ...nameAndDescription,
    protocol_port: p.integer({ required: true, constraints: [range(1, 65535)] }),
    protocol: p.string({
      required: true,
      constraints: [oneOf('TCP', 'HTTP', 'HTTPS', 'TERMINATED_HTTPS', 'PROXY', 'UDP')],
    }),
    loadbalancer: p.ref('octavia.loadbalancer'),
    default_pool: p.ref('octavia.pool', { onChange: 'update' }),
    admin_state_up: adminStateUp,
    default_tls_container_ref: p.string({ onChange: 'update' }),
    sni_container_refs: p.list({ onChange: 'update' }),
    connection_limit: p.integer({ default: -1, onChange: 'update', constraints: [range(-1)] }),
    tenant_id: p.string(),
    allowed_cidrs: p.listOf(p.string({ constraints: [custom('net_cidr')] }), { onChange: 'update' }),
  },
  attributes: {
    loadbalancers: { type: 'list' },
    default_pool_id: { type: 'string' },
  },
  check: checkListener,
});

const loadBalancer = describeResource({
  type: 'OS::Octavia::LoadBalancer',
  doc: 'A load balancer, with its address on a subnet.',
  properties: {
    ...nameAndDescription,
    provider: p.string(),
    vip_address: p.string({ constraints: [custom('ip_addr')] }),
    vip_subnet: p.ref('neutron.subnet', { required: true }),
    admin_state_up: adminStateUp,
    tenant_id: p.string({ constraints: [custom('keystone.project')] }),
    flavor: p.ref('octavia.flavor'),
    availability_zone: p.string(),
  },
  attributes: {
    vip_address: { type: 'string' },
    vip_port_id: { type: 'string' },
    vip_subnet_id: { type: 'string' },
    pools: { type: 'list' },
    flavor_id: { type: 'string' },
  },
});

const pool = describeResource({
  type: 'OS::Octavia::Pool',
  doc: 'The members among which traffic is spread.',
  properties: {
    ...nameAndDescription,
    admin_state_up: adminStateUp,
    session_persistence: sessionPersistence,
    lb_algorithm: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('ROUND_ROBIN', 'LEAST_CONNECTIONS', 'SOURCE_IP', 'SOURCE_IP_PORT')],
    }),
    listener: p.ref('octavia.listener'),
    loadbalancer: p.ref('octavia.loadbalancer'),
    protocol: p.string({
      required: true,
      constraints: [oneOf('TCP', 'HTTP', 'HTTPS', 'TERMINATED_HTTPS', 'PROXY', 'UDP')],
    }),
    tls_enabled: p.boolean({ default: false, onChange: 'update' }),
  },
  attributes: {
    healthmonitor_id: { type: 'string' },
    listeners: { type: 'string' },
    members: { type: 'list' },
  },
  check: checkPool,
});

const poolMember = describeResource({
  type: 'OS::Octavia::PoolMember',
  doc: 'One address and port in a pool.',
  properties: {
    pool: p.ref('octavia.pool', { required: true }),
    address: p.string({ required: true, constraints: [custom('ip_addr')] }),
    protocol_port: p.integer({ required: true, constraints: [range(1, 65535)] }),
    monitor_address: p.string({ constraints: [custom('ip_addr')] }),
    monitor_port: p.integer({ constraints: [range(1, 65535)] }),
    weight: p.integer({ default: 1, onChange: 'update', constraints: [range(0, 256)] }),
    admin_state_up: adminStateUp,
    subnet: p.ref('neutron.subnet'),
    tags: p.list({ onChange: 'update' }),
  },
});

const quota = describeResource({
  type: 'OS::Octavia::Quota',
  doc: "A project's limits on load balancers and their parts.",
  properties: {
    project: p.ref('keystone.project', { required: true }),
    healthmonitor: quotaLimit,
    listener: quotaLimit,
    loadbalancer: quotaLimit,
    pool: quotaLimit,
    member: quotaLimit,
  },
  check: checkQuota,
});

export const types: readonly ResourceType[] = [
  flavor,
  flavorProfile,
  healthMonitor,
  l7Policy,
  l7Rule,
  listener,
  loadBalancer,
  pool,
  poolMember,
  quota,
];
