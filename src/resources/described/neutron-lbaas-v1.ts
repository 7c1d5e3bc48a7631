import { adminStateUp, custom, describeResource, oneOf, p, type ResourceType, range } from '../kit/index.ts';
import { checkPersistence } from '../octavia/checks.ts';

const loadBalancer = describeResource({
  type: 'OS::Neutron::LoadBalancer',
  doc: 'Puts servers in a pool of LBaaS v1. Use OS::Octavia::LoadBalancer instead.',
  support: 'hidden',
  properties: {
    pool_id: p.string({ required: true, onChange: 'update' }),
    protocol_port: p.integer({ required: true, constraints: [range(0, 65535)] }),
    members: p.list({ onChange: 'update' }),
  },
});

const pool = describeResource({
  type: 'OS::Neutron::Pool',
  doc: 'A pool of LBaaS v1, with its address. Use OS::Octavia::Pool instead.',
  support: 'hidden',
  properties: {
    protocol: p.string({ required: true, constraints: [oneOf('TCP', 'HTTP', 'HTTPS')] }),
    subnet_id: p.string({ constraints: [custom('neutron.subnet')], support: 'hidden', renamedTo: 'subnet' }),
    subnet: p.ref('neutron.subnet', { required: true }),
    lb_method: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('ROUND_ROBIN', 'LEAST_CONNECTIONS', 'SOURCE_IP')],
    }),
    name: p.string(),
    description: p.string({ onChange: 'update' }),
    admin_state_up: adminStateUp,
    provider: p.string({ constraints: [custom('neutron.lb.provider')] }),
    vip: p.record(
      {
        name: p.string(),
        description: p.string(),
        subnet: p.ref('neutron.subnet'),
        address: p.string({ constraints: [custom('ip_addr')] }),
        connection_limit: p.integer(),
        protocol_port: p.integer({ required: true }),
        session_persistence: p.record({
          type: p.string({ required: true, constraints: [oneOf('SOURCE_IP', 'HTTP_COOKIE', 'APP_COOKIE')] }),
          cookie_name: p.string(),
        }),
        admin_state_up: p.boolean({ default: true }),
      },
      { required: true },
    ),
    monitors: p.list({ default: [], onChange: 'update' }),
  },
  attributes: {
    admin_state_up: { type: 'string' },
    name: { type: 'string' },
    protocol: { type: 'string' },
    subnet_id: { type: 'string' },
    lb_method: { type: 'string' },
    description: { type: 'string' },
    tenant_id: { type: 'string' },
    vip: { type: 'map' },
    provider: { type: 'string' },
  },
  check: ({ vip }, report) =>
    checkPersistence(vip.session_persistence, ['vip', 'session_persistence'], report),
});

const poolMember = describeResource({
  type: 'OS::Neutron::PoolMember',
  doc: 'A pool member of LBaaS v1. Use OS::Octavia::PoolMember instead.',
  support: 'hidden',
  properties: {
    pool_id: p.string({ required: true, onChange: 'update' }),
    address: p.string({ required: true, constraints: [custom('ip_addr')] }),
    protocol_port: p.integer({ required: true, constraints: [range(0, 65535)] }),
    weight: p.integer({ onChange: 'update', constraints: [range(0, 256)] }),
    admin_state_up: p.boolean({ default: true }),
  },
  attributes: {
    admin_state_up: { type: 'string' },
    tenant_id: { type: 'string' },
    weight: { type: 'string' },
    address: { type: 'string' },
    pool_id: { type: 'string' },
    protocol_port: { type: 'string' },
  },
});

const healthMonitor = describeResource({
  type: 'OS::Neutron::HealthMonitor',
  doc: 'A health check of LBaaS v1. Use OS::Octavia::HealthMonitor instead.',
  support: 'hidden',
  properties: {
    delay: p.integer({ required: true, onChange: 'update' }),
    type: p.string({ required: true, constraints: [oneOf('PING', 'TCP', 'HTTP', 'HTTPS')] }),
    max_retries: p.integer({ required: true, onChange: 'update' }),
    timeout: p.integer({ required: true, onChange: 'update' }),
    admin_state_up: adminStateUp,
    http_method: p.string({ onChange: 'update' }),
    expected_codes: p.string({ onChange: 'update' }),
    url_path: p.string({ onChange: 'update' }),
  },
  attributes: {
    admin_state_up: { type: 'string' },
    delay: { type: 'string' },
    expected_codes: { type: 'list' },
    http_method: { type: 'string' },
    max_retries: { type: 'string' },
    timeout: { type: 'string' },
    type: { type: 'string' },
    url_path: { type: 'string' },
    tenant_id: { type: 'string' },
  },
});

export const types: readonly ResourceType[] = [loadBalancer, pool, poolMember, healthMonitor];
