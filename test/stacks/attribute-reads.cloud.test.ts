import { expect, test } from 'vitest';
import { floatingIp, net, port, ref, resource, routed, server, startStack, subnet } from './stack.ts';

const attribute = (...path) => ({ get_attr: path });
/** A resource that shows a value in the cloud, as its description. */
const showing = (value, rest = {}) =>
  resource(
    'Neutron::SecurityGroup',
    { description: { str_replace: { template: 'V', params: { V: value } } } },
    rest,
  );
const shown = async ({ cloud, idOf }) =>
  (await cloud.network.get(['security-groups', await idOf('reader')])).security_group.description;

const floatingIpOf = async ({ cloud, idOf }) =>
  (await cloud.network.get(['floatingips', await idOf('fip')])).floatingip;

const link = (port_id) => resource('Neutron::FloatingIPAssociation', { floatingip_id: ref('fip'), port_id });

const FIRST_PORT = attribute('vm', 'addresses', ref('net'), 0, 'port');

test.each([
  ['itself', { fip: floatingIp({ port_id: FIRST_PORT }) }],
  [
    'an association',
    {
      fip: floatingIp(),
      link: link(FIRST_PORT),
    },
  ],
])("a floating IP that is tied to a server's first port by %s stays tied", async (_, tie) => {
  const stack = await startStack();
  await stack.up({ ...routed, vm: server({ networks: [{ network: ref('net') }] }), ...tie });
  const { port_id } = await floatingIpOf(stack);
  expect(port_id).toEqual(expect.any(String));

  await stack.expectSettled();
  expect(await floatingIpOf(stack)).toMatchObject({ port_id });
  await stack.down();
});

test("a reader of a server's networks sees the floating IP of the port that the server is given", async () => {
  const stack = await startStack();
  await stack.up({
    ...routed,
    port: port(),
    vm: server({ networks: [{ port: ref('port') }] }),
    reader: showing(attribute('vm', 'networks', ref('net'), 1)),
    fip: floatingIp({ port_id: ref('port') }),
  });
  expect(await shown(stack)).toBe((await floatingIpOf(stack)).floating_ip_address);
  await stack.finish();
});

test("a reader follows a network's subnets in the run that adds or removes one", async () => {
  const stack = await startStack();
  const base = { reader: showing(attribute('net', 'subnets')), net: net() };
  const [first, second] = [subnet('10.73.0.0/24'), subnet('10.73.1.0/24')];

  for (const subnets of [{ first }, { first, second }, { second }]) {
    await stack.up({ ...base, ...subnets });
    const ids = await Promise.all(Object.keys(subnets).map(stack.idOf));
    expect(JSON.parse(await shown(stack)).sort()).toEqual(ids.sort());
    await stack.expectSettled();
  }
  await stack.down();
});

test('what comes after a reader does not change it', async () => {
  const stack = await startStack();
  await stack.up({
    net: net(),
    subnet: subnet('10.74.0.0/24'),
    port: port(),
    reader: showing([
      attribute('port', 'device_id'),
      attribute('port', 'status'),
      attribute('port', 'show', 'device_owner'),
    ]),
    vm: server({ networks: [{ port: ref('port') }] }, { depends_on: 'reader' }),
  });
  await stack.finish();
});

test('a volatile attribute is read again when its object is changed', async () => {
  const stack = await startStack();
  const resources = (name) => ({
    net: net({ name: stack.name + name }),
    reader: showing(attribute('net', 'show', 'name')),
  });
  await stack.up(resources('-one'));
  await stack.up(resources('-two'));
  expect(await shown(stack)).toBe(`${stack.name}-two`);
  await stack.finish();
});

test('a reader sees an association that was made after another reader had looked', async () => {
  const stack = await startStack();
  const early = resource('Heat::Value', { value: attribute('fip', 'floating_ip_address') });
  await stack.up({
    ...routed,
    port: port(),
    fip: floatingIp(),
    early: { ...early, depends_on: 'port' },
    link: { ...link(ref('port')), depends_on: 'early' },
    reader: showing(attribute('fip', 'port_id')),
  });
  expect(await shown(stack)).toBe(await stack.idOf('port'));
  await stack.finish();
});

test('a reader follows an association to its new port in the same run', async () => {
  const stack = await startStack();
  const reader = showing(attribute('fip', 'port_id'));
  for (const name of ['one', 'two']) {
    await stack.up({ ...routed, one: port(), two: port(), fip: floatingIp(), link: link(ref(name)), reader });
    expect(await shown(stack)).toBe(await stack.idOf(name));
  }
  await stack.finish();
});

test("a reader of a port's device follows in the run that takes the port off its server", async () => {
  const stack = await startStack();
  const reader = showing([attribute('port', 'device_id')]);
  const base = { net: net(), subnet: subnet('10.75.0.0/24'), port: port(), reader };
  await stack.up({ ...base, vm: server({ networks: [{ port: ref('port') }] }) });
  expect(JSON.parse(await shown(stack))).toEqual([await stack.idOf('vm')]);
  await stack.up({ ...base, vm: server() });
  expect(JSON.parse(await shown(stack))).toEqual(['']);
  await stack.finish();
});

test.each([
  ['addresses', [ref('net'), 0, 'addr']],
  ['networks', [ref('net'), 0]],
  ['first_address', []],
])("a reader of a server's %s follows a new address of its port in the same run", async (name, path) => {
  const stack = await startStack();
  for (const ip_address of ['10.76.0.11', '10.76.0.12']) {
    await stack.up({
      net: net(),
      subnet: subnet('10.76.0.0/24'),
      port: port({ fixed_ips: [{ ip_address }] }),
      vm: server({ networks: [{ port: ref('port') }] }),
      reader: showing(attribute('vm', name, ...path)),
    });
    expect(await shown(stack)).toBe(ip_address);
  }
  await stack.finish();
});

test("an association follows a server's interface to its new port", async () => {
  const stack = await startStack();
  for (const fixed_ip of ['10.72.0.11', '10.72.0.12']) {
    const vm = server({ networks: [{ network: ref('net'), fixed_ip }] });
    await stack.up({ ...routed, vm, fip: floatingIp(), link: link(FIRST_PORT) });
    expect(await floatingIpOf(stack)).toMatchObject({ fixed_ip_address: fixed_ip });
  }
  await stack.finish();
});

test("an association follows a fixed address to the server's replacement", async () => {
  const stack = await startStack();
  for (const user_data of ['one', 'two']) {
    const vm = server({ networks: [{ network: ref('net'), fixed_ip: '10.72.0.11' }], user_data });
    await stack.up({ ...routed, vm, fip: floatingIp(), link: link(FIRST_PORT) });
    const { port } = await stack.cloud.network.get(['ports', (await floatingIpOf(stack)).port_id]);
    expect(port.device_id).toBe(await stack.idOf('vm'));
  }
  await stack.finish();
});

test.each(['networks', 'addresses'])(
  "a reader of a server's %s follows a renamed network, and only if it must",
  async (name) => {
    const stack = await startStack();
    const resources = (suffix) => ({
      net: net({ name: stack.name + suffix }),
      subnet: subnet('10.79.0.0/24'),
      vm: server({ networks: [{ network: ref('net') }] }),
      reader: resource('Heat::Value', { value: attribute('vm', name) }),
      other: showing(
        attribute('vm', name, stack.name + suffix, 0, ...(name === 'addresses' ? ['addr'] : [])),
      ),
    });
    await stack.up(resources('-one'));
    expect(Object.keys((await stack.up(resources('-two'))).actions)).toEqual(['net', 'reader']);
    await stack.finish();
  },
);
