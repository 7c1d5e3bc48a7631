import { describe, expect, test, vi } from 'vitest';
import { planAll, upAll } from '../support/linked.ts';
import { createWorld, errorsOf } from '../support/world.ts';
import { net, resource, server } from './stack.ts';

const ref = (name) => ({ get_resource: name });
const param = (name) => ({ get_param: name });
const failing = resource('Heat::TestResource', { fail: true });

const network = (cidr) => ({
  resources: { net: net(), subnet: resource('Neutron::Subnet', { network: ref('net'), cidr }) },
  outputs: { net: ref('net'), subnet: ref('subnet') },
});
const app = (more = {}) => ({
  takes: { net: 'network/net', subnet: 'network/subnet' },
  resources: {
    port: resource('Neutron::Port', { network: param('net'), fixed_ips: [{ subnet: param('subnet') }] }),
    ...more,
  },
});

const bodies = (world, kind) => world.sandbox.objects().flatMap((one) => (one.kind === kind ? one.body : []));
const ranges = (world) => bodies(world, 'subnet').map(({ cidr }) => cidr);
const addresses = (world) =>
  bodies(world, 'port')
    .filter(({ device_owner }) => !device_owner.startsWith('network:'))
    .flatMap(({ fixed_ips }) => fixed_ips.map(({ ip_address }) => ip_address.replace(/\d+$/, 'x')));

async function running() {
  const world = await createWorld();
  await upAll(world, { network: network('10.1.0.0/24'), app: app() });
  return world;
}

describe('a new subnet range', () => {
  test('is followed in one run, with one approval, and the old subnet goes last', async () => {
    const world = await running();
    const project = { network: network('10.2.0.0/24'), app: app() };
    expect(await planAll(world, project)).toEqual({ 'network/subnet': 'replace', 'app/port': 'update' });
    const approve = vi.fn(() => expect(world.writes).toEqual([]));
    await upAll(world, project, approve);
    expect(approve).toHaveBeenCalledOnce();
    expect(world.writes.at(-1)).toMatch(/^DELETE .*subnets/);
    expect([ranges(world), addresses(world)]).toEqual([['10.2.0.0/24'], ['10.2.0.x']]);
    expect(await planAll(world, project)).toEqual({});
  });

  test('keeps the old subnet while the stack that follows has failed or gone back', async () => {
    const world = await running();
    const broken = { ...app({ bad: { ...failing, depends_on: 'port' } }), rollback: true };
    expect(await errorsOf(upAll(world, { network: network('10.2.0.0/24'), app: broken }))).toMatchObject([
      { code: 'old-objects-kept' },
      { message: expect.stringMatching(/^app: bad: /) },
    ]);
    expect([ranges(world), addresses(world)]).toEqual([['10.1.0.0/24', '10.2.0.0/24'], ['10.1.0.x']]);
    await upAll(world, { network: network('10.2.0.0/24'), app: app() });
    expect([ranges(world), addresses(world)]).toEqual([['10.2.0.0/24'], ['10.2.0.x']]);
  });

  test('is refused if it overlaps the old one, which the other stack could not leave in time', async () => {
    const world = await running();
    const errors = await errorsOf(upAll(world, { network: network('10.1.0.0/23'), app: app() }));
    expect([errors, world.writes]).toMatchObject([[{ code: 'blocked' }], []]);
  });
});

test("the last stack's guard stops the first", async () => {
  const world = await createWorld();
  const data = { resources: { volume: resource('Cinder::Volume', { size: 1 }) }, after: ['network'] };
  await upAll(world, { network: network('10.1.0.0/24'), data });
  const errors = await errorsOf(
    upAll(world, { network: network('10.2.0.0/24'), data: { ...data, resources: {} } }),
  );
  expect([errors, world.writes]).toMatchObject([[{ code: 'data-loss' }], []]);
});

test('the quota must hold what all the stacks need together', async () => {
  const world = await createWorld({ sandbox: { quotas: { 'network.network': 5 } } });
  const two = { resources: { a: net(), b: net() } };
  const errors = await errorsOf(upAll(world, { first: two, second: two }));
  expect([errors, world.writes]).toMatchObject([[{ code: 'quota-exceeded' }], []]);
});

test('stacks that do not need each other run side by side, and one that fails stops only its own followers', async () => {
  const world = await createWorld();
  const slow = { resources: { wait: resource('Heat::TestResource', { wait_secs: 100 }), net: net() } };
  const began = world.clock.now();
  const project = { a: slow, b: slow, bad: { resources: { failing } }, late: { ...slow, after: ['bad'] } };
  expect(await errorsOf(upAll(world, project))).toMatchObject([{ message: expect.stringMatching(/^bad: /) }]);
  expect(bodies(world, 'network')).toHaveLength(2);
  expect(Math.floor((world.clock.now() - began) / 100_000)).toBe(1);
});

test('a stack can use by name what an earlier one has yet to make', async () => {
  const world = await createWorld();
  await upAll(world, {
    base: {
      resources: {
        ...network('10.1.0.0/24').resources,
        net: net({ name: 'shared' }),
        key: resource('Nova::KeyPair', { name: 'deploy' }),
      },
      outputs: { key: ref('key') },
    },
    app: {
      takes: { key: 'base/key' },
      resources: { server: server({ key_name: param('key'), networks: [{ network: 'shared' }] }) },
    },
  });
  expect([bodies(world, 'server'), addresses(world)]).toMatchObject([[{ key_name: 'deploy' }], ['10.1.0.x']]);
});

test('a stack does no more than its plan showed, whatever has happened since', async () => {
  const world = await running();
  const spare = app({ spare: net({ name: 'spare' }) });
  await upAll(world, { network: network('10.1.0.0/24'), app: spare });
  const id = await world.idOf('app', 'spare');
  const run = upAll(world, { network: network('10.2.0.0/24'), app: spare }, () =>
    world.cloud.network.delete(['networks', id]),
  );
  expect((await errorsOf(run)).at(-1)).toMatchObject({
    code: 'plan-outdated',
    message: 'app: "spare" has to be replaced, which the plan did not show.',
  });
  expect(addresses(world)).toEqual(['10.1.0.x']);
});
