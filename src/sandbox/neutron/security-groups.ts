import { flag, shape, text } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import type { SecurityGroup, Standard } from '../rows/neutron.ts';
import { type Collection, standard } from './collection.ts';
import { GROUP } from './kinds.ts';
import { addRule } from './security-rules.ts';

type DefaultRule = Omit<Parameters<typeof addRule>[1], 'security_group_id'>;

const fields = shape({ name: text, description: text, stateful: flag });

export function defaultGroup(world: World): SecurityGroup {
  return world.securityGroups.first('name', 'default') ?? addDefaultGroup(world);
}

/** The rules that the operator gives every new group. */
export function defaultRules({ rules: { defaultEgress } }: World): DefaultRule[] {
  if (defaultEgress === 'none') return [];
  const traffic =
    defaultEgress === 'https' ? { protocol: 'tcp', port_range_min: 443, port_range_max: 443 } : {};
  return (['IPv4', 'IPv6'] as const).map((ethertype) => ({ direction: 'egress', ethertype, ...traffic }));
}

function addGroup(world: World, given: ReturnType<typeof fields>, base: Standard): SecurityGroup {
  const group = { ...base, name: '', stateful: true, shared: false, ...given };
  world.securityGroups.put(group);
  for (const rule of defaultRules(world)) {
    const ruleBase = { ...standard(world, base.project_id), description: null };
    addRule(world, { security_group_id: group.id, ...rule }, ruleBase);
  }
  return group;
}

function addDefaultGroup(world: World): SecurityGroup {
  const group = addGroup(world, { name: 'default', description: 'Default security group' }, standard(world));
  for (const ethertype of ['IPv4', 'IPv6'] as const) {
    const rule = { security_group_id: group.id, remote_group_id: group.id, ethertype };
    addRule(world, { ...rule, direction: 'ingress' }, { ...standard(world), description: null });
  }
  return group;
}

function read(body: unknown): ReturnType<typeof fields> {
  const given = fields(body, 'security_group');
  if (given.name?.toLowerCase() === 'default')
    refuse(409, 'The project already has its default security group.', 'SecurityGroupDefaultAlreadyExists');
  return given;
}

function refuseIfUsed(world: World, { id }: SecurityGroup): void {
  if (world.ports.count('security_groups', id) > 0)
    refuse(409, `Security group ${id} is in use.`, 'SecurityGroupInUse');
}

export const securityGroups: Collection<SecurityGroup> = {
  ...GROUP,
  filters: ['name', 'stateful', 'shared'],
  create(world, body, base) {
    const given = read(body);
    demand(world, 'network.security_group');
    return addGroup(world, given, base);
  },
  update(world, group, body) {
    const changes = read(body);
    if (group.name === 'default' && 'name' in changes)
      refuse(409, 'The default security group cannot be renamed.', 'SecurityGroupCannotUpdateDefault');
    if (changes.stateful === !group.stateful) refuseIfUsed(world, group);
    return changes;
  },
  remove(world, group) {
    refuseIfUsed(world, group);
    if (group.name === 'default')
      refuse(409, 'The default security group cannot be deleted.', 'SecurityGroupCannotRemoveDefault');
    // Other groups' rules that refer to this group are deleted too.
    for (const index of ['security_group_id', 'remote_group_id'] as const)
      for (const rule of world.securityRules.where(index, group.id)) world.securityRules.delete(rule.id);
    world.securityGroups.delete(group.id);
  },
  show: (world, group) => ({
    ...group,
    security_group_rules: world.securityRules.where('security_group_id', group.id),
  }),
};
