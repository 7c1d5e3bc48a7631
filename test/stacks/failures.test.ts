import { describe, expect, test } from 'vitest';
import { systemClock } from '../../src/openstack/index.ts';
import { cancelRun, showStack } from '../../src/operations/index.ts';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { broken, endless, net, port, resource, server, startStack, subnet, volume } from './stack.ts';

const NETWORK = { net: net(), subnet: subnet('10.0.0.0/24'), port: port() };

/** The next such request to Neutron loses its reply, and the cloud is down until a resource has failed. */
function breakDownAfter(world, verb) {
  let isDown = false;
  world.fault = ({ method, url }) => {
    if (isDown) return { kind: 'error-before' };
    isDown = method === verb && url.includes('/networks');
    return isDown ? { kind: 'reply-lost' } : undefined;
  };
  world.onEvent = ({ status }) => {
    if (status === 'FAILED') world.fault = undefined;
  };
}

describe('a rollback', () => {
  test('of a create leaves nothing, however often it is tried', async () => {
    const stack = await startStack();
    for (const _attempt of [1, 2]) {
      const create = stack.up({ ...NETWORK, broken: broken('port') }, { rollback: true });
      expect(await errorCodesOf(create)).toEqual(['test-failure']);
      expect(await stack.status()).toBe('ROLLBACK_COMPLETE');
      await stack.expectNothingLeft();
    }
    await stack.up(NETWORK);
    await stack.finish();
  });

  test('of an update undoes what was added, changed, replaced and removed', async () => {
    const stack = await startStack();
    await stack.up({ ...NETWORK, spare: net({ name: 'spare' }), disk: volume() }, { tags: ['old'] });
    const before = stack.inventory();

    const changed = {
      net: net(),
      subnet: subnet('10.0.1.0/24'),
      spare: net({ name: 'renamed' }),
      more: net(),
    };
    const failing = { ...changed, broken: broken(...Object.keys(changed)) };
    expect(await errorCodesOf(stack.up(failing, { rollback: true, tags: ['new'] }))).toEqual([
      'test-failure',
    ]);
    expect(stack.inventory()).toEqual(before);
    expect(await stack.live('spare')).toMatchObject({ name: 'spare' });
    expect(await stack.run(showStack)).toMatchObject({ status: 'ROLLBACK_COMPLETE', tags: ['old'] });
    await stack.finish();
  });

  test('goes back past an earlier failure, to the last good state', async () => {
    const stack = await startStack();
    await stack.up(NETWORK);
    const before = stack.inventory();
    await errorsOf(stack.up({ ...NETWORK, one: net(), broken: broken('one') }));
    await errorsOf(stack.up({ ...NETWORK, two: net(), broken: broken('two') }, { rollback: true }));
    expect(stack.inventory()).toEqual(before);
    await stack.finish();
  });

  test('spares the data of a volume that an earlier run made', async () => {
    const stack = await startStack();
    await stack.up({});
    const failing = { disk: volume(), broken: broken('disk') };
    await errorsOf(stack.up(failing));
    expect(await errorCodesOf(stack.up(failing, { rollback: true }))).toEqual(['test-failure', 'data-loss']);
    expect(await stack.live('disk')).toBeDefined();
    await stack.up({ disk: volume() });
    await stack.finish();
  });

  test('says so when no run has succeeded yet', async () => {
    const stack = await startStack();
    const failing = { net: net(), broken: broken('net') };
    await errorsOf(stack.up(failing));
    expect(await errorCodesOf(stack.up(failing, { rollback: true }))).toContain('nothing-to-roll-back-to');
    await stack.down();
  });

  test('is not begun once old objects are being deleted, and the next run deletes the rest', async () => {
    const stack = await startStack();
    await stack.up({ old: net() });
    stack.world.fault = ({ method }) => (method === 'DELETE' ? { kind: 'error-before' } : undefined);
    expect(await errorCodesOf(stack.up({ net: net() }, { rollback: true }))).toEqual(['cloud-failed']);
    expect(await stack.statuses()).toEqual({ old: 'DELETE_FAILED', net: 'CREATE_COMPLETE' });

    stack.world.fault = undefined;
    expect((await stack.up({ net: net() })).actions).toEqual({ old: 'delete' });
    await stack.finish();
  });

  test.each([
    ['create', undefined],
    ['update', {}],
  ])('of a %s finds an object whose create call the run had lost track of', async (_action, earlier) => {
    const stack = await startStack();
    if (earlier) await stack.up(earlier);
    breakDownAfter(stack.world, 'POST');
    expect(await errorCodesOf(stack.up({ net: net() }, { rollback: true }))).toEqual(['cloud-failed']);
    await stack.expectNothingLeft();
    await stack.down();
  });
});

describe('a cancel', () => {
  const slow = { net: net(), added: net(), wait: endless('added') };

  test.each([
    [false, 'UPDATE_FAILED', 2],
    [true, 'ROLLBACK_COMPLETE', 1],
  ])('with rollback %s ends in %s, whatever the run was told', async (rollback, status, networks) => {
    const stack = await startStack({ clock: systemClock });
    await stack.up({ net: net() });
    const update = errorCodesOf(stack.up(slow, { rollback: !rollback }));
    await stack.reported('wait', 'CREATE_IN_PROGRESS');
    await stack.run(cancelRun, rollback);
    expect(await update).toEqual(['cancelled']);
    expect(await stack.status()).toBe(status);
    expect(stack.inventory()).toHaveLength(networks);

    await stack.up({ net: net() });
    expect(await errorCodesOf(stack.run(cancelRun, rollback))).toEqual(['wrong-state']);
    await stack.finish();
  });

  test('by Ctrl-C keeps a server that is still building, and the next run waits for it', async () => {
    const stack = await startStack();
    const stopper = new AbortController();
    stack.world.fault = ({ method, url }) => {
      if (method === 'POST' && url.endsWith('/servers')) stopper.abort();
      return undefined;
    };
    const resources = { server: server(), later: net({}, { depends_on: 'server' }) };
    expect(await errorCodesOf(stack.up(resources, { signal: stopper.signal }))).toEqual(['cancelled']);
    const [id, ...others] = stack.inventory();
    expect(others).toEqual([]);

    expect((await stack.up(resources)).actions).toEqual({ server: 'update', later: 'create' });
    expect(await stack.live('server')).toMatchObject({ id, status: 'ACTIVE' });
    await stack.finish();
  });
});

test.each([false, true])('a run stops at its time limit (rollback: %s)', async (rollback) => {
  const stack = await startStack();
  await stack.up({ net: net() });
  const start = stack.world.clock.now();
  const slow = { net: net(), added: net(), one: endless('added'), two: endless() };
  expect(await errorCodesOf(stack.up(slow, { timeoutMinutes: 2, rollback }))).toEqual(['timed-out']);
  expect(Math.round((stack.world.clock.now() - start) / 60_000)).toBe(2);
  expect(stack.inventory()).toHaveLength(rollback ? 1 : 2);
  await stack.up({ net: net() });
  await stack.finish();
});

describe('the next run', () => {
  test.each(['server', 'volume'] as const)('replaces a %s that ended in error, and no more', async (kind) => {
    const stack = await startStack();
    const resources = { net: net(), failing: { server, volume }[kind]({}, { depends_on: 'net' }) };
    stack.world.sandbox.failNext(kind);
    expect(await errorCodesOf(stack.up(resources))).toEqual([`${kind}-error`]);
    const failed = await stack.idOf('failing');

    expect((await stack.up(resources, { allowDataLoss: false })).actions).toEqual({ failing: 'replace' });
    expect(await stack.object(failed)).toBeUndefined();
    await stack.finish();
  });

  test.each(['old', 'new'])('takes an update of unknown outcome to the %s value', async (name) => {
    const stack = await startStack();
    await stack.up({ net: net({ name: 'old' }) });
    const id = await stack.idOf('net');
    breakDownAfter(stack.world, 'PUT');
    await errorsOf(stack.up({ net: net({ name: 'new' }) }));
    expect(await stack.live('net')).toMatchObject({ name: 'new' });

    expect((await stack.up({ net: net({ name }) })).actions).toEqual({ net: 'update' });
    expect(await stack.live('net')).toMatchObject({ id, name });
    await stack.finish();
  });
});

describe('after a create call with no answer', () => {
  const group = { group: resource('Nova::ServerGroup', { name: 'web' }) };
  const makeGroup = async ({ cloud }) =>
    (
      await cloud.compute.post(['os-server-groups'], {
        server_group: { name: 'web', policies: ['anti-affinity'] },
      })
    ).server_group.id;
  const removeGroup = ({ cloud }, id) => cloud.compute.delete(['os-server-groups', id]);

  function loseFirstCreate({ world }, kind, meanwhile = () => {}) {
    world.fault = ({ method, url }) => {
      if (method !== 'POST' || url.includes('/auth/')) return undefined;
      world.fault = undefined;
      meanwhile();
      return { kind };
    };
  }

  test.each(['request-lost', 'reply-lost'])(
    'a look-alike that was there before is not claimed (%s)',
    async (kind) => {
      const stack = await startStack();
      const theirs = await makeGroup(stack);
      loseFirstCreate(stack, kind);
      await stack.up(group);
      expect(stack.inventory()).toEqual([theirs, await stack.idOf('group')].sort());

      await stack.expectSettled();
      await stack.world.down(stack.name);
      expect(stack.inventory()).toEqual([theirs]);
    },
  );

  test('a key pair that was there before is neither claimed nor rolled back', async () => {
    const stack = await startStack();
    const resources = { key: resource('Nova::KeyPair', { name: 'key' }) };
    await stack.world.up('theirs', { resources });
    const before = stack.world.sandbox.objects();
    loseFirstCreate(stack, 'reply-lost');
    const create = stack.up(resources, { rollback: true });
    expect(await errorCodesOf(create)).toEqual(['cloud-refused']);
    await stack.world.down(stack.name);
    expect(stack.world.sandbox.objects()).toEqual(before);
  });

  test.each([false, true])(
    'two candidates stop every run until one is gone (rollback: %s)',
    async (rollback) => {
      const stack = await startStack();
      let theirs = null;
      loseFirstCreate(stack, 'reply-lost', () => {
        theirs = makeGroup(stack);
      });
      const errors = await errorsOf(stack.up(group, { rollback }));
      const both = stack.inventory();
      expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(['ambiguous-recovery']));
      for (const id of both) expect(errors[0].message).toContain(id);
      expect(await errorCodesOf(stack.world.down(stack.name))).toEqual(['ambiguous-recovery']);
      expect(stack.inventory()).toEqual(both);

      await removeGroup(stack, await theirs);
      await stack.up(group);
      expect(both).toContain(await stack.idOf('group'));
      await stack.finish();
    },
  );
});
