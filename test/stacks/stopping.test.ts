import { expect, test } from 'vitest';
import { volume } from '../resources/nova-stack.ts';
import { createWorld, errorCodesOf } from '../support/world.ts';

const template = { resources: { data: volume() } };
const readsVolume = ({ method, url }) => method === 'GET' && /volumes\/[\da-f-]{36}/.test(url);

/** Runs `up`, and asks it to stop while its first read of the volume goes wrong. */
async function stopAtFirstRead(world, kind) {
  const stopper = new AbortController();
  world.fault = (request) => {
    if (!readsVolume(request)) return undefined;
    stopper.abort();
    return { kind };
  };
  const codes = await errorCodesOf(world.up('s', template, { signal: stopper.signal }));
  world.fault = undefined;
  return { codes, reads: world.requests.filter(readsVolume).length };
}

test.each(['request-lost', 'error-before', 'stray-404'])('a stop ends the retries after %s', async (kind) => {
  const world = await createWorld();
  expect(await stopAtFirstRead(world, kind)).toEqual({ codes: ['cancelled'], reads: 1 });

  const before = world.sandbox.objects().map(({ id }) => id);
  await world.up('s', template);
  expect(world.sandbox.objects().map(({ id }) => id)).toEqual(before);
});

test('a stop ends the retries of the plan too', async () => {
  const world = await createWorld();
  await world.up('s', template);
  expect(await stopAtFirstRead(world, 'request-lost')).toEqual({ codes: ['cancelled'], reads: 1 });
});

test("a stop ends the retries of a token's renewal", async () => {
  const world = await createWorld();
  await world.up('s', template);
  await world.clock.sleep(48 * 3_600_000);
  const logsIn = ({ url }) => url.endsWith('/auth/tokens');
  const stopper = new AbortController();
  world.fault = (request) => {
    if (!logsIn(request)) return undefined;
    stopper.abort();
    return { kind: 'error-before' };
  };
  expect(await errorCodesOf(world.up('s', template, { signal: stopper.signal }))).toEqual(['cancelled']);
  expect(world.requests.filter(logsIn)).toHaveLength(1);
});
