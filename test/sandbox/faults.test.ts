import { expect, test } from 'vitest';
import { createSandbox, withFaults } from '../../src/sandbox/index.ts';
import { logIn } from './support.ts';

/** Starts one create under `fault`. Sleepers wake only on `wake()`. */
async function createUnder(fault) {
  const sleepers = [];
  const clock = { now: () => 0, sleep: () => new Promise((resolve) => sleepers.push(resolve)) };
  const sandbox = createSandbox({ clock });
  const decide = ({ method, url }) => (method === 'POST' && url.endsWith('/networks') ? fault : undefined);
  const transport = withFaults(sandbox.transport, { clock, decide });
  const cloud = await logIn(sandbox, clock, transport);

  const run = { result: undefined, made: () => sandbox.objects().length };
  cloud.network.post(['networks'], { network: {} }).then(
    () => Object.assign(run, { result: 'ok' }),
    ({ code, facts }) => Object.assign(run, { result: { code, ...facts } }),
  );
  await new Promise(setImmediate);
  return Object.assign(run, {
    async wake() {
      for (const resolve of sleepers) resolve();
      await transport.settled();
      await new Promise(setImmediate);
    },
  });
}

test.each([
  [{ kind: 'conflict' }, { status: 409, busy: true }, 0],
  [{ kind: 'error-before' }, { status: 500, uncertain: true }, 0],
  [{ kind: 'error-after', status: 504 }, { status: 504, uncertain: true }, 1],
  [{ kind: 'request-lost' }, { code: 'no-answer', uncertain: true }, 0],
  [{ kind: 'reply-lost' }, { code: 'no-answer', uncertain: true }, 1],
])('%j', async (fault, error, made) => {
  const run = await createUnder(fault);
  expect(run.result).toMatchObject(error);
  expect(run.made()).toBe(made);
});

test('stray-404 has no effect, and the client waits to send the request again', async () => {
  const run = await createUnder({ kind: 'stray-404' });
  expect([run.result, run.made()]).toEqual([undefined, 0]);
});

test.each([
  ['slow-request', 0],
  ['slow-reply', 1],
])('%s answers after the wait', async (kind, madeMeanwhile) => {
  const run = await createUnder({ kind, milliseconds: 5000 });
  expect([run.result, run.made()]).toEqual([undefined, madeMeanwhile]);
  await run.wake();
  expect([run.result, run.made()]).toEqual(['ok', 1]);
});

test('a late effect lands after the caller has given up', async () => {
  const run = await createUnder({ kind: 'late-effect', milliseconds: 5000 });
  expect([run.result.code, run.made()]).toEqual(['no-answer', 0]);
  await run.wake();
  expect(run.made()).toBe(1);
});
