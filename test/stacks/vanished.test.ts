import { expect, test } from 'vitest';
import { server, volume } from '../resources/nova-stack.ts';
import { setProtection } from '../support/requests.ts';
import { createWorld, errorCodesOf } from '../support/world.ts';

const PROXY = { status: 404, headers: {}, body: '404 page not found' };
const SERVICE = { status: 404, headers: { 'x-openstack-request-id': 'req-1' }, body: '' };

/** A stack of one object, whose next requests can be answered with a 404 though it is there. */
async function stackOf(resource) {
  const world = await createWorld();
  const { transport } = world;
  const outage = { id: 'none', answer: PROXY, count: 0 };
  const isHit = ({ url }) => url.includes(outage.id) && outage.count-- > 0;
  Object.assign(world, {
    transport: async (request) => (isHit(request) ? outage.answer : transport(request)),
  });
  await world.up('s', { resources: { it: resource } });
  const id = await world.idOf('s', 'it');
  return {
    world,
    answerWith: (answer, count) => Object.assign(outage, { id, answer, count }),
    exists: () => world.sandbox.objects().some((object) => object.id === id),
  };
}

test("a proxy's 404s change nothing", async () => {
  const { world, answerWith } = await stackOf(volume());
  answerWith(PROXY, 2);
  expect((await world.up('s', { resources: { it: volume() } })).actions).toEqual({});
  expect(world.writes).toEqual([]);
});

test("down fails while a proxy answers in the service's place, and works afterwards", async () => {
  const { world, answerWith, exists } = await stackOf(volume());
  answerWith(PROXY, Number.POSITIVE_INFINITY);
  expect(await errorCodesOf(world.down('s'))).toEqual(['cloud-unreachable']);
  answerWith(PROXY, 0);
  await world.down('s');
  expect(exists()).toBe(false);
});

const CASES = [
  ['volume', volume(), volume()],
  ['server', server(), server()],
  ['server that also changes', server(), server({ user_data: 'new' })],
];

test.each(CASES)('a %s that the plan found vanished is never deleted', async (_kind, before, after) => {
  for (const count of [1, 2, 3, 4]) {
    const { world, answerWith, exists } = await stackOf(before);
    answerWith(SERVICE, count);
    await world.up('s', { resources: { it: after } }).catch((error) => {
      expect(error.diagnostics).toMatchObject([{ code: 'plan-outdated' }]);
    });
    expect([count, exists()]).toEqual([count, true]);
  }
});

test('a protected object that was replaced as vanished, and is there after all, is still protected', async () => {
  const { world, answerWith, exists } = await stackOf(volume());
  const protect = (isProtected) => world.command((session) => setProtection(session, 's', 'it', isProtected));
  const template = { resources: { it: volume() } };
  await protect(true);
  answerWith(SERVICE, Number.POSITIVE_INFINITY);
  world.onEvent = ({ address, status }) =>
    address === 'it' && status === 'COMPLETE' && answerWith(SERVICE, 0);
  expect(await errorCodesOf(world.up('s', template))).toEqual(['plan-outdated']);

  expect(await errorCodesOf(world.up('s', template))).toEqual(['protected']);
  expect(exists()).toBe(true);
  await protect(false);
  await world.up('s', template);
  expect(exists()).toBe(false);
});
