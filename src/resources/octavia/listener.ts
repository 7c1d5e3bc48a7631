import {
  adminStateUp,
  type Claim,
  contributedBy,
  defineResource,
  fieldAttributes,
  LATER,
  nameAndDescription,
  oneOf,
  type Props,
  p,
  range,
} from '../kit/index.ts';
import { PREFIX } from '../neutron/index.ts';
import { listeners, pools } from './api.ts';
import { listenerCapture } from './capture.ts';
import { checkListener } from './checks.ts';
import { partHandlers } from './parts.ts';

export const protocol = p.string({
  required: true,
  constraints: [oneOf('TCP', 'HTTP', 'HTTPS', 'TERMINATED_HTTPS', 'PROXY', 'UDP')],
});

const properties = {
  ...nameAndDescription,
  protocol_port: p.integer({ required: true, constraints: [range(1, 65535)] }),
  protocol,
  loadbalancer: p.ref('octavia.loadbalancer', { doc: 'By default, that of `default_pool`.' }),
  default_pool: p.ref('octavia.pool', {
    onChange: 'update',
    doc: 'Where traffic goes that no L7 policy matches.',
  }),
  admin_state_up: adminStateUp,
  default_tls_container_ref: p.string({ onChange: 'update', doc: "The URL of Barbican's certificate." }),
  sni_container_refs: p.list({ onChange: 'update', doc: 'More certificates, chosen by host name.' }),
  connection_limit: p.integer({
    default: -1,
    onChange: 'update',
    constraints: [range(-1)],
    doc: '-1 means none.',
  }),
  tenant_id: p.string({ doc: "It has no effect: a listener is in its load balancer's project." }),
  allowed_cidrs: p.listOf(p.string(PREFIX), {
    onChange: 'update',
    unordered: true,
    doc: 'The only addresses that may connect. By default, any may.',
  }),
};

type ListenerProps = Props<typeof properties>;

export const listener = defineResource({
  type: 'OS::Octavia::Listener',
  doc: 'A port on which a load balancer takes traffic.',
  properties,

  ...partHandlers<ListenerProps>(
    listeners,
    ({ loadbalancer, default_pool }) => ({ loadbalancer, pool: default_pool }),
    {
      fields: ({ name, loadbalancer, default_pool, tenant_id, ...rest }, context) => ({
        ...rest,
        name: name ?? context.physicalName(),
        loadbalancer_id: loadbalancer,
        default_pool_id: default_pool,
      }),
      async initial({ cloud }, { loadbalancer, default_pool = '' }) {
        return {
          loadbalancer_id: loadbalancer ?? (await pools.get(cloud, default_pool)).loadbalancers?.[0]?.id,
        };
      },
      defaults: {
        default_pool_id: null,
        default_tls_container_ref: null,
        sni_container_refs: [],
        allowed_cidrs: null,
      },
    },
  ),

  attributes: fieldAttributes<ListenerProps>({
    loadbalancers: ['list', 'Its load balancer, as a map with an "id".', []],
    default_pool_id: [
      'string',
      'The id of its default pool.',
      ['default_pool'],
      contributedBy('OS::Octavia::Pool', 'listener'),
    ],
  }),
  check: checkListener,

  naming: { provides: { kind: 'octavia.listener', name: ({ name }) => name } },
  impact: {
    openings: ({ protocol, protocol_port, allowed_cidrs = [] }) =>
      allowed_cidrs.length === 0 || allowed_cidrs.some((cidr) => cidr.endsWith('/0'))
        ? [{ ports: `${protocol} ${Number.isNaN(protocol_port) ? LATER : protocol_port}`, certain: true }]
        : [],
  },
  planning: {
    claims({ loadbalancer, default_pool, protocol, protocol_port }): Claim<ListenerProps>[] {
      const owner = loadbalancer
        ? `load balancer ${loadbalancer}`
        : `the load balancer of pool ${default_pool}`;
      return [{ key: `${protocol === 'UDP' ? 'UDP' : 'TCP'} port ${protocol_port} of ${owner}` }];
    },
  },
  capture: listenerCapture,
});
