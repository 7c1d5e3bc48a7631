import { expect, test } from 'vitest';
import { createWorld, errorsOf } from '../support/world.ts';

const volume = { type: 'OS::Cinder::Volume', properties: { size: 1 } };

const remarksOf = (world) => world.events.map(({ reason }) => reason).filter((text) => /^Waiting/.test(text));

test('a long wait says once what it is for, and so does its time-out', async () => {
  const world = await createWorld({ sandbox: { pace: 10_000 } });
  const errors = await errorsOf(
    world.up('s', { resources: { a: volume, b: volume } }, { timeoutMinutes: 1 }),
  );
  const waits = world.sandbox.objects().map(({ id }) => `Cinder to finish its work on the volume ${id}`);

  expect(waits).toHaveLength(2);
  expect(remarksOf(world).sort()).toEqual(waits.map((what) => `Waiting for ${what}.`).sort());
  expect(errors).toMatchObject([{ code: 'timed-out' }]);
  for (const what of waits) expect(errors[0].message).toContain(what);
});

test('a short wait is not reported', async () => {
  const world = await createWorld();
  await world.up('s', { resources: { volume } });
  expect(remarksOf(world)).toEqual([]);
});

test("a request that is tried again and again shows the cloud's refusal", async () => {
  const world = await createWorld();
  const { transport } = world;
  const message = "Invalid volume: Volume 1 status must be 'available' to extend, currently backing-up.";
  const refusal = { status: 400, headers: {}, body: JSON.stringify({ badRequest: { message } }) };
  Object.assign(world, {
    transport: async (request) => (request.body?.includes('os-extend') ? refusal : transport(request)),
  });
  await world.up('s', { resources: { volume } });

  const grown = { resources: { volume: { ...volume, properties: { size: 2 } } } };
  const [error] = await errorsOf(world.up('s', grown, { timeoutMinutes: 1 }));
  expect(remarksOf(world)).toEqual([expect.stringContaining('backing-up')]);
  expect(error).toMatchObject({ code: 'timed-out', message: expect.stringContaining('backing-up') });
});

test('a plan does not wait for quotas that a proxy keeps from it', async () => {
  const world = await createWorld();
  const { transport } = world;
  const isQuota = ({ url }) => url.includes('quota');
  const blocked = { status: 404, headers: {}, body: 'Not Found' };
  Object.assign(world, { transport: async (request) => (isQuota(request) ? blocked : transport(request)) });

  expect((await world.plan('s', { resources: { volume } })).actions).toEqual({ volume: 'create' });
  expect(world.requests.filter(isQuota)).toHaveLength(1);
});
