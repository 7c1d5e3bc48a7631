import { describe, expect, it } from 'vitest';
import { NETWORK, neutron, ref, startStack } from './neutron-stack.ts';

const anything = expect.anything();

/**
 * Takes one resource through `steps` of properties and the fields that the cloud must then show. It
 * must stay the same object, and with the properties taken out again must be as it was created.
 */
async function walk(stack, others, [type, collection, base], steps) {
  const apply = async (properties) => {
    await stack.up({ ...others, subject: neutron(type, { ...base, ...properties }) });
    const { updated_at, revision_number, ...live } = await stack.read(collection, 'subject');
    return live;
  };
  const fresh = await apply({});
  for (const [properties, fields = properties] of steps) {
    expect(await apply(properties), JSON.stringify(properties)).toMatchObject({ ...fields, id: fresh.id });
  }
  expect(await apply({})).toEqual(fresh);
  await stack.expectSettled();
}

async function expectReplacement(stack, collection, resources) {
  const before = await stack.read(collection, 'subject');
  await stack.up(resources);
  const after = await stack.read(collection, 'subject');
  expect(after.id).not.toBe(before.id);
  expect(await stack.list(collection, { id: before.id })).toEqual([]);
  return after;
}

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
        [{ value_specs: { description: 'mine' } }, { description: 'mine', dns_domain: '', tags: [] }],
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
      tags: ['t'],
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

describe('Port', () => {
  const groups = { a: neutron('SecurityGroup', {}), b: neutron('SecurityGroup', {}) };
  const port = (properties) => neutron('Port', { network: ref('net'), ...properties });
  const addressesOf = async (stack, name) =>
    (await stack.read('ports', name)).fixed_ips.map(({ ip_address }) => ip_address).sort();

  it('is updated in place', async () => {
    const stack = await startStack();
    await stack.up({ ...NETWORK, ...groups });
    const [a, b] = [await stack.idOf('a'), await stack.idOf('b')];
    const pairs = (ip_address) => [{ ip_address }];
    await walk(
      stack,
      { ...NETWORK, ...groups },
      ['Port', 'ports', { network: ref('net') }],
      [
        [
          {
            name: 'a',
            admin_state_up: false,
            device_id: 'd1',
            device_owner: 'vip',
            dns_name: 'www',
            security_groups: [a],
            allowed_address_pairs: pairs('10.72.0.200'),
            'binding:vnic_type': 'macvtap',
            tags: ['x'],
          },
        ],
        [
          {
            name: 'b',
            device_id: 'd2',
            dns_name: 'ftp',
            security_groups: [b],
            allowed_address_pairs: pairs('192.0.2.0/24'),
          },
        ],
        [
          { port_security_enabled: false },
          { port_security_enabled: false, security_groups: [], allowed_address_pairs: [] },
        ],
        [{ port_security_enabled: true }, { port_security_enabled: true, security_groups: [anything] }],
        [{ security_groups: [] }],
        [{ value_specs: { port_security_enabled: false } }, { port_security_enabled: false }],
      ],
    );
    await stack.down();
  });

  it('moves between addresses of both IP versions, and none', async () => {
    const stack = await startStack();
    const six = neutron('Subnet', { network: ref('net'), cidr: 'fd72:c::/64', ip_version: 6 });
    const ids = new Set();
    for (const [properties, addresses] of [
      [{ fixed_ips: [{ ip_address: 'fd72:000c:0:0::0015' }] }, ['fd72:c::15']],
      [
        { fixed_ips: [{ subnet_id: ref('subnet'), ip_address: '10.72.0.5' }, { ip_address: 'fd72:c::16' }] },
        ['10.72.0.5', 'fd72:c::16'],
      ],
      [{ no_fixed_ips: true }, []],
      [{}, [expect.stringMatching(/^10\.72\.0\./), expect.stringMatching(/^fd72:c:/)]],
    ]) {
      await stack.up({ ...NETWORK, six, subject: port(properties) });
      expect(await addressesOf(stack, 'subject')).toEqual(addresses);
      ids.add(await stack.idOf('subject'));
    }
    expect(ids.size).toBe(1);
    await stack.down();
  });

  it('gets an IPv4 address back beside the one that it gave itself', async () => {
    const stack = await startStack();
    const modes = { ipv6_address_mode: 'slaac', ipv6_ra_mode: 'slaac' };
    const six = neutron('Subnet', { network: ref('net'), cidr: 'fd72:d::/64', ip_version: 6, ...modes });
    for (const properties of [{}, { no_fixed_ips: true }, {}])
      await stack.up({ ...NETWORK, six, subject: port(properties) });
    expect(await addressesOf(stack, 'subject')).toEqual([
      expect.stringMatching(/^10\.72\.0\./),
      expect.stringMatching(/^fd72:d:/),
    ]);
    await stack.down();
  });

  it('can swap addresses with another', async () => {
    const stack = await startStack();
    const at = (ip_address) => port({ fixed_ips: [{ ip_address }] });
    await stack.up({ ...NETWORK, a: at('10.72.0.5'), b: at('10.72.0.6') });
    await stack.up({ ...NETWORK, a: at('10.72.0.6'), b: at('10.72.0.5') });
    expect([await addressesOf(stack, 'a'), await addressesOf(stack, 'b')]).toEqual([
      ['10.72.0.6'],
      ['10.72.0.5'],
    ]);
    await stack.down();
  });

  describe('with a fixed address', () => {
    const fixed = (more) => ({
      ...NETWORK,
      subject: port({ fixed_ips: [{ ip_address: '10.72.0.5' }], ...more }),
    });
    const always = { replacement_policy: 'REPLACE_ALWAYS' };

    it('hands it to its replacement, along with a fixed MAC address', async () => {
      const stack = await startStack();
      await stack.up(fixed({}));
      for (const more of [
        always,
        { mac_address: 'FA-16-3E-72-00-01' },
        { mac_address: 'fa16.3e72.0001', ...always },
      ]) {
        await expectReplacement(stack, 'ports', fixed(more));
        expect(await addressesOf(stack, 'subject')).toEqual(['10.72.0.5']);
      }
      expect((await stack.read('ports', 'subject')).mac_address).toBe('fa:16:3e:72:00:01');
      await stack.down();
    });

    it('has it back after a rollback', async () => {
      const stack = await startStack();
      await stack.up(fixed({}));
      const id = await stack.idOf('subject');
      const broken = { type: 'OS::Heat::TestResource', properties: { fail: true, value: ref('subject') } };
      await stack.upAndRollBack({ ...fixed(always), broken });

      const ports = await stack.list('ports', { network_id: await stack.idOf('net') });
      expect(ports).toMatchObject([{ id, fixed_ips: [{ ip_address: '10.72.0.5' }] }]);
      await stack.expectSettled();
      await stack.down();
    });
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
