import {
  Collection,
  checkSizes,
  custom,
  defineResource,
  length,
  type OpenObject,
  oneOf,
  type Property,
  type Props,
  p,
  range,
  restHandlers,
} from '../kit/index.ts';
import { covers } from './addresses.ts';
import { subnetPoolCapture } from './capture/networks.ts';
import { common, PREFIX, setTags } from './common.ts';

const scopes = new Collection<OpenObject>('network', ['address-scopes'], 'address_scope');
const pools = new Collection<OpenObject>('network', ['subnetpools'], 'subnetpool');

const scopeProperties = {
  name: common.name,
  shared: p.boolean({
    default: false,
    onChange: 'update',
    doc: 'Whether every project may use it.',
    changeExceptions: 'A change from true to false is refused.',
  }),
  tenant_id: p.string({ ...common.tenant_id, constraints: [custom('keystone.project')] }),
  ip_version: p.integer({ default: 4, constraints: [oneOf(4, 6)] }),
};

export const addressScope = defineResource({
  type: 'OS::Neutron::AddressScope',
  doc: 'A space within which the addresses of subnet pools never overlap.',
  properties: scopeProperties,

  ...restHandlers<Props<typeof scopeProperties>, OpenObject>(scopes, {
    fields: ({ name, ...rest }, context) => ({ ...rest, name: name ?? context.physicalName() }),
    key: ['name'],
  }),

  naming: { provides: { kind: 'neutron.address_scope', name: ({ name }) => name } },
  planning: {
    judge: (key, _before, after) =>
      key === 'shared' && !after.shared
        ? { effect: 'refuse', note: 'Neutron never unshares an address scope' }
        : undefined,
  },
  deletion: { heldByDependents: true },
  capture: { list: ({ cloud }) => scopes.list(cloud, { project_id: cloud.identity.projectId }) },
});

function prefixLength(doc: string): Property<number | undefined> {
  const history = 'Taking it away leaves the last value.';
  return p.integer({ onChange: 'update', constraints: [range(0)], history, doc });
}

const poolProperties = {
  name: common.name,
  prefixes: p.listOf(p.string(PREFIX), {
    required: true,
    onChange: 'update',
    unordered: true,
    constraints: [length(1)],
    history: 'A pool never shrinks, not even in a rollback.',
    doc: 'The addresses to give out. An update can only add to them.',
    changeExceptions: 'A change that takes addresses away is refused.',
  }),
  address_scope: p.ref('neutron.address_scope', { onChange: 'update' }),
  default_quota: p.integer({
    onChange: 'update',
    constraints: [range(0)],
    history: 'Taking it away leaves the last value.',
    doc: 'How many addresses each project may take or, for IPv6, how many /64 subnets.',
  }),
  default_prefixlen: prefixLength('The prefix length of a subnet that asks for none.'),
  min_prefixlen: prefixLength('The shortest prefix that a subnet may ask for.'),
  max_prefixlen: prefixLength('The longest prefix that a subnet may ask for.'),
  is_default: p.boolean({
    default: false,
    onChange: 'update',
    doc: "Whether it is the cloud's default. For administrators.",
  }),
  tenant_id: common.tenant_id,
  shared: p.boolean({ default: false, doc: 'Whether every project may use it.' }),
  tags: common.tags,
};

export const subnetPool = defineResource({
  type: 'OS::Neutron::SubnetPool',
  doc: 'Prefixes from which subnets get their ranges.',
  properties: poolProperties,

  ...restHandlers<Props<typeof poolProperties>, OpenObject>(pools, {
    fields: ({ name, address_scope, tags, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      address_scope_id: address_scope,
    }),
    defaults: { address_scope_id: null },
    amend: (_context, { forms }, { prefixes }) =>
      prefixes
        ? { prefixes: [...new Set([...(prefixes as string[]), ...forms.flatMap((form) => form.prefixes)])] }
        : {},
    complete: (context, self, update) => setTags(context, pools, self, update),
  }),

  check: (props, report) =>
    checkSizes(props, ['min_prefixlen', 'default_prefixlen', 'max_prefixlen'], report),

  naming: { provides: { kind: 'neutron.subnetpool', name: ({ name }) => name } },
  planning: {
    judge: (key, before, after) =>
      key === 'prefixes' && !covers(after.prefixes, before.prefixes)
        ? { effect: 'refuse', note: 'Neutron takes no addresses out of a pool' }
        : undefined,
  },
  deletion: { heldByDependents: true },
  capture: subnetPoolCapture,
});
