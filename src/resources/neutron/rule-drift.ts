import { type Cloud, CloudError } from '../../openstack/index.ts';
import { type Context, type Deviation, deviations } from '../kit/index.ts';
import { type RuleFields, type SecurityGroup, securityGroupRules, securityGroups } from './api.ts';
import { withOpenEgress } from './group-rules.ts';
import { ruleText } from './rules.ts';

/**
 * How a group's rules differ from its properties. Rules that are resources of their own, or that the cloud
 * gives every new group, are not drift.
 */
export async function ruleDrift(
  context: Context,
  { id, security_group_rules: live }: SecurityGroup,
  written: readonly RuleFields[],
): Promise<Deviation[]> {
  const wanted = withOpenEgress(written);
  const others = live.filter((rule) => !wanted.has(ruleText(rule)));
  const excused = new Set(others.length > 0 ? await defaultIngress(context.cloud, id) : []);
  for (const rule of others) if (await context.isResource(rule.id)) excused.add(ruleText(rule));

  const shown = live.map(ruleText).filter((text) => wanted.has(text) || !excused.has(text));
  return deviations({ rules: [...wanted.keys()].sort() }, { rules: shown.sort() });
}

/** Deletes only the rules that the plan showed, though more may have been added since. */
export async function removeStrayRules(
  { cloud }: Context,
  id: string,
  { expected, actual }: Deviation,
): Promise<void> {
  const stray = (actual as string[]).filter((text) => !(expected as string[]).includes(text));
  for (const rule of (await securityGroups.get(cloud, id)).security_group_rules) {
    if (stray.includes(ruleText(rule))) await securityGroupRules.delete(cloud, rule.id);
  }
}

/**
 * The ingress rules that the cloud gives every new group. An older Neutron has none, and an operator may
 * hide the list from members.
 */
async function defaultIngress(cloud: Cloud, group: string): Promise<string[]> {
  const query = { used_in_non_default_sg: true, direction: 'ingress' };
  const rules = await cloud.network
    .list<RuleFields>(['default-security-group-rules'], 'default_security_group_rules', { query })
    .catch((error) => {
      if (error instanceof CloudError && [403, 404].includes(error.facts.status ?? 0)) return [];
      throw error;
    });
  return rules.map((rule) =>
    ruleText({ ...rule, ...(rule.remote_group_id === 'PARENT' && { remote_group_id: group }) }),
  );
}
