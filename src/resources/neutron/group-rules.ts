import type { Context } from '../kit/index.ts';
import { type Rule, type RuleFields, securityGroupRules, securityGroups } from './api.ts';
import { ruleText } from './rules.ts';

/** A group's rules, by their `ruleText`. */
type Rules = ReadonlyMap<string, RuleFields>;

const OPEN_EGRESS: readonly RuleFields[] = [
  { direction: 'egress', ethertype: 'IPv4' },
  { direction: 'egress', ethertype: 'IPv6' },
];

/** A group's rules in full: the written ones, with open egress unless one of them is for egress. */
export function withOpenEgress(written: readonly RuleFields[]): Rules {
  return byText(written.some(isEgress) ? written : [...written, ...OPEN_EGRESS]);
}

/**
 * Gives a new group its rules. It starts with the cloud's defaults, of which the template's egress rules
 * replace those for egress.
 */
export async function addFirstRules(
  context: Context,
  id: string,
  written: readonly RuleFields[],
): Promise<void> {
  if (written.length === 0) return;
  const wanted = byText(written);
  const { security_group_rules: live } = await securityGroups.get(context.cloud, id);
  const isStale = (rule: Rule): boolean => {
    const twin = wanted.get(ruleText(rule));
    return twin ? !describedAlike(rule, twin, []) : isEgress(rule) && written.some(isEgress);
  };
  await remove(context, live.filter(isStale));
  await addMissing(
    context,
    id,
    wanted,
    live.filter((rule) => !isStale(rule)),
  );
}

/** Touches only the rules that change, so that traffic flows on and rules added by others stay. */
export async function changeRules(
  context: Context,
  id: string,
  written: readonly RuleFields[],
  writtenEarlier: readonly (readonly RuleFields[])[],
): Promise<void> {
  const wanted = withOpenEgress(written);
  const earlier = writtenEarlier.map(withOpenEgress);
  const { security_group_rules: live } = await securityGroups.get(context.cloud, id);

  const kept: Rule[] = [];
  const twins: Rule[] = [];
  const stale: Rule[] = [];
  for (const rule of live) {
    const text = ruleText(rule);
    const twin = wanted.get(text);
    if (twin) {
      // A matching rule made by someone else may be a resource that is about to be deleted, so the group
      // makes its own.
      const former = earlier.flatMap((rules) => rules.get(text) ?? []);
      const isOwn =
        rule.description === (twin.description || context.token) || former.length === earlier.length;
      (isOwn && speltAlike(rule, twin) && describedAlike(rule, twin, former) ? kept : twins).push(rule);
    } else if (earlier.some((rules) => rules.has(text))) stale.push(rule);
  }
  await remove(context, twins);
  await addMissing(context, id, wanted, kept);
  await remove(context, stale);
}

/** Whether two equivalent rules are also written alike, in the fields that Neutron stores as given. */
function speltAlike(left: RuleFields, right: RuleFields): boolean {
  const isNumbered = ({ protocol }: RuleFields): boolean => /^\d+$/.test(protocol ?? '');
  return !left.remote_ip_prefix === !right.remote_ip_prefix && isNumbered(left) === isNumbered(right);
}

/** Whether the rule has the wanted description or, if none is wanted, none that an earlier form gave it. */
function describedAlike(live: Rule, wanted: RuleFields, former: readonly RuleFields[]): boolean {
  if (wanted.description) return live.description === wanted.description;
  return !former.some(({ description }) => description && description === live.description);
}

function isEgress({ direction }: RuleFields): boolean {
  return direction === 'egress';
}

function byText(rules: readonly RuleFields[]): Rules {
  return new Map(rules.map((rule) => [ruleText(rule), rule]));
}

async function addMissing(
  { cloud, token }: Context,
  id: string,
  wanted: Rules,
  live: readonly Rule[],
): Promise<void> {
  const present = byText(live);
  const rules = [...wanted]
    .filter(([text]) => !present.has(text))
    .map(([, rule]) => ({ ...rule, security_group_id: id, description: rule.description || token }));
  if (rules.length > 0) await cloud.network.post(securityGroupRules.route, { security_group_rules: rules });
}

async function remove({ cloud }: Context, rules: readonly Rule[]): Promise<void> {
  for (const { id } of rules) await securityGroupRules.delete(cloud, id);
}
