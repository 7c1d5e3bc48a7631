import { integer, invalid, listOf, oneOf, shape, unwrap } from '../core/checks.ts';
import { type Call, noContent, ok, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import { PROJECT, USER, type World } from '../core/world.ts';
import type { ServerGroup } from '../rows/nova.ts';
import { name } from './fields.ts';

/** From this microversion a group has one `policy` and its `rules`, in place of `policies`. */
const RULES = 64;

const policy = oneOf('affinity', 'anti-affinity', 'soft-affinity', 'soft-anti-affinity');
const withRules = shape(
  { name, policy, rules: shape({ max_server_per_host: integer(1) }) },
  'name',
  'policy',
);
const withPolicies = shape({ name, policies: listOf(policy, 1) }, 'name', 'policies');

function read({ body, version }: Call): Omit<ServerGroup, 'id'> {
  if (version >= RULES) return { rules: {}, ...unwrap(body, 'server_group', withRules) };
  const given = unwrap(body, 'server_group', withPolicies);
  const [only = invalid('policies', 'it needs one policy')] = given.policies;
  if (only.startsWith('soft') && version < 15) invalid('policies', 'a soft policy needs microversion 2.15');
  return { name: given.name, policy: only, rules: {} };
}

export function showGroup(world: World, { id, name, policy, rules }: ServerGroup, version: number): object {
  return {
    id,
    name,
    members: world.servers.where('group_id', id).map((server) => server.id),
    ...(version >= RULES ? { policy, rules } : { policies: [policy], metadata: {} }),
    ...(version >= 13 && { project_id: PROJECT, user_id: USER }),
  };
}

function findGroup(world: World, id: string): ServerGroup {
  return world.serverGroups.get(id) ?? refuse(404, `Server group ${id} could not be found.`);
}

export const serverGroupRoutes: Routes = {
  'POST os-server-groups': (world, call) => {
    const given = read(call);
    if (Object.keys(given.rules).length > 0 && given.policy !== 'anti-affinity')
      refuse(400, 'Rules are for the anti-affinity policy alone.');
    demand(world, 'compute.server_groups');
    const group = world.serverGroups.put({ id: world.random.uuid(), ...given });
    return ok({ server_group: showGroup(world, group, call.version) });
  },
  // Server groups are paged by offset, with no link to the next page.
  'GET os-server-groups': (world, { query, version }) => {
    const offset = integer(0)(query.get('offset') ?? 0, 'offset');
    const limit = Math.min(integer(0)(query.get('limit') ?? 0, 'limit') || Infinity, world.rules.pageSize);
    const groups = world.serverGroups.all().slice(offset, offset + limit);
    return ok({ server_groups: groups.map((group) => showGroup(world, group, version)) });
  },
  'GET os-server-groups/*': (world, { id, version }) =>
    ok({ server_group: showGroup(world, findGroup(world, id), version) }),
  'DELETE os-server-groups/*': (world, { id }) => {
    world.serverGroups.delete(findGroup(world, id).id);
    for (const member of world.servers.where('group_id', id))
      world.servers.patch(member.id, { group_id: null });
    return noContent;
  },
};
