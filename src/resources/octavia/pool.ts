import {
  adminStateUp,
  contributedBy,
  defineResource,
  fieldAttributes,
  nameAndDescription,
  oneOf,
  type Props,
  p,
  range,
} from '../kit/index.ts';
import { ADDRESS } from '../neutron/index.ts';
import { healthMonitors, membersOf, pools } from './api.ts';
import { memberCapture, monitorCapture, poolCapture } from './capture.ts';
import { checkPool } from './checks.ts';
import { protocol } from './listener.ts';
import { partHandlers } from './parts.ts';
import { healthMonitorFields, sessionPersistence } from './shared-fields.ts';

const poolProperties = {
  ...nameAndDescription,
  admin_state_up: adminStateUp,
  session_persistence: sessionPersistence,
  lb_algorithm: p.string({
    required: true,
    onChange: 'update',
    constraints: [oneOf('ROUND_ROBIN', 'LEAST_CONNECTIONS', 'SOURCE_IP', 'SOURCE_IP_PORT')],
    doc: 'How a member is chosen.',
  }),
  listener: p.ref('octavia.listener', { doc: 'The listener whose default pool it becomes.' }),
  loadbalancer: p.ref('octavia.loadbalancer', { doc: 'By default, that of `listener`.' }),
  protocol,
  tls_enabled: p.boolean({
    default: false,
    onChange: 'update',
    doc: 'Whether traffic to members is encrypted.',
  }),
};

type PoolProps = Props<typeof poolProperties>;

export const pool = defineResource({
  type: 'OS::Octavia::Pool',
  doc: 'The members among which traffic is spread.',
  properties: poolProperties,

  ...partHandlers<PoolProps>(pools, (props) => props, {
    fields: ({ name, listener, loadbalancer, session_persistence, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      listener_id: listener,
      loadbalancer_id: loadbalancer,
      // Octavia merges this map into the old one, so a removed cookie name must be cleared explicitly.
      session_persistence: session_persistence && {
        ...session_persistence,
        cookie_name: session_persistence.cookie_name ?? null,
      },
    }),
    defaults: { session_persistence: null },
  }),

  attributes: fieldAttributes<PoolProps>({
    healthmonitor_id: [
      'string',
      'The id of its health monitor.',
      [],
      contributedBy('OS::Octavia::HealthMonitor', 'pool'),
    ],
    listeners: [
      'string',
      'The listeners that use it, each as a map with an "id".',
      [],
      contributedBy('OS::Octavia::Listener', 'default_pool'),
    ],
    members: [
      'list',
      'Its members, each as a map with an "id".',
      [],
      contributedBy('OS::Octavia::PoolMember', 'pool'),
    ],
  }),
  check: checkPool,

  naming: { provides: { kind: 'octavia.pool', name: ({ name }) => name } },
  planning: { claims: ({ listener }) => (listener ? [{ key: `default pool of listener ${listener}` }] : []) },
  capture: poolCapture,
});

const memberProperties = {
  pool: p.ref('octavia.pool', { required: true }),
  address: p.string({ ...ADDRESS, required: true }),
  protocol_port: p.integer({ required: true, constraints: [range(1, 65535)] }),
  monitor_address: p.string({ ...ADDRESS, doc: 'Where probes go, if not to `address`.' }),
  monitor_port: p.integer({
    constraints: [range(1, 65535)],
    doc: 'Where probes go, if not to `protocol_port`.',
  }),
  weight: p.integer({
    default: 1,
    onChange: 'update',
    constraints: [range(0, 256)],
    doc: 'Its share of the traffic.',
  }),
  admin_state_up: adminStateUp,
  subnet: p.ref('neutron.subnet', {
    doc: "The subnet to reach it through. By default, the load balancer's.",
  }),
  tags: p.list({ onChange: 'update', unordered: true, doc: 'Labels to search by.' }),
};

export const poolMember = defineResource({
  type: 'OS::Octavia::PoolMember',
  doc: 'One address and port in a pool.',
  properties: memberProperties,

  ...partHandlers<Props<typeof memberProperties>>(
    ({ pool }) => membersOf(pool),
    (props) => props,
    {
      fields: ({ pool, subnet, ...rest }) => ({ ...rest, subnet_id: subnet }),
      key: ['address', 'protocol_port'],
      defaults: { tags: [] },
    },
  ),

  planning: {
    claims: ({ pool, address, protocol_port }) => [
      { key: `port ${protocol_port} of ${address} in pool ${pool}` },
    ],
  },
  deletion: { deletedWith: ({ pool }) => [pool] },
  capture: memberCapture,
});

const monitorProperties = {
  pool: p.ref('octavia.pool', { required: true }),
  type: p.string({ required: true, constraints: [oneOf('PING', 'TCP', 'HTTP', 'HTTPS', 'UDP-CONNECT')] }),
  tenant_id: p.string({ doc: "It has no effect: a monitor is in its pool's project." }),
  ...healthMonitorFields,
};

type MonitorProps = Props<typeof monitorProperties>;

export const healthMonitor = defineResource({
  type: 'OS::Octavia::HealthMonitor',
  doc: "Probes a pool's members, and keeps traffic from those that fail.",
  properties: monitorProperties,

  ...partHandlers<MonitorProps>(healthMonitors, (props) => props, {
    fields: ({ pool, tenant_id, ...rest }) => ({ ...rest, pool_id: pool }),
    key: ['pool_id'],
    defaults: { http_method: 'GET', url_path: '/', expected_codes: '200' },
  }),
  async find({ cloud }, props) {
    const id = (await pools.read(cloud, props.pool))?.healthmonitor_id;
    return id ? [String(id)] : [];
  },

  attributes: fieldAttributes<MonitorProps>({ pools: ['list', 'Its pool, as a map with an "id".', []] }),

  planning: { claims: ({ pool }) => [{ key: `health monitor of pool ${pool}` }] },
  deletion: { deletedWith: ({ pool }) => [pool] },
  capture: monitorCapture,
});
