import { type Deviation, defineResource, oneOf, type Props, p } from '../kit/index.ts';
import { type RuleFields, securityGroupRules } from './api.ts';
import { ruleCapture } from './capture/security-groups.ts';
import { isKnown } from './common.ts';
import { differingFields, PROTOCOLS, ruleOpenings, ruleProperties, ruleText } from './rules.ts';

const PROTOCOL_NUMBERS = Array.from({ length: 256 }, (_, number) => String(number));

const properties = {
  security_group: p.ref('neutron.security_group', {
    required: true,
    doc: 'The group that it is added to.',
  }),
  description: p.string({ doc: 'What it is for.' }),
  ...ruleProperties,
  protocol: p.string({
    default: 'tcp',
    constraints: [oneOf(...PROTOCOL_NUMBERS, ...PROTOCOLS.keys())],
    doc: 'An IP protocol, by name or number.',
  }),
  remote_group: p.ref('neutron.security_group', { doc: 'The group whose ports are at the other end.' }),
};

type RuleProps = Props<typeof properties>;

export const securityGroupRule = defineResource({
  type: 'OS::Neutron::SecurityGroupRule',
  doc: 'One rule of a security group. Standing alone, it lets two groups refer to each other.',
  properties,

  read: ({ cloud }, { id }) => securityGroupRules.read(cloud, id),
  create: async ({ cloud }, props) => (await securityGroupRules.create(cloud, { ...fields(props) })).id,

  // A rule cannot be updated, so its description cannot hold the token for a while.
  async find({ cloud }, props) {
    const rules = await securityGroupRules.list(cloud, { security_group_id: props.security_group });
    return rules.filter((rule) => ruleText(rule) === ruleText(fields(props))).map(({ id }) => id);
  },
  naturalKey: (_, props) => keyOf(props),

  drift: (_context, { props }, live) => deviationsFrom(props, live),

  async driftOfSuccessor({ cloud, isResource }, { props }) {
    const rules = await securityGroupRules.list(cloud, { security_group_id: props.security_group });
    const candidates = rules
      .filter((rule) => isEditOf(props, rule))
      .sort((left, right) => String(right.created_at).localeCompare(String(left.created_at)));
    for (const rule of candidates) if (!(await isResource(rule.id))) return deviationsFrom(props, rule);
    return [];
  },

  delete: ({ cloud }, { id }) => securityGroupRules.delete(cloud, id),

  check({ remote_group, remote_ip_prefix, protocol, port_range_min: min, port_range_max: max }, report) {
    if (isKnown(remote_group) && isKnown(remote_ip_prefix)) {
      report(['remote_group'], 'A rule cannot have both "remote_group" and "remote_ip_prefix".');
    }
    const hasPorts = isKnown(protocol) && !protocol.includes('icmp');
    if (hasPorts && min !== undefined && max !== undefined && max < min) {
      report(['port_range_max'], '"port_range_max" must not be less than "port_range_min".');
    }
  },

  impact: { openings: (props) => ruleOpenings(fields(props)) },
  planning: {
    claims: (props) => [{ key: keyOf(props) }],
    needs: () => ({ 'network.security_group_rule': 1 }),
  },
  deletion: { deletedWith: ({ security_group, remote_group }) => [security_group, remote_group] },
  capture: ruleCapture,
});

function fields({
  security_group,
  remote_group,
  ...rest
}: RuleProps): RuleFields & { security_group_id: string } {
  return { ...rest, security_group_id: security_group, remote_group_id: remote_group };
}

function keyOf(props: RuleProps): string {
  return `rule (${ruleText(fields(props))}) of security group ${props.security_group}`;
}

function deviationsFrom(props: RuleProps, live: RuleFields): Deviation[] {
  const wanted = fields(props);
  return differingFields(wanted, live).map((field) => ({
    property: field === 'remote_group_id' ? 'remote_group' : field,
    expected: wanted[field] ?? null,
    actual: live[field] ?? null,
  }));
}

/** Whether a rule differs from the properties in just one of its protocol, its ports and its other end. */
function isEditOf(props: RuleProps, rule: RuleFields): boolean {
  const aspects = new Set(differingFields(fields(props), rule).map((field) => field.split('_')[0]));
  return aspects.size === 1 && !aspects.has('direction') && !aspects.has('ethertype');
}
