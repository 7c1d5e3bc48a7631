import { describe, expect, test } from 'vitest';
import { errorCodesOf } from '../support/world.ts';
import { addressesOf, idsOf, network, ref, resource, server, startStack } from './nova-stack.ts';

const TWO_NETWORKS = { ...network('a', '10.77.1.0/24'), ...network('b', '10.77.2.0/24') };
const DUAL_STACK = network('a', '10.77.1.0/24', 'fd00:c::/64');
const outputs = { networks: { value: { get_attr: ['server', 'networks'] } } };

const on = (base, networks, properties = {}) => ({ ...base, server: server({ networks, ...properties }) });

describe('moving a server between networks', () => {
  const SPELLINGS = ['uuid', 'name', 'id', 'subnet', 'port'];

  /** Two networks that exist before the server, and each way to name them. */
  async function startSpelling() {
    const stack = await startStack();
    const base = { ...TWO_NETWORKS };
    for (const net of ['a', 'b']) {
      base[net] = resource('Neutron::Net', { name: `${stack.name}-${net}` });
      base[`${net}_port`] = resource('Neutron::Port', { network: ref(net) });
    }
    await stack.up(base);
    const ids = { a: await stack.idOf('a'), b: await stack.idOf('b') };
    const entry = (spelling, net) =>
      ({
        uuid: { uuid: ids[net] },
        name: { network: `${stack.name}-${net}` },
        id: { network: ids[net] },
        subnet: { subnet: ref(`${net}0`) },
        port: { port: ref(`${net}_port`) },
      })[spelling];
    const put = (spelling, net) => stack.up(on(base, [entry(spelling, net)]), { outputs });
    return { stack, ids, put };
  }

  test.each(SPELLINGS)(
    'from %s to every spelling and back keeps the server, with one interface',
    async (from) => {
      const { stack, ids, put } = await startSpelling();
      await put(from, 'a');
      const id = await stack.idOf('server');

      for (const to of SPELLINGS.slice(SPELLINGS.indexOf(from))) {
        for (const [spelling, net] of [
          [to, 'b'],
          [from, 'a'],
        ]) {
          const { networks } = (await put(spelling, net)).outputs;
          const ports = await stack.ports({ device_id: id });
          expect(ports.map(({ network_id }) => network_id)).toEqual([ids[net]]);
          expect(networks).toEqual({
            [`${stack.name}-${net}`]: addressesOf(ports),
            [ids[net]]: addressesOf(ports),
          });
        }
      }
      expect(await stack.idOf('server')).toBe(id);
      expect(idsOf(await stack.ports({ network_id: ids.b }))).toEqual([await stack.idOf('b_port')]);
      await stack.finish();
    },
  );

  test.each(['uuid', 'subnet'])('respelling a network that was given as %s sends no write', async (first) => {
    const { stack, put } = await startSpelling();
    await put(first, 'a');
    for (const spelling of ['name', 'id', 'subnet', 'uuid', 'name']) {
      await put(spelling, 'a');
      expect(stack.world.writes).toEqual([]);
    }
    await stack.finish();
  });
});

describe('addresses', () => {
  test('a fixed address of either version is the one that the port holds', async () => {
    const stack = await startStack();
    const ids = new Set();
    for (const [written, held] of [
      ['fd00:c::14', 'fd00:c::14'],
      ['fd00:000c:0:0::0015', 'fd00:c::15'],
      ['10.77.1.15', '10.77.1.15'],
    ]) {
      const result = await stack.up(on(DUAL_STACK, [{ network: ref('a'), fixed_ip: written }]), { outputs });
      expect(addressesOf(await stack.interfaces())).toEqual([held]);
      expect(result.outputs.networks[await stack.idOf('a')]).toEqual([held]);
      ids.add(await stack.idOf('server'));
    }
    expect(ids.size).toBe(1);
    await stack.finish();
  });

  test('another spelling of an IPv6 address changes nothing', async () => {
    const stack = await startStack();
    await stack.up(on(DUAL_STACK, [{ network: ref('a'), fixed_ip: 'fd00:000c:0:0::0015' }]));
    await stack.up(on(DUAL_STACK, [{ network: ref('a'), fixed_ip: 'FD00:C::15' }]));
    expect(stack.world.writes).toEqual([]);
    await stack.finish();
  });

  test('an interface gets both versions without a fixed address, and one with it', async () => {
    const stack = await startStack();
    await stack.up(on(DUAL_STACK, [{ network: ref('a'), fixed_ip: 'fd00:c::15' }]));
    await stack.up(on(DUAL_STACK, [{ network: ref('a') }]));
    const [v4, v6] = addressesOf(await stack.interfaces());
    expect([v4, v6]).toEqual([expect.stringMatching(/^10\./), expect.stringMatching(/^fd00:/)]);

    await stack.up(on(DUAL_STACK, [{ network: ref('a'), fixed_ip: v4 }]));
    expect(addressesOf(await stack.interfaces())).toEqual([v4]);
    await stack.finish();
  });

  test('a floating IP follows its entry, and comes off without touching the interface', async () => {
    const stack = await startStack();
    const base = {
      ...network('a', '10.77.1.0/24'),
      router: resource('Neutron::Router', { external_gateway_info: { network: 'public' } }),
      link: resource('Neutron::RouterInterface', { router: ref('router'), subnet: ref('a0') }),
      ip: resource('Neutron::FloatingIP', { floating_network: 'public' }),
    };
    const target = async () =>
      (await stack.cloud.network.get(['floatingips', await stack.idOf('ip')])).floatingip.port_id;
    const floating = [{ subnet: ref('a0'), floating_ip: ref('ip') }];

    await stack.up(on(base, floating));
    const [{ id: port }] = await stack.interfaces();
    expect(await target()).toBe(port);

    await stack.rollBackFrom(on(base, floating, { user_data: 'new' }));
    expect(await target()).toBe(port);

    await stack.up(on(base, [{ subnet: ref('a0') }]));
    expect([await target(), idsOf(await stack.interfaces())]).toEqual([null, [port]]);

    await stack.up(on(base, floating));
    expect(await target()).toBe(port);
    await stack.finish();
  });
});

describe('who owns a port', () => {
  test("a user's port is detached, Hearth's is deleted, and the rest are untouched", async () => {
    const stack = await startStack();
    const base = network('a', '10.77.1.0/24');
    await stack.up(base);
    const network_id = await stack.idOf('a');
    const users = await stack.outside('network', 'ports', 'port', { network_id });

    await stack.up(on(base, [{ port: users.id }, { subnet: ref('a0') }, { network: ref('a') }]));
    const novas = (await stack.interfaces()).find(({ id, name }) => id !== users.id && !name);
    await stack.up(on(base, [{ network: ref('a') }]));

    expect(idsOf(await stack.interfaces())).toEqual([novas.id]);
    expect(idsOf(await stack.ports({ network_id }))).toEqual(idsOf([users, novas]));
    await users.remove();
    await stack.finish();
  });

  test('an interface that someone else attached stays', async () => {
    const stack = await startStack();
    await stack.up(on(TWO_NETWORKS, [{ network: ref('a') }]));
    const [id, b] = [await stack.idOf('server'), await stack.idOf('b')];
    const { interfaceAttachment } = await stack.cloud.compute.post(['servers', id, 'os-interface'], {
      interfaceAttachment: { net_id: b },
    });

    await stack.up(on(TWO_NETWORKS, [{ network: ref('b'), fixed_ip: '10.77.2.254' }]));
    expect(await stack.interfaces()).toHaveLength(2);
    await stack.up(on(TWO_NETWORKS, [{ allocate_network: 'none' }]));
    expect(idsOf(await stack.interfaces())).toEqual([interfaceAttachment.port_id]);
    await stack.finish();
  });

  test("an interface that is added later gets the server's security groups", async () => {
    const stack = await startStack();
    const base = { ...TWO_NETWORKS, group: resource('Neutron::SecurityGroup') };
    const security_groups = [ref('group')];
    await stack.up(on(base, [{ network: ref('a') }], { security_groups }));
    await stack.up(
      on(base, [{ network: ref('a') }, { network: ref('b') }, { subnet: ref('a0') }], { security_groups }),
    );

    const group = [await stack.idOf('group')];
    expect((await stack.interfaces()).map((port) => port.security_groups)).toEqual([group, group, group]);
    await stack.finish();
  });

  test('extra properties and a tag apply, and go when they are taken away', async () => {
    const stack = await startStack();
    const base = network('a', '10.77.1.0/24');
    const entry = { network: ref('a'), fixed_ip: '10.77.1.7' };
    const port_extra_properties = { port_security_enabled: false, mac_address: 'fa:16:3e:77:00:07' };
    const tags = async () => {
      const route = ['servers', await stack.idOf('server'), 'os-interface'];
      const { interfaceAttachments } = await stack.cloud.compute.get(route, { microversion: '2.70' });
      return interfaceAttachments.map(({ tag }) => tag);
    };

    await stack.up(on(base, [{ ...entry, port_extra_properties, tag: 'front' }]));
    expect(await stack.interfaces()).toMatchObject([port_extra_properties]);
    expect(await tags()).toEqual(['front']);

    await stack.up(on(base, [{ ...entry, tag: 'back' }]));
    const ports = await stack.ports({ network_id: await stack.idOf('a') });
    expect(ports).toMatchObject([{ port_security_enabled: true, fixed_ips: [{ ip_address: '10.77.1.7' }] }]);
    expect(await tags()).toEqual(['back']);
    await stack.finish();
  });

  test('a change of extra properties keeps each port and its address', async () => {
    const stack = await startStack();
    const base = network('a', '10.77.1.0/24');
    const withExtras = (...extras) =>
      on(
        base,
        extras.map((port_extra_properties) => ({ network: ref('a'), port_extra_properties })),
      );
    const pair = (ip_address) => ({ allowed_address_pairs: [{ ip_address }] });
    await stack.up(withExtras(undefined, pair('10.77.1.50')));
    const ports = await stack.interfaces();
    const [plain, paired] = ports.toSorted((left, right) => left.name.length - right.name.length);
    const expectPorts = async (...fields) => {
      const now = await stack.interfaces();
      expect([idsOf(now), addressesOf(now)]).toEqual([idsOf(ports), addressesOf(ports)]);
      expect([plain, paired].map(({ id }) => now.find((port) => port.id === id))).toMatchObject(fields);
    };
    const filtered = { port_security_enabled: true, security_groups: plain.security_groups };
    const unpaired = { ...filtered, allowed_address_pairs: [] };

    await stack.up(withExtras(undefined, pair('10.77.1.51')));
    await expectPorts(unpaired, pair('10.77.1.51'));

    await stack.rollBackFrom(withExtras(pair('10.77.1.52'), { port_security_enabled: false }));
    await expectPorts(unpaired, { ...filtered, ...pair('10.77.1.51') });

    stack.loseReplies();
    await stack.up(withExtras({ port_security_enabled: false }, pair('10.77.1.51')));
    await expectPorts({ port_security_enabled: false, security_groups: [] }, pair('10.77.1.51'));

    stack.world.fault = undefined;
    await stack.up(withExtras(undefined, undefined));
    await expectPorts(unpaired, unpaired);
    await stack.finish();
  });

  test('the plan says when an interface needs a new port', async () => {
    const stack = await startStack();
    const withEntry = (entry) => on(network('a', '10.77.1.0/24'), [{ network: ref('a'), ...entry }]);
    const saysNewPort = async (entry) =>
      JSON.stringify(await stack.plan(withEntry(entry))).includes('a new port');
    await stack.up(withEntry({}));
    expect(await saysNewPort({ port_extra_properties: { mac_address: 'fa:16:3e:77:00:08' } })).toBe(true);
    expect(await saysNewPort({ tag: 'front' })).toBe(true);
    expect(await saysNewPort({ port_extra_properties: { admin_state_up: false } })).toBe(false);
    await stack.finish();
  });

  test('a subnet or an address of another network is refused before any interface goes', async () => {
    const stack = await startStack();
    const good = on(TWO_NETWORKS, [{ network: ref('a') }]);
    await stack.up(good);
    for (const stray of [{ subnet: ref('b0') }, { fixed_ip: '10.77.2.5' }, { fixed_ip: 'fd00:c::5' }]) {
      const mismatched = on(TWO_NETWORKS, [{ network: ref('a'), ...stray }]);
      expect(await errorCodesOf(stack.up(mismatched))).toEqual(['invalid-properties']);
      expect(stack.world.writes).toEqual([]);
    }
    await stack.up(good);
    await stack.finish();
  });

  test('lost replies leave exactly the interfaces that were asked for', async () => {
    const stack = await startStack();
    const base = { ...DUAL_STACK, ...network('b', '10.77.2.0/24') };
    await stack.up(on(base, [{ network: ref('a') }, { network: ref('b') }]));
    const a = await stack.idOf('a');
    const kept = (await stack.interfaces()).find(({ network_id }) => network_id === a);

    stack.loseReplies();
    await stack.up(on(base, [{ subnet: ref('a0'), fixed_ip: '10.77.1.254' }, { network: ref('a') }]));
    const ports = await stack.ports({ network_id: [a, await stack.idOf('b')] });
    expect(addressesOf(ports)).toEqual([...addressesOf([kept]), '10.77.1.254'].sort());
    expect(idsOf(await stack.interfaces())).toEqual(idsOf(ports));
    await stack.finish();
  });
});

describe('replacing a server', () => {
  const base = { ...TWO_NETWORKS, port: resource('Neutron::Port', { network: ref('a') }) };
  const nics = [
    { port: ref('port') },
    { network: ref('b'), fixed_ip: '10.77.2.5' },
    { subnet: ref('b0'), fixed_ip: '10.77.2.6' },
  ];

  test('the new one takes over its port and its fixed addresses', async () => {
    const stack = await startStack();
    await stack.up(on(base, nics));
    const [old, before] = [await stack.idOf('server'), await stack.interfaces()];

    await stack.up(on(base, nics, { user_data: 'new' }));
    expect(await stack.idOf('server')).not.toBe(old);
    expect(addressesOf(await stack.interfaces())).toEqual(addressesOf(before));
    expect(idsOf(await stack.interfaces())).toContain(await stack.idOf('port'));
    await stack.finish();
  });

  test('a rollback gives them back to the old one', async () => {
    const stack = await startStack();
    await stack.up(on(base, nics));
    const [old, before] = [await stack.idOf('server'), await stack.interfaces()];

    await stack.rollBackFrom(on(base, nics, { user_data: 'new' }));
    expect(await stack.idOf('server')).toBe(old);
    expect(addressesOf(await stack.interfaces())).toEqual(addressesOf(before));
    expect(idsOf(await stack.interfaces())).toContain(await stack.idOf('port'));
    await stack.finish();
  });

  test('two servers can swap their ports', async () => {
    const stack = await startStack();
    const swap = (first, second) => ({
      ...on(base, [{ port: ref(first) }]),
      spare: resource('Neutron::Port', { network: ref('a') }),
      other: server({ networks: [{ port: ref(second) }] }),
    });
    await stack.up(swap('port', 'spare'));
    await stack.up(swap('spare', 'port'));
    expect(idsOf(await stack.interfaces('server'))).toEqual([await stack.idOf('spare')]);
    expect(idsOf(await stack.interfaces('other'))).toEqual([await stack.idOf('port')]);
    await stack.finish();
  });
});

test('a server that names only a network waits for its subnet, and goes before it', async () => {
  const stack = await startStack();
  const base = network('a', '10.77.1.0/24');
  const slow = { ...base.a0, depends_on: 'delay' };
  const delay = resource('Heat::TestResource', { action_wait_secs: { create: 3 } });
  await stack.up(on({ ...base, a0: slow, delay }, [{ network: ref('a') }]));
  expect(addressesOf(await stack.interfaces())).toHaveLength(1);

  await stack.finish();
  const deleted = stack.world.writes.map((write) => write.split('/').at(-2));
  expect(deleted).toEqual(['servers', 'subnets', 'networks']);
});
