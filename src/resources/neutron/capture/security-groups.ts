import { compareText } from '../../../document/index.ts';
import type { Cloud } from '../../../openstack/index.ts';
import { type Capture, type Fields, isMark, listUnderEach, type Survey } from '../../kit/index.ts';
import type { Rule, RuleFields, SecurityGroup } from '../api.ts';
import { defaultRules, isEgress, OPEN_EGRESS } from '../default-rules.ts';
import { ruleText } from '../rules.ts';

const GROUP = 'OS::Neutron::SecurityGroup';
const DEFAULT_GROUP = 'default';
const OCTAVIAS_GROUP = /^lb-[\da-f-]{36}$/;

/** A rule with the id of its group. */
type GroupRule = Rule & { readonly security_group: string };

export const securityGroupCapture: Capture<SecurityGroup> = {
  usual: { stateful: true },
  async sketch(group, survey) {
    const { id, name, description, security_group_rules: all } = group;
    if (name === DEFAULT_GROUP) return { isImplied: true, wellKnownAs: DEFAULT_GROUP };
    if (OCTAVIAS_GROUP.test(name ?? '')) return { isImplied: true };

    const hasUsualEgress = textOf(all.filter(isEgress)) === textOf(await survey.once(usualEgress));
    const written: Rule[] = [];
    for (const rule of all) {
      const isLeftOut = isEgress(rule) ? hasUsualEgress : await standsAlone(rule, group, survey);
      if (!isLeftOut) written.push(rule);
    }
    written.sort((left, right) => compareText(sortKey(left), sortKey(right)));
    return {
      whyNot: whyNotWritable(all, hasUsualEgress),
      properties: {
        // The client fills a missing description with the name.
        description: description && description !== name ? description : undefined,
        rules: written.map((rule) => inlineRule(rule, id)),
      },
    };
  },
};

export const ruleCapture: Capture<GroupRule> = {
  list: async (survey) =>
    listUnderEach(
      await survey.all<SecurityGroup>(GROUP),
      'security_group',
      (group) => group.security_group_rules,
    ),
  async sketch(rule, survey) {
    const group = await survey.get<SecurityGroup>(GROUP, rule.security_group);
    if (!group || !(await standsAlone(rule, group, survey))) return { isImplied: true, belongsTo: group?.id };
    return {
      belongsTo: group.id,
      isIntegral: true,
      whyNot: rule.protocol ? addressGroupIn([rule]) : 'a rule that stands alone must name a protocol',
    };
  },
};

/** An import would add or delete rules to match the template, so a group is written exactly or not at all. */
function whyNotWritable(rules: readonly Rule[], hasUsualEgress: boolean): string | undefined {
  if (hasUsualEgress || rules.some(isEgress)) return addressGroupIn(rules);
  return 'it has no egress rule, and a template would give it the default ones';
}

function addressGroupIn(rules: readonly Rule[]): string | undefined {
  const isUsed = rules.some(({ remote_address_group_id }) => remote_address_group_id);
  return isUsed ? 'a template cannot name an address group' : undefined;
}

/**
 * Whether the rule is a resource of its own: one that was added to the default group, or one by which two groups
 * refer to each other.
 */
async function standsAlone(rule: Rule, group: SecurityGroup, survey: Survey): Promise<boolean> {
  const { remote_group_id: remote, protocol } = rule;
  if (group.name === DEFAULT_GROUP) {
    const isAmongMembers = remote === group.id && !protocol;
    const usual = [...OPEN_EGRESS, ...(await survey.once(usualEgress))].map(ruleText);
    return !isAmongMembers && !usual.includes(ruleText(rule));
  }
  if (isEgress(rule) || !protocol || !remote || remote === group.id) return false;

  const reached = new Set([remote]);
  for (const id of reached) {
    const next = await survey.get<SecurityGroup>(GROUP, id);
    if (next?.name === DEFAULT_GROUP) continue;
    for (const { remote_group_id } of next?.security_group_rules ?? [])
      if (remote_group_id) reached.add(remote_group_id);
  }
  return reached.has(group.id);
}

async function usualEgress(cloud: Cloud): Promise<RuleFields[]> {
  return ((await defaultRules(cloud, '')) ?? OPEN_EGRESS).filter(isEgress);
}

function inlineRule(rule: Rule, group: string): Fields {
  const { direction, ethertype, protocol, port_range_min, port_range_max, remote_group_id: remote } = rule;
  const given = {
    description: isMark(rule.description) ? null : rule.description || null,
    ...{ direction, ethertype, protocol, port_range_min, port_range_max },
    remote_ip_prefix: rule.remote_ip_prefix,
    remote_mode: remote && 'remote_group_id',
    remote_group_id: remote === group ? null : remote,
  };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}

function textOf(rules: readonly RuleFields[]): string {
  return rules.map(ruleText).sort().join('\n');
}

/** Ingress comes first, and then the ports in order. */
function sortKey(rule: Rule): string {
  return `${Number(isEgress(rule))} ${String(rule.port_range_min ?? 0).padStart(5, '0')} ${ruleText(rule)}`;
}
