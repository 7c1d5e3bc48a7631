import { describe, expect, test } from 'vitest';
import { clearHook, listSnapshots } from '../../src/operations/index.ts';
import {
  checkStack,
  deleteSnapshot,
  restoreSnapshot,
  resumeStack,
  snapshotStack,
  suspendStack,
} from '../support/requests.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { net, registry, server, startStack, subnet } from './stack.ts';

test('check names what has vanished, at any level, and the next update makes only that again', async () => {
  const stack = await startStack();
  const resources = { net: net(), tier: { type: 'tier.yaml' } };
  const files = { 'tier.yaml': { resources: { a: net(), b: net() } } };
  await stack.up(resources, { files });
  await stack.run(checkStack, {});
  expect(stack.world.writes).toEqual([]);
  expect(await stack.status()).toBe('CHECK_COMPLETE');

  await stack.remove(await stack.idOf('tier/a'));
  expect(await errorsOf(stack.run(checkStack, {}))).toMatchObject([
    { code: 'unhealthy', message: expect.stringMatching(/^tier\/a: .*vanished/) },
  ]);
  expect(await stack.statuses()).toMatchObject({ 'tier/a': 'CHECK_FAILED', 'tier/b': 'CHECK_COMPLETE' });

  expect((await stack.up(resources, { files })).actions).toEqual({ 'tier/a': 'replace' });
  expect(await stack.live('tier/a')).toBeDefined();
  await stack.finish();
});

describe('suspend and resume', () => {
  test('reach a nested server, and nothing else may change the stack in between', async () => {
    const stack = await startStack();
    const resources = { tier: { type: 'tier.yaml' } };
    const files = { 'tier.yaml': { resources: { server: server() } } };
    await stack.up(resources, { files });
    expect(await errorCodesOf(stack.run(resumeStack, {}))).toEqual(['wrong-state']);

    await stack.run(suspendStack, {});
    expect(await stack.live('tier/server')).toMatchObject({ status: 'SUSPENDED' });
    await stack.run(suspendStack, {});
    expect(stack.world.writes).toEqual([]);
    expect(await errorCodesOf(stack.up(resources, { files }))).toEqual(['stack-suspended']);
    expect(await errorCodesOf(stack.run(checkStack, {}))).toEqual(['stack-suspended']);

    await stack.run(resumeStack, {});
    expect(await stack.live('tier/server')).toMatchObject({ status: 'ACTIVE' });
    await stack.expectSettled();
    await stack.run(suspendStack, {});
    await stack.down();
  });

  test('a server that vanishes while suspended does not keep the stack suspended', async () => {
    const stack = await startStack();
    const resources = { server: server() };
    await stack.up(resources);
    await stack.run(suspendStack, {});
    await stack.remove(await stack.idOf('server'));

    await stack.run(resumeStack, {});
    expect(await stack.statuses()).toEqual({ server: 'CHECK_FAILED' });
    expect((await stack.up(resources)).actions).toEqual({ server: 'replace' });
    await stack.finish();
  });
});

test("a snapshot brings back a server's disk and the template of its day", async () => {
  const stack = await startStack();
  const images = async () =>
    (await stack.cloud.image.list(['images'], 'images')).filter(({ name }) => name?.startsWith(stack.name));
  const resources = { server: server({ metadata: { day: 'monday' } }) };
  await stack.up(resources);
  const id = await stack.idOf('server');

  await stack.run(snapshotStack, 'monday', {});
  const [image] = await images();
  expect(await stack.run(listSnapshots)).toMatchObject([
    { name: 'monday', complete: true, resources: ['server'] },
  ]);
  expect(await errorCodesOf(stack.run(snapshotStack, 'monday', {}))).toEqual(['snapshot-exists']);

  await stack.up({ server: server({ metadata: { day: 'friday' } }), net: net() });
  const later = await stack.idOf('net');
  await stack.run(restoreSnapshot, 'monday', { approve() {} });
  expect(await stack.object(id)).toMatchObject({ image: { id: image.id }, metadata: { day: 'monday' } });
  expect(await stack.object(later)).toBeUndefined();
  expect((await stack.up(resources)).actions).toEqual({});

  await stack.run(snapshotStack, 'tuesday', {});
  await stack.run(deleteSnapshot, 'monday', {});
  expect((await images()).map((one) => one.id === image.id)).toEqual([false]);
  await stack.expectSettled();

  const { changes } = await stack.world.down(stack.name);
  expect(changes.map(({ resource }) => resource)).toEqual(['snapshot tuesday', 'server']);
  expect(await images()).toEqual([]);
  await stack.expectNothingLeft();
});

describe('hooks', () => {
  /** Waits until `address` is at the hook, lets `look` at the cloud, and clears it. */
  async function pass(stack, address, hook, look) {
    await stack.reported(address, `Waiting for the hook ${hook}`);
    await look();
    await stack.run(clearHook, address);
  }

  test('hold a nested resource before and after each action', async () => {
    const stack = await startStack();
    const hooks = ['create', 'update', 'delete'].flatMap((action) => [`pre-${action}`, `post-${action}`]);
    const up = (name) =>
      stack.up(
        { tier: { type: 'tier.yaml' } },
        {
          ...registry({ tier: { net: { hooks } } }),
          files: { 'tier.yaml': { resources: { net: net({ name: `${stack.name}-${name}` }) } } },
        },
      );
    const finds =
      (...names) =>
      async () => {
        const query = { name: [`${stack.name}-one`, `${stack.name}-two`] };
        const networks = await stack.cloud.network.list(['networks'], 'networks', { query });
        expect(networks.map(({ name }) => name.slice(-3))).toEqual(names);
      };
    async function through(action, before, after) {
      await pass(stack, 'tier/net', `pre-${action}`, before);
      await pass(stack, 'tier/net', `post-${action}`, after);
    }

    await Promise.all([through('create', finds(), finds('one')), up('one')]);
    await Promise.all([through('update', finds('one'), finds('two')), up('two')]);
    await stack.expectSettled();
    await Promise.all([through('delete', finds('two'), finds()), stack.world.down(stack.name)]);
    await stack.expectNothingLeft();
  });

  test.each(['pre-update', 'pre-create'])(
    '%s holds a replacement before the old object goes',
    async (hook) => {
      const stack = await startStack();
      await stack.up({ net: net(), subnet: subnet('10.84.6.0/24') });
      const old = await stack.idOf('subnet');

      await Promise.all([
        pass(stack, 'subnet', hook, async () => expect(await stack.object(old)).toBeDefined()),
        stack.up({ net: net(), subnet: subnet('10.84.6.0/25') }, registry({ subnet: { hooks: hook } })),
      ]);
      expect(await stack.live('subnet')).toMatchObject({ cidr: '10.84.6.0/25' });
      await stack.finish();
    },
  );
});
