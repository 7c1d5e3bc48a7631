import { fail } from '../../document/index.ts';
import type { Context } from '../kit/index.ts';
import { type Rule, type RuleFields, securityGroupRules, securityGroups } from './api.ts';
import { defaultRules, isEgress, OPEN_EGRESS } from './default-rules.ts';
import { ruleText } from './rules.ts';

/** A group's rules, by their `ruleText`. */
type Rules = ReadonlyMap<string, RuleFields>;

/** A group's rules in full: the written ones and, unless one of them is for egress, the default ones that are. */
export function withDefaultEgress(
  written: readonly RuleFields[],
  defaults: readonly RuleFields[] = OPEN_EGRESS,
): Rules {
  return byText(written.some(isEgress) ? written : [...written, ...defaults.filter(isEgress)]);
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

/**
 * Touches only the rules that change, so that traffic flows on and rules added by others stay.
 * @param hasDrifted Default rules that are missing are put back.
 */
export async function changeRules(
  context: Context,
  id: string,
  written: readonly RuleFields[],
  writtenEarlier: readonly (readonly RuleFields[])[],
  hasDrifted: boolean,
): Promise<void> {
  const defaults = await defaultsToApply(context, id, written, writtenEarlier, hasDrifted);
  const wanted = withDefaultEgress(written, defaults);
  // The group may be older than the operator's defaults.
  const replaced = written.some(isEgress) ? [...defaults, ...OPEN_EGRESS] : defaults;
  const earlier = writtenEarlier.map((rules) => withDefaultEgress(rules, replaced));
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

/** The cloud's default rules, if the update must add or remove any. Otherwise it leaves them as they are. */
async function defaultsToApply(
  { cloud }: Context,
  id: string,
  written: readonly RuleFields[],
  writtenEarlier: readonly (readonly RuleFields[])[],
  hasDrifted: boolean,
): Promise<readonly RuleFields[]> {
  const hasEgress = written.some(isEgress);
  const switches = writtenEarlier.some((rules) => rules.some(isEgress) !== hasEgress);
  if (!switches && !hasDrifted) return [];
  const defaults = await defaultRules(cloud, id);
  if (!defaults && switches && !hasEgress) {
    fail(
      'not-visible',
      'The cloud hides its default rules, which the group needs in place of its egress rules.',
      {
        hint: 'Write the egress rules that you want, such as "{direction: egress}" for all of IPv4.',
      },
    );
  }
  return defaults ?? [];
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
