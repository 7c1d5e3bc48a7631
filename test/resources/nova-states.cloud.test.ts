import { expect, test } from 'vitest';
import { createWorld, errorsOf, onLab } from '../support/world.ts';
import { attachment, server, startStack, volume } from './nova-stack.ts';

const resources = { server: server(), volume: volume(), attachment: attachment('volume') };

/** A server with a volume, which someone has then locked or shelved. */
async function stackAfter(action, isDone) {
  const stack = await startStack();
  await stack.up(resources);
  const id = await stack.idOf('server');
  const act = (name) => stack.cloud.compute.post(['servers', id, 'action'], { [name]: null });
  await act(action);
  await stack.until(async () => isDone(await stack.server()));
  const failureOf = async (changes) => (await errorsOf(stack.up({ ...resources, ...changes })))[0];
  return { ...stack, act, failureOf };
}

const isShelved = (live) => live.status === 'SHELVED_OFFLOADED' && !live['OS-EXT-STS:task_state'];

test('a locked server stops a down before it begins, and an update at its first refusal', async () => {
  const { world, name, act, failureOf, finish } = await stackAfter('lock', ({ locked }) => locked);
  expect(await errorsOf(world.down(name))).toMatchObject([{ code: 'blocked' }]);
  expect(world.writes).toEqual([]);

  expect((await failureOf({ server: server({ metadata: { a: 'b' } }) })).hint).toContain('server unlock');
  expect(world.writes).toHaveLength(1);
  await act('unlock');
  await finish();
});

test('a change that a shelved server rules out fails at once, and the stack can still go down', async () => {
  const { world, failureOf, finish } = await stackAfter('shelve', isShelved);
  expect((await failureOf({ volume: volume({ size: 2 }) })).code).toBe('server-shelved');
  expect((await failureOf({ server: server({ flavor: 'm1.micro' }) })).hint).toContain('server unshelve');
  expect(world.writes).toHaveLength(1);
  await finish();
});

test("a shelved server's volume can be renamed and detached", async () => {
  const stack = await stackAfter('shelve', isShelved);
  const renamed = volume({ name: 'renamed' });
  await stack.up({ ...resources, volume: renamed });
  await stack.up({ server: server(), volume: renamed });
  await stack.until(async () => (await stack.volume()).status === 'available');
  expect((await stack.volume()).name).toBe('renamed');
  await stack.finish();
});

test('a volume can be attached to a shelved server', async () => {
  const stack = await stackAfter('shelve', isShelved);
  await stack.up({ ...resources, second: volume(), link: attachment('second') });
  expect((await stack.server())['os-extended-volumes:volumes_attached']).toHaveLength(2);
  await stack.finish();
});

test.skipIf(onLab)("a refusal for the cloud's own work is waited out past a minute", async () => {
  const world = await createWorld();
  const { transport, clock } = world;
  const until = clock.now() + 5 * 60_000;
  const message = "Invalid volume: Volume 1 status must be 'available' to extend, currently backing-up.";
  const refusal = { status: 400, headers: {}, body: JSON.stringify({ badRequest: { message } }) };
  const isRefused = ({ body }) => body?.includes('os-extend') && clock.now() < until;
  Object.assign(world, { transport: async (request) => (isRefused(request) ? refusal : transport(request)) });

  await world.up('s', { resources: { volume: volume() } });
  await world.up('s', { resources: { volume: volume({ size: 2 }) } });
  const grown = await world.cloud.volume.get(['volumes', await world.idOf('s', 'volume')]);
  expect(grown.volume.size).toBe(2);
});
