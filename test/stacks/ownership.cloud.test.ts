import { describe, expect, test } from 'vitest';
import { createWorld, errorCodesOf, errorsOf } from '../support/world.ts';
import { broken, net, port, startStack, subnet } from './stack.ts';

const RETAIN = { deletion_policy: 'Retain' };
const external = (id) => ({ type: 'OS::Neutron::Net', external_id: id });

/** The objects have outlived the stack. They are then deleted, in this order. */
async function expectSurvivors(stack, ...ids) {
  await stack.expectSettled();
  await stack.world.down(stack.name);
  for (const id of ids) {
    expect(await stack.object(id)).toBeDefined();
    await stack.remove(id);
  }
  await stack.expectNothingLeft();
}

describe('the deletion policy Retain', () => {
  test('keeps an object that is removed, replaced or taken down with the stack', async () => {
    const stack = await startStack();
    await stack.up({ net: net(), removed: net(), subnet: subnet('10.84.7.0/24', RETAIN) });
    const ids = await Promise.all(['subnet', 'net', 'removed'].map(stack.idOf));

    const resources = { net: net({}, RETAIN), subnet: subnet('10.84.8.0/24') };
    expect((await stack.up({ ...resources, removed: net({}, RETAIN) })).actions).toEqual({
      net: 'update',
      removed: 'update',
      subnet: 'replace',
    });
    expect((await stack.up(resources)).actions).toEqual({ removed: 'forget' });
    await expectSurvivors(stack, ...ids);
  });

  test('on a nested stack keeps all that is in it, but not a member that is taken out', async () => {
    const stack = await startStack();
    const resources = { tier: { type: 'tier.yaml', ...RETAIN } };
    const files = (members) => ({ files: { 'tier.yaml': { resources: members } } });
    await stack.up(resources, files({ a: net(), b: net() }));
    expect((await stack.up(resources, files({ a: net() }))).actions).toEqual({ 'tier/b': 'delete' });
    await expectSurvivors(stack, await stack.idOf('tier/a'));
  });

  test("keeps an object that is in another's way, and the update fails", async () => {
    const stack = await startStack();
    const files = {
      'tier.yaml': {
        parameters: { network: { type: 'string' } },
        resources: {
          subnet: {
            type: 'OS::Neutron::Subnet',
            properties: { network: { get_param: 'network' }, cidr: '10.84.9.0/24' },
          },
        },
      },
    };
    const tier = { type: 'tier.yaml', properties: { network: { get_resource: 'net' } }, ...RETAIN };
    await stack.up({ net: net(), tier }, { files });
    const kept = await stack.idOf('tier/subnet');

    const update = stack.up({ net: net(), subnet: subnet('10.84.9.0/25') }, { rollback: true });
    expect(await errorCodesOf(update)).toEqual(['cloud-refused']);
    expect(await stack.live('tier/subnet')).toMatchObject({ id: kept });

    expect(await errorCodesOf(stack.world.down(stack.name))).toEqual(['retained']);
    await stack.up({ net: net(), tier: { ...tier, deletion_policy: 'Delete' } }, { files });
    await stack.finish();
  });
});

describe('external_id', () => {
  test('lends an object to other resources, and neither it nor the next one is ever written to', async () => {
    const stack = await startStack();
    const [first, second] = [await stack.outside('Neutron::Net'), await stack.outside('Neutron::Net')];
    await stack.up({ net: external(first), port: port() });
    expect(await stack.live('port')).toMatchObject({ network_id: first });

    const { actions } = await stack.up({ net: external(second), port: port() });
    expect(actions).toEqual({ net: 'replace', port: 'replace' });
    expect(stack.world.writes.filter((write) => write.includes('/networks'))).toEqual([]);
    expect(await stack.live('port')).toMatchObject({ network_id: second });
    await expectSurvivors(stack, first, second);
  });

  test("takes the place of the stack's own object, and gives way to a new one", async () => {
    const stack = await startStack();
    const outside = await stack.outside('Neutron::Net');
    await stack.up({ net: net() });
    const own = await stack.idOf('net');

    await stack.up({ net: external(outside) });
    expect(await stack.object(own)).toBeUndefined();
    await stack.up({ net: net() });
    expect([own, outside]).not.toContain(await stack.idOf('net'));
    await expectSurvivors(stack, outside);
  });

  test.each([
    ['net', { net: 'update' }],
    ['renamed', { net: 'forget', renamed: 'create' }],
  ])("as %s, lets go of the stack's own object, unless that is rolled back", async (name, actions) => {
    const stack = await startStack();
    await stack.up({ net: net() });
    const id = await stack.idOf('net');

    const failing = stack.up({ [name]: external(id), broken: broken(name) }, { rollback: true });
    expect(await errorCodesOf(failing)).toEqual(['test-failure']);
    expect(await stack.idOf('net')).toBe(id);
    await stack.expectSettled();

    expect((await stack.up({ [name]: external(id) })).actions).toEqual(actions);
    await expectSurvivors(stack, id);
  });

  test('that names nothing fails, and the old object stays', async () => {
    const stack = await startStack();
    await stack.up({ net: net() });
    const id = await stack.idOf('net');
    const update = stack.up({ net: external('00000000-0000-4000-8000-000000000000') });
    expect(await errorCodesOf(update)).toEqual(['not-found']);

    await stack.up({ net: net() });
    expect(await stack.live('net')).toMatchObject({ id });
    await stack.finish();
  });
});

test('an outside object that would block a deletion is named before anything is deleted', async () => {
  const stack = await startStack();
  await stack.up({ net: net(), subnet: subnet('10.84.10.0/24'), port: port() });
  const intruder = await stack.outside('Neutron::Port', { network_id: await stack.idOf('net') });

  for (const command of [() => stack.world.down(stack.name), () => stack.up({})]) {
    const errors = await errorsOf(command());
    expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(['blocked']));
    for (const { message } of errors) expect(message).toContain(`${stack.name}-outside`);
    expect(stack.world.writes).toEqual([]);
  }
  await stack.remove(intruder);
  await stack.finish();
});

test('a stack that another state has built is not built again', async () => {
  const stack = await startStack();
  const resources = { tier: { type: 'tier.yaml' } };
  const options = { files: { 'tier.yaml': { resources: { net: net() } } }, ignoreExisting: false };
  await stack.up(resources, options);

  const { world, name } = stack;
  const elsewhere = await createWorld();
  const session = await world.session();
  const { store } = await elsewhere.session();
  elsewhere.session = async () => ({ ...session, store });
  world.requests = [];
  expect(await errorsOf(elsewhere.up(name, { resources }, options))).toMatchObject([
    { code: 'built-elsewhere', message: expect.stringContaining(`${name}-tier`) },
  ]);
  expect(world.writes).toEqual([]);
  expect(await store.stacks()).toEqual([]);

  await elsewhere.up(name, { resources }, { ...options, ignoreExisting: true });
  await elsewhere.down(name);
  expect(await stack.live('tier/net')).toBeDefined();
  await stack.finish();
});
