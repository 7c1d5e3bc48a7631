import { anything, type Check, flag, integer, listOf, nullable, oneOf, text, uuid } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import type { World } from '../core/world.ts';
import type { Fields, KindName, Part } from '../rows/octavia.ts';

type Checks = Readonly<Record<string, Check<unknown>>>;

export interface Kind {
  /** The kind's route, in which a `*` stands for the parent's id. */
  readonly path: string;
  readonly plural: string;
  /** The fields that can be set only on create. */
  readonly fixed: Checks;
  readonly changeable: Checks;
  readonly defaults: Fields;
  /** Fields whose values, taken together, must differ among the children of one parent. */
  readonly unique?: readonly string[];
}

const NAMED = { name: text, description: text, tags: listOf(text) };
const port = integer(1, 65535);
const protocol = oneOf('TCP', 'HTTP', 'HTTPS', 'TERMINATED_HTTPS', 'PROXY', 'UDP');

export const KINDS: Readonly<Record<KindName, Kind>> = {
  loadbalancer: {
    path: 'loadbalancers',
    plural: 'loadbalancers',
    fixed: { vip_subnet_id: uuid, vip_address: text, provider: text },
    changeable: NAMED,
    defaults: { provider: 'sandbox', flavor_id: null },
  },
  listener: {
    path: 'listeners',
    plural: 'listeners',
    fixed: { loadbalancer_id: uuid, protocol, protocol_port: port },
    changeable: {
      ...NAMED,
      default_pool_id: nullable(uuid),
      connection_limit: integer(-1),
      allowed_cidrs: nullable(listOf(text)),
      default_tls_container_ref: nullable(text),
      sni_container_refs: listOf(text),
    },
    defaults: {
      connection_limit: -1,
      default_pool_id: null,
      allowed_cidrs: null,
      default_tls_container_ref: null,
      sni_container_refs: [],
    },
    unique: ['protocol_port'],
  },
  pool: {
    path: 'pools',
    plural: 'pools',
    fixed: { loadbalancer_id: uuid, listener_id: uuid, protocol },
    changeable: { ...NAMED, lb_algorithm: text, session_persistence: anything, tls_enabled: flag },
    defaults: { session_persistence: null, tls_enabled: false },
  },
  member: {
    path: 'pools/*/members',
    plural: 'members',
    fixed: { address: text, protocol_port: port, subnet_id: uuid, monitor_address: text, monitor_port: port },
    changeable: { weight: integer(0, 256), tags: listOf(text) },
    defaults: { tags: [] },
    unique: ['address', 'protocol_port'],
  },
  healthmonitor: {
    path: 'healthmonitors',
    plural: 'healthmonitors',
    fixed: { pool_id: uuid, type: text },
    changeable: {
      ...{ delay: integer(0), timeout: integer(0), max_retries: integer(1, 10) },
      ...{ http_method: text, url_path: text, expected_codes: text },
    },
    defaults: { http_method: 'GET', url_path: '/', expected_codes: '200' },
    unique: [],
  },
  l7policy: {
    path: 'l7policies',
    plural: 'l7policies',
    fixed: { listener_id: uuid },
    changeable: { ...NAMED, action: text, position: integer(1), redirect_pool_id: uuid, redirect_url: text },
    defaults: { position: 1 },
  },
  rule: {
    path: 'l7policies/*/rules',
    plural: 'rules',
    fixed: {},
    changeable: { type: text, compare_type: text, key: nullable(text), value: text, invert: flag },
    defaults: { key: null },
  },
};

export function findPart(world: World, kind: KindName, id: unknown): Part {
  const part = world.balancerParts.get(String(id));
  return part?.kind === kind ? part : refuse(404, `There is no ${kind} ${id}.`);
}

export function childrenOf(world: World, { id }: Pick<Part, 'id'>, kind: KindName): Part[] {
  return world.balancerParts.where('parent', id).filter((part) => part.kind === kind);
}

export function listenersOf(world: World, pool: Part): Part[] {
  return childrenOf(world, { id: pool.balancer }, 'listener').filter(
    ({ fields }) => fields.default_pool_id === pool.id,
  );
}

export function showPart(world: World, part: Part): Fields {
  const { id, kind, status, fields, balancer, parent } = part;
  const idsOf = (parts: readonly Pick<Part, 'id'>[]): object[] => parts.map(({ id }) => ({ id }));
  const within = (child: KindName): object[] => idsOf(childrenOf(world, part, child));
  const loadbalancers = [{ id: balancer }];
  const links: Partial<Record<KindName, () => Fields>> = {
    loadbalancer: () => ({ listeners: within('listener'), pools: within('pool') }),
    listener: () => ({ loadbalancers, l7policies: within('l7policy') }),
    pool: () => ({
      loadbalancers,
      listeners: idsOf(listenersOf(world, part)),
      members: within('member'),
      healthmonitor_id: childrenOf(world, part, 'healthmonitor')[0]?.id ?? null,
    }),
    healthmonitor: () => ({ pools: [{ id: parent }] }),
    l7policy: () => ({ listener_id: parent, rules: within('rule') }),
  };
  return {
    ...{ id, name: '', description: '', tags: [], admin_state_up: true, provisioning_status: status },
    ...KINDS[kind].defaults,
    ...fields,
    ...links[kind]?.(),
  };
}
