import { LATER, type Opening, oneOf, p, range } from '../kit/index.ts';
import { canonicalAddress } from './addresses.ts';
import type { RuleFields } from './api.ts';
import { PREFIX } from './common.ts';

/** The properties that a rule has, whether it stands alone or inside its group. */
export const ruleProperties = {
  direction: p.string({
    default: 'ingress',
    constraints: [oneOf('ingress', 'egress')],
    doc: 'Whether it is for traffic that comes in or goes out.',
  }),
  ethertype: p.string({ default: 'IPv4', constraints: [oneOf('IPv4', 'IPv6')], doc: 'The IP version.' }),
  port_range_min: p.integer({
    constraints: [range(0, 65535)],
    doc: 'The first port or, for ICMP, the type.',
  }),
  port_range_max: p.integer({ constraints: [range(0, 65535)], doc: 'The last port or, for ICMP, the code.' }),
  remote_ip_prefix: p.string({ ...PREFIX, doc: 'The addresses at the other end. By default, any.' }),
};

/** IANA's numbers for the protocols that Neutron knows by name. */
export const PROTOCOLS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    ah: 51,
    dccp: 33,
    egp: 8,
    esp: 50,
    gre: 47,
    icmp: 1,
    icmpv6: 58,
    igmp: 2,
    'ipv6-encap': 41,
    'ipv6-frag': 44,
    'ipv6-icmp': 58,
    'ipv6-nonxt': 59,
    'ipv6-opts': 60,
    'ipv6-route': 43,
    ospf: 89,
    pgm: 113,
    rsvp: 46,
    sctp: 132,
    tcp: 6,
    udp: 17,
    udplite: 136,
    vrrp: 112,
  }),
);

/** Says what a rule allows. Two rules that Neutron takes for duplicates have the same text. */
export function ruleText(rule: RuleFields): string {
  const { direction, ethertype, port_range_min: min = null, port_range_max: max = null } = rule;
  const everyPort = (min === null && max === null) || (min === 1 && max === 65535);
  const ports = everyPort ? 'any port' : `ports ${min ?? ''}-${max ?? ''}`;
  return `${direction} ${ethertype} protocol ${protocolOf(rule)}, ${ports}, remote ${remoteOf(rule)}`;
}

/** The fields in which two rules differ, leaving out the spellings that Neutron takes for the same. */
export function differingFields(left: RuleFields, right: RuleFields): (keyof RuleFields)[] {
  const canonical = (rule: RuleFields): RuleFields => {
    const { port_range_min: min = null, port_range_max: max = null } = rule;
    const isEveryPort = min === 1 && max === 65535;
    return {
      direction: rule.direction,
      ethertype: rule.ethertype,
      protocol: protocolOf(rule),
      port_range_min: isEveryPort ? null : min,
      port_range_max: isEveryPort ? null : max,
      remote_ip_prefix: rule.remote_group_id ? 'any' : remoteOf(rule),
      remote_group_id: rule.remote_group_id ?? null,
    };
  };
  const [one, other] = [canonical(left), canonical(right)];
  return (Object.keys(one) as (keyof RuleFields)[]).filter((field) => one[field] !== other[field]);
}

/** What the rule lets in from any address, or may once its source is known. */
export function ruleOpenings(rule: RuleFields): Opening[] {
  const remote = remoteOf(rule);
  const isUnsettled = rule.remote_ip_prefix === LATER;
  if (rule.direction === 'egress' || !(remote === 'any' || remote.endsWith('/0') || isUnsettled)) return [];
  const number = protocolOf(rule);
  const [name = number] = [...PROTOCOLS].find(([, known]) => String(known) === number) ?? [];
  const { port_range_min: min, port_range_max: max } = rule;
  const bounds = [...new Set([min, max])].flatMap((port) => (Number.isNaN(port) ? LATER : (port ?? [])));
  const ports = name === 'any' ? 'all' : `${name} ${bounds.join('-') || 'all'}`;
  return [{ ports: rule.ethertype === 'IPv6' ? `${ports} over IPv6` : ports, certain: !isUnsettled }];
}

function protocolOf({ protocol, ethertype }: RuleFields): string {
  const name = protocol?.toLowerCase() || 'any';
  const number = String(PROTOCOLS.get(name) ?? name);
  // Over IPv6, Neutron takes ICMP to mean ICMPv6.
  return number === '1' && ethertype === 'IPv6' ? '58' : number;
}

function remoteOf({ remote_group_id, remote_address_group_id, remote_ip_prefix }: RuleFields): string {
  const prefix = canonicalAddress(remote_ip_prefix ?? '');
  const anywhere = ['', '0.0.0.0/0', '::/0'].includes(prefix);
  return remote_group_id ?? remote_address_group_id ?? (anywhere ? 'any' : prefix);
}
