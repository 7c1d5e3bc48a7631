import { describe, expect, it } from 'vitest';
import { NETWORK, neutron, ref, startStack } from './neutron-stack.ts';
import { expectReplacement, walk } from './neutron-walk.ts';

const anything = expect.anything();

/** A description of the user's own moves Hearth's mark to a tag. */
const MARK = expect.stringMatching(/^hearth:/);

describe('Net', () => {
  it('is updated in place', async () => {
    const stack = await startStack();
    await walk(
      stack,
      {},
      ['Net', 'networks', {}],
      [
        [
          {
            name: 'réseau 1',
            admin_state_up: false,
            port_security_enabled: false,
            dns_domain: 'a.test.',
            tags: ['x'],
          },
        ],
        [
          { name: 'réseau 2', dns_domain: 'b.test.', tags: ['y', 'y'] },
          { name: 'réseau 2', dns_domain: 'b.test.', tags: ['y'], port_security_enabled: true },
        ],
        [{ value_specs: { description: 'mine' } }, { description: 'mine', dns_domain: '', tags: [MARK] }],
      ],
    );
    await stack.down();
  });

  it('is made with what a create call cannot take, and is replaced with its subnet', async () => {
    const stack = await startStack();
    const subnet = neutron('Subnet', { network: ref('subject'), cidr: '10.72.0.0/24' });
    await stack.up({
      subnet,
      subject: neutron('Net', { tags: ['t'], value_specs: { description: 'mine', mtu: 1300 } }),
    });
    expect(await stack.read('networks', 'subject')).toMatchObject({
      tags: expect.arrayContaining(['t', MARK]),
      description: 'mine',
      mtu: 1300,
    });

    const subject = neutron('Net', { tenant_id: stack.cloud.identity.projectId });
    expect((await expectReplacement(stack, 'networks', { subnet, subject })).subnets).toHaveLength(1);
    await stack.down();
  });
});

describe('Subnet', () => {
  const subnet = (properties) => ({
    net: NETWORK.net,
    subject: neutron('Subnet', { network: ref('net'), ...properties }),
  });

  it('is updated in place', async () => {
    const stack = await startStack();
    const route = (nexthop) => [{ destination: '192.0.2.0/24', nexthop }];
    const pool = (end) => [{ start: '10.72.0.10', end }];
    await walk(
      stack,
      { net: NETWORK.net },
      [
        'Subnet',
        'subnets',
        { network: ref('net'), cidr: '10.72.0.0/24', allocation_pools: pool('10.72.0.15') },
      ],
      [
        [
          {
            name: 'a',
            enable_dhcp: false,
            dns_nameservers: ['10.0.0.2', '10.0.0.1'],
            host_routes: route('10.72.0.8'),
            allocation_pools: pool('10.72.0.20'),
            tags: ['x'],
          },
        ],
        [
          {
            name: 'b',
            dns_nameservers: ['10.0.0.1', '10.0.0.2'],
            host_routes: route('10.72.0.9'),
            allocation_pools: pool('10.72.0.30'),
          },
        ],
      ],
    );
    await stack.down();
  });

  it.each([
    [4, '10.72.0.0/24', '10.72.0.100'],
    [6, 'fd72:0:0::/64', 'FD72::0100'],
  ])('moves an IPv%i gateway to where a new subnet would have it', async (ip_version, cidr, address) => {
    const stack = await startStack();
    const layout = async (name) => {
      const { gateway_ip, allocation_pools } = await stack.read('subnets', name);
      return { gateway_ip, pools: allocation_pools.map(({ start, end }) => `${start}-${end}`).sort() };
    };
    await stack.up(subnet({ cidr, ip_version }));
    for (const [index, gateway_ip] of [address, null].entries()) {
      await stack.up({
        ...subnet({ cidr, ip_version, gateway_ip }),
        other: NETWORK.net,
        [`fresh${index}`]: neutron('Subnet', { network: ref('other'), cidr, ip_version, gateway_ip }),
      });
      expect(await layout('subject')).toEqual(await layout(`fresh${index}`));
    }
    await stack.down();
  });

  it('is left with no gateway and no pool when those properties are taken out, as in Heat', async () => {
    const stack = await startStack();
    const allocation_pools = [{ start: '10.72.0.10', end: '10.72.0.20' }];
    await stack.up(subnet({ cidr: '10.72.0.0/24', gateway_ip: '10.72.0.254', allocation_pools }));
    await stack.up(subnet({ cidr: '10.72.0.0/24' }));
    expect(await stack.read('subnets', 'subject')).toMatchObject({ gateway_ip: null, allocation_pools: [] });
    await stack.down();
  });

  it('is untouched by another spelling, and is replaced by a range that overlaps its own', async () => {
    const stack = await startStack();
    await stack.up(subnet({ cidr: 'fd72:c::/64', ip_version: 6 }));
    await stack.expectSettled({
      net: NETWORK.net,
      subject: neutron('Subnet', { network_id: ref('net'), cidr: 'FD72:000C:0::5/64', ip_version: '6' }),
    });
    const wider = subnet({ cidr: 'fd72:c::/56', ip_version: 6 });
    expect((await expectReplacement(stack, 'subnets', wider)).cidr).toBe('fd72:c::/56');
    await stack.down();
  });
});

describe('Router', () => {
  it('is updated in place, and replaced for its zones', async () => {
    const stack = await startStack();
    await walk(
      stack,
      {},
      ['Router', 'routers', {}],
      [
        [
          { name: 'a', admin_state_up: false, tags: ['x'], external_gateway_info: { network: 'public' } },
          { name: 'a', admin_state_up: false, tags: ['x'], external_gateway_info: { network_id: anything } },
        ],
        [
          { name: 'b', value_specs: { description: 'mine' } },
          { name: 'b', description: 'mine', external_gateway_info: null },
        ],
      ],
    );
    await expectReplacement(stack, 'routers', {
      subject: neutron('Router', { availability_zone_hints: [] }),
    });
    await stack.down();
  });
});

describe('RouterInterface', () => {
  const routers = { one: neutron('Router', {}), two: neutron('Router', {}) };
  const owners = async (stack) =>
    (await stack.list('ports', { network_id: await stack.idOf('net') })).map(({ device_id }) => device_id);

  it('moves a subnet to another router, and then goes by a port', async () => {
    const stack = await startStack();
    const link = (properties) => ({ ...NETWORK, ...routers, link: neutron('RouterInterface', properties) });
    await stack.up(link({ router_id: ref('one'), subnet_id: ref('subnet') }));
    const [one, two] = [await stack.idOf('one'), await stack.idOf('two')];
    expect(await stack.idOf('link')).toBe(`${one}:subnet_id=${await stack.idOf('subnet')}`);

    await stack.up(link({ router: ref('two'), subnet: ref('subnet') }));
    expect(await owners(stack)).toEqual([two]);

    const port = neutron('Port', { network: ref('net') });
    await stack.up({ ...link({ router: ref('one'), port: ref('port') }), port });
    expect(await owners(stack)).toEqual([one]);
    await stack.expectSettled();

    await expect(stack.up({ ...link({ router: ref('two'), port: ref('port') }), port })).rejects.toThrow(
      /another port/,
    );
    expect(await owners(stack)).toEqual([one]);
    await stack.down();
  });
});

describe('SecurityGroup', () => {
  const OPEN = ['egress IPv4', 'egress IPv6'];
  const tcp = (port, more = {}) => ({ protocol: 'tcp', port_range_min: port, port_range_max: port, ...more });
  const group = (rules, more = {}) => ({ subject: neutron('SecurityGroup', { rules }), ...more });
  const alone = (properties) =>
    neutron('SecurityGroupRule', { security_group: ref('subject'), ...properties });

  async function rulesOf(stack) {
    const { id, security_group_rules: rules } = await stack.read('security-groups', 'subject');
    const remote = (rule) =>
      rule.remote_ip_prefix ?? (rule.remote_group_id === id ? 'self' : rule.remote_group_id);
    return rules
      .map((rule) => [rule.direction, rule.ethertype, rule.protocol, rule.port_range_min, remote(rule)])
      .map((words) => words.filter(Boolean).join(' '))
      .sort();
  }

  it('is updated in place', async () => {
    const stack = await startStack();
    await walk(
      stack,
      {},
      ['SecurityGroup', 'security-groups', {}],
      [[{ name: 'a', description: 'one' }], [{ name: 'b', description: 'two' }]],
    );
    await stack.down();
  });

  it('has exactly its rules, with open egress unless it limits that', async () => {
    const stack = await startStack();
    const egress = tcp(443, { direction: 'egress' });
    for (const [rules, expected] of [
      [
        [egress, { remote_mode: 'remote_group_id' }],
        ['egress IPv4 tcp 443', 'ingress IPv4 self'],
      ],
      [
        [tcp(22), tcp('22', { protocol: 'TCP' })],
        [...OPEN, 'ingress IPv4 tcp 22'],
      ],
      [[tcp(22, { remote_ip_prefix: '0.0.0.0/0' })], [...OPEN, 'ingress IPv4 tcp 22 0.0.0.0/0']],
      [
        [
          { direction: 'egress' },
          { ethertype: 'IPv6', protocol: 'icmp', remote_ip_prefix: 'FD72:0::/64' },
          { protocol: 'udp', port_range_min: 1, port_range_max: 65535 },
        ],
        ['egress IPv4', 'ingress IPv4 udp', 'ingress IPv6 ipv6-icmp fd72::/64'],
      ],
      [[], OPEN],
    ]) {
      await stack.up(group(rules));
      expect(await rulesOf(stack)).toEqual(expected);
    }
    await stack.down();
  });

  it('keeps the rules that do not change, and those that stand alone', async () => {
    const stack = await startStack();
    const ids = async () =>
      (await stack.read('security-groups', 'subject')).security_group_rules.map(({ id }) => id);
    await stack.up(group([tcp(22)], { rule: alone(tcp(25)) }));
    const before = await ids();
    await stack.up(group([tcp(80), tcp(22)], { rule: alone(tcp(25)) }));
    expect(await ids()).toEqual(expect.arrayContaining(before));
    await stack.expectSettled(group([tcp(22), tcp(80)], { rule: alone(tcp(25)) }));
    await stack.down();
  });

  it('loses no rule that is moved out, described, renamed and moved back in', async () => {
    const stack = await startStack();
    for (const resources of [
      group([tcp(22)]),
      group([], { rule: alone(tcp(22)) }),
      group([], { rule: alone(tcp(22, { description: 'ssh' })) }),
      group([], { renamed: alone(tcp(22)) }),
      group([tcp(22)]),
    ]) {
      await stack.up(resources);
      expect(await rulesOf(stack)).toEqual([...OPEN, 'ingress IPv4 tcp 22']);
    }
    await stack.down();
  });
});

it.each([
  ['Net', { shared: true }],
  ['Net', { dhcp_agent_ids: ['a'] }],
  ['Router', { l3_agent_ids: ['a'] }],
  ['Port', { propagate_uplink_status: false }],
])('a %s gets past an update to %j, which the cloud refuses', async (type, refused) => {
  const stack = await startStack();
  const base = type === 'Port' ? { network: ref('net') } : {};
  const resources = (more) => ({ net: NETWORK.net, subject: neutron(type, { ...base, ...more }) });
  await stack.up(resources({}));
  const id = await stack.idOf('subject');
  await expect(stack.up(resources(refused))).rejects.toThrow(/Neutron refused/);
  await stack.up(resources({ name: 'mended' }));
  expect(await stack.read(`${type === 'Net' ? 'network' : type.toLowerCase()}s`, 'subject')).toMatchObject({
    id,
    name: 'mended',
  });
  await stack.expectSettled();
  await stack.down();
});
