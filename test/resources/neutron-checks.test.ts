import { describe, expect, it } from 'vitest';
import { fromPlain, toPlain, UNKNOWN } from '../../src/document/index.ts';
import { findType, normalise } from '../../src/resources/index.ts';

const check = (type, properties) => normalise(findType(`OS::Neutron::${type}`), fromPlain(properties));
const network = 'n';
const cidr = '10.0.0.0/24';

describe('as Heat does', () => {
  it.each([
    ['Net', { value_specs: { shared: true } }, /"shared" is not allowed/],
    ['Port', { network, fixed_ips: [{ subnet: 's' }], no_fixed_ips: true }, /no_fixed_ips/],
    ['Subnet', { network }, /exactly one/],
    ['Subnet', { network, cidr, subnetpool: 'p' }, /exactly one/],
    ['Subnet', { network, cidr, prefixlen: 24 }, /prefixlen/],
    ['Subnet', { network, cidr, ipv6_ra_mode: 'slaac' }, /only for IPv6/],
    [
      'Subnet',
      {
        network,
        cidr: 'fd00::/64',
        ip_version: 6,
        ipv6_ra_mode: 'slaac',
        ipv6_address_mode: 'dhcpv6-stateful',
      },
      /must agree/,
    ],
    ['Subnet', { network, cidr, gateway_ip: 'x' }, /gateway_ip/],
    ['Router', { ha: true, distributed: true }, /both/],
    ['Router', { ha: true, l3_agent_id: 'a', l3_agent_ids: ['b'] }, /both/],
    ['Router', { distributed: true, l3_agent_id: 'a' }, /agents/],
    ['Router', { l3_agent_ids: ['a', 'b'] }, /more than one/],
    ['RouterInterface', { router: 'r' }, /exactly one/],
    ['RouterInterface', { router: 'r', subnet_id: 's', port: 'p' }, /exactly one/],
    ['FloatingIP', { floating_network: 'p', fixed_ip_address: '10.0.0.1' }, /port_id/],
    ['SecurityGroup', { name: 'default' }, /default/],
    ['SecurityGroupRule', { security_group: 'g', remote_group: 'h', remote_ip_prefix: cidr }, /both/],
    ['SecurityGroupRule', { security_group: 'g', port_range_min: 5, port_range_max: 1 }, /less than/],
  ])('refuses a %s with %j', (type, properties, message) => {
    expect(check(type, properties).problems).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  it.each([
    ['Port', { network, value_specs: { port_security_enabled: false }, fixed_ips: [], no_fixed_ips: true }],
    ['Subnet', { network, subnetpool: 'p', prefixlen: 24, gateway_ip: '~' }],
    ['Subnet', { network, cidr: UNKNOWN, gateway_ip: UNKNOWN, ip_version: UNKNOWN, ipv6_ra_mode: 'slaac' }],
    ['RouterInterface', { router: 'r', subnet: UNKNOWN }],
    ['SecurityGroupRule', { security_group: 'g', protocol: 'icmp', port_range_min: 8, port_range_max: 0 }],
    ['SecurityGroupRule', { security_group: 'g', protocol: 112 }],
  ])('accepts a %s with %j', (type, properties) => {
    expect(check(type, properties).problems).toEqual([]);
  });
});

it.each([
  ['Subnet', 'cidr', '10.0.0.9/24', '10.0.0.0/24'],
  ['Subnet', 'cidr', 'FD00:000C:0:0::1/64', 'fd00:c::/64'],
  ['Subnet', 'gateway_ip', 'fd00:0:0:1:0:0:0:0015', 'fd00:0:0:1::15'],
  ['Subnet', 'gateway_ip', 'fd00:1:0:1:1:1:1:1', 'fd00:1:0:1:1:1:1:1'],
  ['Subnet', 'gateway_ip', '::FFFF:a00:1', '::ffff:10.0.0.1'],
  ['Subnet', 'gateway_ip', null, ''],
  ['Port', 'mac_address', 'FA-16-3E-0-0-1', 'fa:16:3e:00:00:01'],
  ['Port', 'mac_address', 'fa16.3e00.1', 'fa:16:3e:00:00:01'],
])("spells a %s's %s %j as %j", (type, key, written, canonical) => {
  expect(toPlain(check(type, { network, [key]: written }).values)[key]).toBe(canonical);
});

it.each([
  [{ remote_group_id: 'g' }, [/not limited to that group/]],
  [{ remote_mode: 'remote_group_id', remote_ip_prefix: cidr }, [/"remote_ip_prefix" of a rule is ignored/]],
  [{ remote_mode: 'remote_group_id', remote_group_id: 'g' }, []],
])('warns of what the remote_mode of %j leaves unused', (rule, expected) => {
  const { warnings } = check('SecurityGroup', { rules: [rule] });
  expect(warnings.map(({ message }) => message)).toEqual(expected.map((text) => expect.stringMatching(text)));
});
