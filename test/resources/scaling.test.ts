import { describe, expect, test, vi } from 'vitest';
import { readMetadata, scaleStack, signalResource } from '../../src/operations/index.ts';
import { markResource, resumeStack, setProtection, suspendStack } from '../support/requests.ts';
import { createWorld, errorCodesOf } from '../support/world.ts';
import { policy, ref, signal } from './scaling-stack.ts';

const probe = (properties = {}) => ({ type: 'OS::Heat::TestResource', properties });
const slow = (value) => probe({ value, action_wait_secs: { create: 10, update: 10 } });

const template = (group = {}, others = {}) => ({
  resources: {
    group: {
      type: 'OS::Heat::AutoScalingGroup',
      properties: { min_size: 2, max_size: 5, resource: probe(), ...group },
    },
    up: policy(1),
    down: policy(-1),
    ...others,
  },
  outputs: {
    size: { value: { get_attr: ['group', 'current_size'] } },
    ids: { value: { get_attr: ['group', 'refs'] } },
    byName: { value: { get_attr: ['group', 'refs_map'] } },
    values: { value: { get_attr: ['group', 'outputs_list', 'output'] } },
    first: { value: { get_attr: ['group', 'resource.0'] } },
  },
});

async function start(...parts) {
  const world = await createWorld();
  const { outputs } = await world.up('s', template(...parts));
  const sizeAfter = async (name, body = null) => {
    await signal(world, 's', name, body);
    return (await world.outputs('s')).size;
  };
  const members = async () =>
    (await world.resources('s')).filter(({ resource }) => resource.startsWith('group/'));
  return { world, outputs, sizeAfter, members };
}

describe('signals', () => {
  test('move a group between its two sizes, and the oldest member leaves first', async () => {
    const { world, outputs, sizeAfter, members } = await start({ max_size: 3 });
    expect(outputs.first).toBe(outputs.ids[0]);
    expect([await sizeAfter('up'), await sizeAfter('up')]).toEqual([3, 3]);
    const { ids } = await world.outputs('s');
    expect(ids.slice(0, 2)).toEqual(outputs.ids);
    expect([await sizeAfter('down'), await sizeAfter('down')]).toEqual([2, 2]);
    expect((await world.outputs('s')).ids).toEqual(ids.slice(1));
    expect(await members()).toHaveLength(2);
  });

  test.each([
    ['exact_capacity', 7, undefined, 7],
    ['exact_capacity', 99, undefined, 20],
    ['percent_change_in_capacity', 25, undefined, 12],
    ['percent_change_in_capacity', -25, undefined, 8],
    ['percent_change_in_capacity', 1, undefined, 11],
    ['percent_change_in_capacity', -1, 4, 6],
  ])(
    '%s by %d, with a least step of %s, takes 10 members to %d',
    async (adjustment_type, amount, step, size) => {
      const change = policy(amount, { adjustment_type, min_adjustment_step: step });
      const { sizeAfter } = await start({ max_size: 20, desired_capacity: 10 }, { change });
      expect(await sizeAfter('change')).toBe(size);
    },
  );

  test('count only if they report an alarm', async () => {
    const { sizeAfter } = await start();
    expect(await sizeAfter('up', { current: 'ok', previous: 'alarm' })).toBe(2);
    expect(await sizeAfter('up', { state: 'ALARM' })).toBe(3);
  });

  test('do nothing during the cooldown, which runs from the end of the last change', async () => {
    const { world, sizeAfter } = await start(
      { cooldown: 60, resource: slow('a') },
      { quick: policy(1, { cooldown: 5 }) },
    );
    await world.clock.sleep(55_000);
    expect(await sizeAfter('quick')).toBe(2);
    expect(world.events.at(-1).reason).toBe('The group "group" is cooling down for another 5 s.');
    await world.clock.sleep(5000);
    expect([await sizeAfter('quick'), await sizeAfter('up')]).toEqual([3, 3]);
    await world.clock.sleep(5000);
    expect(await sizeAfter('up')).toBe(4);
  });

  test('change nothing but the size, and metadata follows', async () => {
    const watcher = { ...probe(), metadata: { size: { get_attr: ['group', 'current_size'] } } };
    const { world, sizeAfter } = await start({}, { watcher });
    const id = await world.idOf('s', 'watcher');
    await world.command((session) => markResource(session, 's', 'watcher', false, 'sick'));
    await sizeAfter('up');
    expect(await world.idOf('s', 'watcher')).toBe(id);
    expect((await world.command((session) => readMetadata(session, 's', 'watcher', true))).get('size')).toBe(
      3n,
    );
  });

  test('that come during an update are answered as it ends', async () => {
    const { world } = await start({ resource: slow('a') });
    const session = await world.session();
    const sent = [];
    world.onEvent = ({ address, status }) => {
      if (address.startsWith('group/') && status === 'IN_PROGRESS' && sent.length < 2)
        sent.push(signalResource(session, 's', 'up', null));
    };
    const { outputs } = await world.up('s', template({ resource: slow('b') }));
    expect(await Promise.all(sent)).toEqual([true, true]);
    expect(outputs.values).toEqual(['b', 'b', 'b', 'b']);
  });

  test('are carried out once, however many runs are cut short', async () => {
    const { world, members } = await start({ resource: slow('a') });
    await world.command((session) => signalResource(session, 's', 'up', null));
    for (const _ of [1, 2]) {
      const stopper = new AbortController();
      world.onEvent = ({ address }) => address.startsWith('group/') && stopper.abort();
      const run = world.command((session) => scaleStack(session, 's', { signal: stopper.signal }));
      expect(await errorCodesOf(run)).toEqual(['cancelled']);
    }
    world.onEvent = undefined;
    await world.command((session) => scaleStack(session, 's', {}));
    expect((await members()).map(({ status }) => status)).toEqual(Array(3).fill('CREATE_COMPLETE'));
    expect((await world.outputs('s')).size).toBe(3);
  });

  test('count once if the process dies between answering one and discarding it', async () => {
    const { world } = await start();
    const session = await world.session();
    await signalResource(session, 's', 'up', null);
    vi.spyOn(session.store.signals, 'discard').mockRejectedValueOnce(new Error('killed'));
    await expect(scaleStack(session, 's', {})).rejects.toThrow('killed');
    await scaleStack(session, 's', {});
    expect((await world.outputs('s')).size).toBe(3);
  });

  test('that cannot be carried out leave the old size, and an update clears up', async () => {
    const { world, sizeAfter, members } = await start({ min_size: 0, resource: probe({ fail: true }) });
    await errorCodesOf(sizeAfter('up'));
    expect([(await world.outputs('s')).size, (await members()).length]).toEqual([0, 1]);
    await world.up('s', template({ min_size: 0 }));
    expect([await members(), await sizeAfter('up')]).toEqual([[], 1]);
  });

  test('are refused while the stack is suspended', async () => {
    const { world, sizeAfter } = await start();
    await world.command((session) => suspendStack(session, 's', {}));
    expect(await errorCodesOf(sizeAfter('up'))).toEqual(['signal-refused']);
    await world.command((session) => resumeStack(session, 's', {}));
    expect(await sizeAfter('up')).toBe(3);
  });

  test('do not delete a protected member, and the next one works', async () => {
    const { world, outputs, sizeAfter } = await start({ desired_capacity: 3 });
    await world.command((session) =>
      setProtection(session, 's', `group/${Object.keys(outputs.byName)[0]}`, true),
    );
    expect(await errorCodesOf(sizeAfter('down'))).toEqual(['protected']);
    expect(await sizeAfter('up')).toBe(4);
  });

  test('leave a group that is marked unhealthy to be replaced', async () => {
    const { world, sizeAfter } = await start();
    await world.command((session) => markResource(session, 's', 'group', false, 'sick'));
    expect(await sizeAfter('up')).toBe(2);
    expect((await world.plan('s', template())).actions.group).toBe('replace');
  });

  test('say so if the policy names no group', async () => {
    const { world, sizeAfter } = await start(
      {},
      { other: probe(), stray: policy(1, { auto_scaling_group_id: ref('other') }) },
    );
    expect(await sizeAfter('stray')).toBe(2);
    expect(world.events.at(-1).reason).toMatch(/^Its stack has no scaling group/);
  });
});

describe('updates', () => {
  test('keep the size that signals made', async () => {
    const { world, sizeAfter } = await start();
    await sizeAfter('up');
    expect((await world.plan('s', template())).actions).toEqual({});
    expect((await world.up('s', template({ max_size: 2 }))).outputs.size).toBe(2);
  });

  test('go back to desired_capacity as in Heat, and the plan says so', async () => {
    const { world, outputs, sizeAfter } = await start({ desired_capacity: 2 });
    await sizeAfter('up');
    const { changes, actions } = await world.up('s', template({ desired_capacity: 2 }));
    expect(actions).toEqual({ group: 'update', [`group/${Object.keys(outputs.byName)[0]}`]: 'delete' });
    expect(changes[0].reason).toBe('its size goes from 3 to 2');
  });

  test('drop an unhealthy member, and make up the size', async () => {
    const { world, outputs } = await start();
    await world.command((session) =>
      markResource(session, 's', `group/${Object.keys(outputs.byName)[1]}`, false, 'sick'),
    );
    expect((await world.outputs('s')).size).toBe(1);
    const { ids } = (await world.up('s', template())).outputs;
    expect(ids.map((id) => outputs.ids.indexOf(id))).toEqual([0, -1]);
  });

  test.each([
    [{ max_batch_size: 2, pause_time: 5 }, 0, 25],
    [{ max_batch_size: 2, min_in_service: 3 }, 1, 30],
    [{ max_batch_size: 9, min_in_service: 9 }, 4, 10],
  ])(
    'rolling by %j has %d members make way for spares, and takes %d s',
    async (rolling_updates, spares, seconds) => {
      const group = (value) => ({ min_size: 4, rolling_updates, resource: slow(value) });
      const { world, outputs } = await start(group('a'));
      const began = world.clock.now();
      const after = (await world.up('s', template(group('b')))).outputs;
      expect(world.clock.now() - began).toBe(seconds * 1000);
      expect(after.values).toEqual(['b', 'b', 'b', 'b']);
      expect(after.ids.filter((id) => outputs.ids.includes(id))).toEqual(outputs.ids.slice(spares));
    },
  );

  test('roll back to the members that there were', async () => {
    const group = (properties) => ({ rolling_updates: { min_in_service: 2 }, resource: probe(properties) });
    const { world, outputs, members } = await start(group({ value: 'a' }));
    const broken = template(group({ value: 'b' }), {
      late: { ...probe({ fail: true }), depends_on: 'group' },
    });
    await errorCodesOf(world.up('s', broken, { rollback: true }));
    expect(await world.outputs('s')).toEqual(outputs);
    expect(await members()).toHaveLength(2);
  });
});

test('a type for administrators is refused to a member at any depth, before anything changes', async () => {
  const world = await createWorld();
  const resource = { type: 'OS::Keystone::Project' };
  expect(await errorCodesOf(world.up('s', template({ min_size: 1, resource })))).toEqual(['admin-only']);
  expect(world.writes).toEqual([]);
});

test("other resources read a group's size and members, and follow at the next update", async () => {
  const read = (...path) => ({ get_attr: ['group', ...path] });
  const others = {
    mirror: {
      type: 'OS::Heat::ResourceGroup',
      properties: { count: read('current_size'), resource_def: probe() },
    },
    second: probe({ value: read('resource.1.output') }),
    all: probe({ value: { list_join: [',', read('outputs_list', 'output')] } }),
  };
  const parts = [{ resource: probe({ value: 'a' }) }, others];
  const { world, sizeAfter } = await start(...parts);
  await sizeAfter('up');
  expect((await world.up('s', template(...parts))).actions).toEqual({
    all: 'update',
    mirror: 'update',
    'mirror/2': 'create',
  });
});
