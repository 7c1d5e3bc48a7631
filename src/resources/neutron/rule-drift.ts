import { type Context, type Deviation, deviations } from '../kit/index.ts';
import { type RuleFields, type SecurityGroup, securityGroupRules, securityGroups } from './api.ts';
import { defaultRules, isEgress } from './default-rules.ts';
import { withDefaultEgress } from './group-rules.ts';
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
  // Most groups have just the usual rules, and it takes no request to see that.
  const usual = withDefaultEgress(written);
  if (live.length === usual.size && live.every((rule) => usual.has(ruleText(rule)))) return [];

  // Where the defaults are hidden, any egress rule could be one of them.
  const defaults = (await defaultRules(context.cloud, id)) ?? live.filter(isEgress);
  const wanted = withDefaultEgress(written, defaults);
  const others = live.filter((rule) => !wanted.has(ruleText(rule)));
  const excused = new Set(defaults.filter((rule) => !isEgress(rule)).map(ruleText));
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
