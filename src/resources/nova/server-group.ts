import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import {
  type Context,
  defineResource,
  type ListedObject,
  type OpenObject,
  oneOf,
  type Props,
  p,
} from '../kit/index.ts';

const properties = {
  name: p.string({ doc: 'Generated if absent.' }),
  policies: p.listOf(p.string(), {
    default: ['anti-affinity'],
    constraints: [oneOf('anti-affinity', 'affinity', 'soft-anti-affinity', 'soft-affinity')],
    doc: 'A list of one policy: whether the members share a host or avoid each other, and how strictly.',
  }),
  rules: p.record(
    { max_server_per_host: p.number({ doc: 'How many members one host may carry under anti-affinity.' }) },
    { doc: 'Refinements of the policy.' },
  ),
};

interface ServerGroup {
  readonly id: string;
  readonly name: string;
}

const SOFT_POLICIES = '2.15';
const RULES = '2.64';

export const serverGroup = defineResource({
  type: 'OS::Nova::ServerGroup',
  doc: 'Tells the scheduler to keep servers together or apart. A server joins by the hint `group`.',
  properties,

  async read({ cloud }, { id }) {
    const microversion = (await cloud.compute.supports(RULES)) ? RULES : SOFT_POLICIES;
    const request = cloud.compute.get<{ server_group: ServerGroup }>(['os-server-groups', id], {
      microversion,
    });
    return (await unlessMissing(request))?.server_group;
  },

  async create(context, props) {
    const { policies, rules } = props;
    const hasRules = rules?.max_server_per_host !== undefined;
    const placement = hasRules ? { policy: policies[0], rules } : { policies: policies.slice(0, 1) };
    const made = await context.cloud.compute.post<{ server_group: ServerGroup }>(
      ['os-server-groups'],
      { server_group: { name: groupName(context, props), ...placement } },
      { microversion: hasRules ? RULES : SOFT_POLICIES },
    );
    return made.server_group.id;
  },

  list: listGroups,

  async find(context, props) {
    const groups = await listGroups(context.cloud);
    return groups.filter(({ name }) => name === groupName(context, props)).map(({ id }) => id);
  },

  naturalKey: (context, props) => `server group ${groupName(context, props)}`,

  async delete({ cloud }, { id }) {
    await unlessMissing(cloud.compute.delete(['os-server-groups', id]));
  },

  check({ policies }, _report, _given, warn) {
    if (policies.length > 1)
      warn(['policies'], 'A server group has one policy, so only the first has effect.');
  },

  undeployable: ({ policies }) =>
    policies.length > 0 ? undefined : { key: 'policies', reason: 'A server group needs a policy.' },

  planning: { needs: () => ({ 'compute.server_groups': 1 }) },
  capture: {
    sketch: ({ policy, policies, rules }: OpenObject) => ({
      properties: {
        policies: policy ? [policy] : policies,
        rules: Object.keys(rules ?? {}).length > 0 ? rules : undefined,
      },
    }),
  },
});

function groupName(context: Context, { name }: Props<typeof properties>): string {
  return name || context.physicalName();
}

async function listGroups(cloud: Cloud): Promise<ListedObject[]> {
  const microversion = (await cloud.compute.supports(RULES)) ? RULES : SOFT_POLICIES;
  const groups = new Map<string, ServerGroup>();
  // Nova pages server groups by offset, with no link to the next page.
  for (let offset = -1; offset < groups.size; ) {
    offset = groups.size;
    const options = { microversion, query: { offset } };
    for (const group of await cloud.compute.list<ServerGroup>(['os-server-groups'], 'server_groups', options))
      groups.set(group.id, group);
  }
  return [...groups.values()].map((live) => ({
    id: live.id,
    name: live.name,
    label: `server group ${live.name}`,
    live,
  }));
}
