import { describe, expect, test } from 'vitest';
import { toPlain } from '../../src/document/index.ts';
import { clearHook, listSnapshots, listStacks } from '../../src/operations/index.ts';
import {
  abandonStack,
  checkStack,
  deleteSnapshot,
  exportStack,
  markResource,
  restoreSnapshot,
  resumeStack,
  snapshotStack,
  suspendStack,
} from '../support/requests.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { broken, net, registry, resource, server, startStack, volume } from './stack.ts';

const GROUP = { web: resource('Heat::ResourceGroup', { count: 2, resource_def: net() }) };

describe('a resource that is marked unhealthy', () => {
  test.each([
    ['web/1', 1],
    ['web', 0],
  ])('is replaced by the next update: %s', async (address, survivors) => {
    const stack = await startStack();
    await stack.up(GROUP);
    const before = stack.inventory();
    await stack.run(markResource, address, false, 'It is slow.');
    expect((await stack.up(GROUP)).changes).toContainEqual(
      expect.objectContaining({ resource: address, action: 'replace', reason: 'it is marked unhealthy' }),
    );
    expect(stack.inventory()).toHaveLength(2);
    expect(stack.inventory().filter((id) => before.includes(id))).toHaveLength(survivors);
    await stack.finish();
  });

  test.each([
    ['a reset', (stack) => stack.run(markResource, 'web/1', true, '')],
    ['a check that finds it well', (stack) => stack.run(checkStack, {})],
  ])('stays after %s', async (_what, clear) => {
    const stack = await startStack();
    await stack.up(GROUP);
    await stack.run(markResource, 'web/1', false, '');
    await clear(stack);
    await stack.finish();
  });

  test('stays if it holds data and the cloud finds it well', async () => {
    const stack = await startStack();
    await stack.up({ disk: volume() });
    const before = stack.inventory();
    await stack.run(markResource, 'disk', false, '');
    await stack.up({ disk: volume() });
    expect(stack.inventory()).toEqual(before);
    await stack.finish();
  });

  test('keeps its mark, since the stack cannot be suspended', async () => {
    const stack = await startStack();
    await stack.up(GROUP);
    await stack.run(markResource, 'web/1', false, '');
    expect(await errorCodesOf(stack.run(suspendStack, {}))).toEqual(['wrong-state']);
    expect((await stack.up(GROUP)).actions).toEqual({ 'web/1': 'replace' });
    await stack.finish();
  });
});

test('a suspend that fails half way can be resumed', async () => {
  const stack = await startStack();
  await stack.up({ db: server(), web: server({}, { depends_on: 'db' }) });
  const db = await stack.idOf('db');
  stack.world.fault = ({ url }) => (url.endsWith(`${db}/action`) ? { kind: 'error-before' } : undefined);
  await errorsOf(stack.run(suspendStack, {}));
  expect(await stack.live('web')).toMatchObject({ status: 'SUSPENDED' });

  await stack.run(resumeStack, {});
  expect(stack.world.sandbox.objects().map(({ body }) => body.status)).toEqual(['ACTIVE', 'ACTIVE']);
  await stack.finish();
});

test('a check does not let a half-built stack pass for a whole one', async () => {
  const stack = await startStack();
  await errorsOf(stack.up({ net: net(), broken: broken('net') }));
  await stack.run(checkStack, {});
  expect(await stack.statuses()).toMatchObject({ broken: 'CREATE_FAILED' });
  expect(await errorCodesOf(stack.run(suspendStack, {}))).toEqual(['wrong-state']);
  expect(await errorCodesOf(stack.run(snapshotStack, 'copy', {}))).toEqual(['wrong-state']);
  await stack.down();
});

describe('a snapshot', () => {
  test.each(['is still there', 'has been deleted'])('restores a volume that %s', async (fate) => {
    const stack = await startStack();
    await stack.up({ disk: volume() });
    await stack.run(snapshotStack, 'copy', {});
    const backup = stack.world.sandbox.objects().find(({ kind }) => kind === 'backup');
    if (fate === 'has been deleted') await stack.up({});

    await stack.run(restoreSnapshot, 'copy', { approve() {}, allowDataLoss: true });
    const writes = stack.world.requests.filter(({ method }) => method === 'POST');
    expect(writes.map(({ url, body }) => url + body).join()).toContain(backup.id);
    expect(await stack.live('disk')).toMatchObject({ status: 'available' });
    expect((await stack.up({ disk: volume() })).actions).toEqual({});
    await stack.finish();
  });

  test('that failed half way cannot be restored, and is deleted with all its copies', async () => {
    const stack = await startStack();
    await stack.up({ disk: volume(), server: server() });
    const before = stack.inventory();
    stack.world.fault = ({ url }) => (url.endsWith('/action') ? { kind: 'error-before' } : undefined);
    await errorsOf(stack.run(snapshotStack, 'copy', {}));
    expect(await stack.run(listSnapshots)).toMatchObject([{ complete: false }]);
    expect(await errorCodesOf(stack.run(restoreSnapshot, 'copy', { approve() {} }))).toEqual(['wrong-state']);

    await stack.run(deleteSnapshot, 'copy', {});
    expect(stack.inventory()).toEqual(before);
    expect(await errorCodesOf(stack.run(deleteSnapshot, 'copy', {}))).toEqual(['no-such-snapshot']);
    await stack.finish();
  });
});

describe('a hook', () => {
  test('that is cleared twice does not clear the next one', async () => {
    const stack = await startStack();
    const hooks = registry({ net: { hooks: ['pre-create', 'post-create'] } });
    const create = errorCodesOf(stack.up({ net: net() }, { ...hooks, timeoutMinutes: 1 }));
    await stack.reported('net', 'pre-create');
    await stack.run(clearHook, 'net');
    await stack.run(clearHook, 'net');
    expect(await create).toEqual(['timed-out']);

    await stack.up({ net: net() });
    await stack.finish();
  });

  test('holds only its resource, and cannot be cleared before it is reached', async () => {
    const stack = await startStack();
    const resources = { first: net(), second: net({}, { depends_on: 'first' }), free: net() };
    const create = stack.up(resources, registry({ first: { hooks: 'pre-create' } }));
    await stack.reported('free', 'CREATE_COMPLETE');
    expect(stack.inventory()).toHaveLength(1);
    expect(await errorCodesOf(stack.run(clearHook, 'second'))).toEqual(['no-such-hook']);
    await stack.run(clearHook, 'first');
    await create;
    await stack.finish();
  });
});

test('abandon hands over what export gives, and forgets the stack only if that worked', async () => {
  const stack = await startStack();
  await stack.up(GROUP, { tags: ['production'] });
  const ids = stack.inventory();
  const exported = toPlain(await stack.run(exportStack, false));
  expect(exported).toMatchObject({ name: stack.name, tags: ['production'] });
  expect(exported.resources.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));

  await expect(stack.run(abandonStack, false, () => Promise.reject(new Error('no room')))).rejects.toThrow(
    'no room',
  );
  await stack.expectSettled();

  const handedOver = [];
  await stack.run(abandonStack, false, async (data) => void handedOver.push(toPlain(data).resources));
  expect(handedOver).toEqual([exported.resources]);
  expect(await stack.run(listStacks)).toEqual([]);
  expect(stack.inventory()).toEqual(ids);
});

test('a second command on a stack that is being run is refused, and reading is not', async () => {
  const stack = await startStack();
  await stack.up({ net: net() });
  async function approve() {
    expect(await errorCodesOf(stack.world.down(stack.name))).toEqual(['stack-busy']);
    expect((await stack.plan({ net: net() })).actions).toEqual({});
  }
  expect((await stack.up({ net: net(), added: net() }, { approve })).actions).toEqual({ added: 'create' });
  await stack.up({ net: net(), added: net() });
  await stack.finish();
});
