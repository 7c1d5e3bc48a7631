import { type Cloud, CloudError } from '../../openstack/index.ts';
import type { RuleFields } from './api.ts';

/** The rules that a new group gets, unless the cloud's operator has chosen others. */
export const OPEN_EGRESS: readonly RuleFields[] = [
  { direction: 'egress', ethertype: 'IPv4' },
  { direction: 'egress', ethertype: 'IPv6' },
];

export function isEgress({ direction }: RuleFields): boolean {
  return direction === 'egress';
}

/** The rules that the cloud would give this group if it were new, or `undefined` if its policy hides them. */
export async function defaultRules(cloud: Cloud, group: string): Promise<readonly RuleFields[] | undefined> {
  const query = { used_in_non_default_sg: true };
  try {
    const rules = await cloud.network.list<RuleFields>(
      ['default-security-group-rules'],
      'default_security_group_rules',
      { query },
    );
    return rules.map((rule) => ruleOfGroup(rule, group));
  } catch (error) {
    const status = error instanceof CloudError && error.facts.status;
    // A Neutron without this list has no other defaults.
    if (status === 404) return OPEN_EGRESS;
    if (status === 403) return undefined;
    throw error;
  }
}

function ruleOfGroup(rule: RuleFields, group: string): RuleFields {
  return {
    direction: rule.direction,
    ethertype: rule.ethertype,
    protocol: rule.protocol ?? undefined,
    port_range_min: rule.port_range_min ?? undefined,
    port_range_max: rule.port_range_max ?? undefined,
    remote_ip_prefix: rule.remote_ip_prefix ?? undefined,
    remote_group_id: rule.remote_group_id === 'PARENT' ? group : (rule.remote_group_id ?? undefined),
    remote_address_group_id: rule.remote_address_group_id ?? undefined,
  };
}
