import { defineResource, inTermsOf, isSet, type Props, p } from '../kit/index.ts';
import { canonicalAddress } from '../neutron/index.ts';
import { securityGroup as neutronGroup } from '../neutron/security-group.ts';

const ruleFields = {
  CidrIp: p.string({ canonical: canonicalAddress, doc: 'The addresses at the other end. By default, any.' }),
  FromPort: p.string({ doc: 'The first port or, for ICMP, the type. -1 means any.' }),
  ToPort: p.string({ doc: 'The last port or, for ICMP, the code. -1 means any.' }),
  IpProtocol: p.string({ doc: 'By name or number. -1 means any.' }),
  SourceSecurityGroupId: p.string({ lookup: 'neutron.security_group', doc: 'The group at the other end.' }),
  SourceSecurityGroupName: p.string({ lookup: 'neutron.security_group', doc: 'The same, by name.' }),
  SourceSecurityGroupOwnerId: p.string({ unimplemented: true }),
};

const properties = {
  GroupDescription: p.string({ required: true }),
  VpcId: p.string({ doc: "Only a label: Neutron's groups work on any network." }),
  SecurityGroupIngress: p.listOf(p.record(ruleFields), {
    onChange: 'update',
    unordered: true,
    doc: 'What may come in.',
  }),
  SecurityGroupEgress: p.listOf(p.record(ruleFields), {
    onChange: 'update',
    unordered: true,
    doc: 'What may go out. By default, anything.',
  }),
};

type Rule = Props<typeof ruleFields>;

export const securityGroup = defineResource({
  type: 'AWS::EC2::SecurityGroup',
  doc: "A Neutron security group, with its rules in EC2's terms.",
  properties,

  ...inTermsOf<Props<typeof properties>>(neutronGroup, (props) => ({
    description: props.GroupDescription,
    rules: [
      ...(props.SecurityGroupIngress ?? []).map((rule) => asNeutronRule('ingress', rule)),
      ...(props.SecurityGroupEgress ?? []).map((rule) => asNeutronRule('egress', rule)),
    ],
  })),

  undeployable(props) {
    for (const key of ['SecurityGroupIngress', 'SecurityGroupEgress'] as const) {
      const reason = props[key]?.map(whyUndeployable).find(Boolean);
      if (reason) return { key, reason };
    }
    return undefined;
  },
});

function asNeutronRule(direction: string, rule: Rule): object {
  const remote_group_id = rule.SourceSecurityGroupId || rule.SourceSecurityGroupName;
  const port = (text = '-1'): number | undefined => (Number(text) >= 0 ? Number(text) : undefined);
  return {
    direction,
    ethertype: rule.CidrIp?.includes(':') ? 'IPv6' : 'IPv4',
    protocol: rule.IpProtocol === '-1' ? undefined : rule.IpProtocol,
    port_range_min: port(rule.FromPort),
    port_range_max: port(rule.ToPort),
    remote_mode: remote_group_id ? 'remote_group_id' : 'remote_ip_prefix',
    remote_group_id,
    remote_ip_prefix: rule.CidrIp || undefined,
  };
}

function whyUndeployable({
  FromPort,
  ToPort,
  CidrIp,
  SourceSecurityGroupId,
  SourceSecurityGroupName,
}: Rule): string | undefined {
  if ([FromPort, ToPort].some((port) => isSet(port) && !/^\s*-?\d+\s*$/.test(port)))
    return 'A port must be a number.';
  return CidrIp && (SourceSecurityGroupId || SourceSecurityGroupName)
    ? 'A rule can have "CidrIp" or a source group, but not both.'
    : undefined;
}
