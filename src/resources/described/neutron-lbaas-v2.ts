import {
  adminStateUp,
  custom,
  describeResource,
  nameAndDescription,
  oneOf,
  p,
  type ResourceType,
  range,
} from '../kit/index.ts';
import { checkL7Policy, checkL7Rule, checkListener, checkPool } from '../octavia/checks.ts';
import { l7RuleFields } from '../octavia/shared-fields.ts';

const healthMonitor = describeResource({
  type: 'OS::Neutron::LBaaS::HealthMonitor',
  doc: 'A health check of LBaaS v2. Use OS::Octavia::HealthMonitor instead.',
  properties: {
    admin_state_up: adminStateUp,
    delay: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
    expected_codes: p.string({ default: '200', onChange: 'update' }),
    http_method: p.string({
      default: 'GET',
      onChange: 'update',
      constraints: [oneOf('GET', 'HEAD', 'POST', 'PUT', 'DELETE', 'TRACE', 'OPTIONS', 'CONNECT', 'PATCH')],
    }),
    max_retries: p.integer({ required: true, onChange: 'update', constraints: [range(1, 10)] }),
    pool: p.string({ required: true, constraints: [custom('neutron.lbaas.pool')] }),
    timeout: p.integer({ required: true, onChange: 'update', constraints: [range(0)] }),
    type: p.string({ required: true, constraints: [oneOf('PING', 'TCP', 'HTTP', 'HTTPS')] }),
    url_path: p.string({ default: '/', onChange: 'update' }),
    tenant_id: p.string(),
  },
  attributes: { pools: { type: 'list' } },
});

const l7Policy = describeResource({
  type: 'OS::Neutron::LBaaS::L7Policy',
  doc: 'An HTTP policy of LBaaS v2. Use OS::Octavia::L7Policy instead.',
  properties: {
    name: p.string({ onChange: 'update' }),
    description: p.string({ onChange: 'update' }),
    admin_state_up: adminStateUp,
    action: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('REJECT', 'REDIRECT_TO_POOL', 'REDIRECT_TO_URL')],
    }),
    redirect_pool: p.string({ onChange: 'update', constraints: [custom('neutron.lbaas.pool')] }),
    redirect_url: p.string({ onChange: 'update' }),
    position: p.number({ onChange: 'update', constraints: [range(1)] }),
    listener: p.ref('neutron.lbaas.listener', { required: true }),
  },
  attributes: { rules: { type: 'list' } },
  check: checkL7Policy,
});

const l7Rule = describeResource({
  type: 'OS::Neutron::LBaaS::L7Rule',
  doc: 'An HTTP rule of LBaaS v2. Use OS::Octavia::L7Rule instead.',
  properties: {
    l7policy: p.string({ required: true }),
    ...l7RuleFields,
  },
  check: checkL7Rule,
});

const listener = describeResource({
  type: 'OS::Neutron::LBaaS::Listener',
  doc: 'A listener of LBaaS v2. Use OS::Octavia::Listener instead.',
  properties: {
    ...nameAndDescription,
    protocol_port: p.integer({ required: true, constraints: [range(1, 65535)] }),
    protocol: p.string({ required: true, constraints: [oneOf('TCP', 'HTTP', 'HTTPS', 'TERMINATED_HTTPS')] }),
    loadbalancer: p.ref('neutron.lbaas.loadbalancer'),
    default_pool: p.ref('neutron.lbaas.pool', { onChange: 'update' }),
    admin_state_up: adminStateUp,
    default_tls_container_ref: p.string({ onChange: 'update' }),
    sni_container_refs: p.list({ onChange: 'update' }),
    connection_limit: p.integer({ default: -1, onChange: 'update', constraints: [range(-1)] }),
    tenant_id: p.string(),
  },
  attributes: {
    loadbalancers: { type: 'list' },
    default_pool_id: { type: 'string' },
  },
  check: checkListener,
});

const loadBalancer = describeResource({
  type: 'OS::Neutron::LBaaS::LoadBalancer',
  doc: 'A load balancer of LBaaS v2. Use OS::Octavia::LoadBalancer instead.',
  properties: {
    ...nameAndDescription,
    provider: p.string({ constraints: [custom('neutron.lbaas.provider')] }),
    vip_address: p.string({ constraints: [custom('ip_addr')] }),
    vip_subnet: p.ref('neutron.subnet', { required: true }),
    admin_state_up: adminStateUp,
    tenant_id: p.string({ constraints: [custom('keystone.project')] }),
  },
  attributes: {
    vip_address: { type: 'string' },
    vip_port_id: { type: 'string' },
    vip_subnet_id: { type: 'string' },
    pools: { type: 'list' },
  },
});

const pool = describeResource({
  type: 'OS::Neutron::LBaaS::Pool',
  doc: 'A pool of LBaaS v2. Use OS::Octavia::Pool instead.',
  properties: {
    ...nameAndDescription,
    admin_state_up: adminStateUp,
    session_persistence: p.record({
      type: p.string({ required: true, constraints: [oneOf('SOURCE_IP', 'HTTP_COOKIE', 'APP_COOKIE')] }),
      cookie_name: p.string(),
    }),
    lb_algorithm: p.string({
      required: true,
      onChange: 'update',
      constraints: [oneOf('ROUND_ROBIN', 'LEAST_CONNECTIONS', 'SOURCE_IP')],
    }),
    listener: p.ref('neutron.lbaas.listener'),
    loadbalancer: p.ref('neutron.lbaas.loadbalancer'),
    protocol: p.string({ required: true, constraints: [oneOf('TCP', 'HTTP', 'HTTPS')] }),
  },
  attributes: {
    healthmonitor_id: { type: 'string' },
    listeners: { type: 'string' },
    members: { type: 'list' },
  },
  check: checkPool,
});

const poolMember = describeResource({
  type: 'OS::Neutron::LBaaS::PoolMember',
  doc: 'A pool member of LBaaS v2. Use OS::Octavia::PoolMember instead.',
  properties: {
    pool: p.string({ required: true, constraints: [custom('neutron.lbaas.pool')] }),
    address: p.string({ required: true, constraints: [custom('ip_addr')] }),
    protocol_port: p.integer({ required: true, constraints: [range(1, 65535)] }),
    weight: p.integer({ default: 1, onChange: 'update', constraints: [range(0, 256)] }),
    admin_state_up: adminStateUp,
    subnet: p.ref('neutron.subnet', { required: true }),
  },
  attributes: {
    address: { type: 'string' },
    pool_id: { type: 'string' },
  },
});

export const types: readonly ResourceType[] = [
  healthMonitor,
  l7Policy,
  l7Rule,
  listener,
  loadBalancer,
  pool,
  poolMember,
];
