import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/server/index.ts';
import { MemoryClaim } from '../../src/server/memory.ts';
import { hot, serveSandbox } from './support.ts';

const STACK_BYTES = 1_000_000;

const serve = () => serveSandbox({ limits: { ...DEFAULT_CONFIG.limits, stackBytes: STACK_BYTES } });

/** Each member comes to 50,000 characters, which no check can see before the run. */
function growing(count) {
  const value = {
    str_replace: { template: 'X'.repeat(100), params: { X: { get_attr: ['seed', 'value'] } } },
  };
  const member = hot({
    resources: {
      seed: { type: 'OS::Heat::RandomString', properties: { length: 500 } },
      big: { type: 'OS::Heat::Value', properties: { value } },
    },
  });
  const group = { type: 'OS::Heat::ResourceGroup', properties: { count, resource_def: { type: 'm.yaml' } } };
  return { template: hot({ resources: { group } }), files: { 'm.yaml': JSON.stringify(member) } };
}

test('a stack whose values outgrow the budget during the run fails, and can be deleted', async () => {
  const { member } = await serve();
  const { template, files } = growing(40);
  const path = await member.begin('large', template, { files });
  expect(await member.settled(path)).toMatchObject({
    stack_status: 'CREATE_FAILED',
    stack_status_reason: expect.stringContaining('1,000,000 bytes'),
  });
  await member.send('DELETE', path);
  expect((await member.settled(path)).stack_status).toBe('DELETE_COMPLETE');
});

test('an update that outgrows the budget is rolled back', async () => {
  const { member } = await serve();
  const { template, files } = growing(2);
  const path = await member.create('grown', template, { files });
  await member.send('PUT', path, { ...growing(40), disable_rollback: false });
  await expect.poll(async () => (await member.settled(path)).stack_status).toBe('ROLLBACK_COMPLETE');
});

test('a request that is plainly past the budget is refused', async () => {
  const { member } = await serve();
  const resource_def = { type: 'OS::Heat::Value', properties: { value: 'x'.repeat(50_000) } };
  const group = { type: 'OS::Heat::ResourceGroup', properties: { count: 1000, resource_def } };
  const template = hot({ resources: { group } });
  const { status, body } = await member.send('POST', '/stacks', { stack_name: 'large', template });
  expect([status, body.error?.type]).toEqual([400, 'RequestLimitExceeded']);
});

test('stacks that do not fit in memory together are all built', async () => {
  const { member } = await serve();
  const { template, files } = growing(12);
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
  const paths = await Promise.all(names.map((name) => member.create(name, template, { files })));
  expect(paths).toHaveLength(names.length);
});

test("a job waits while its project's share is taken, and another project's does not", async () => {
  const { member, as, server } = await serve();
  const { template, files } = growing(2);
  const first = (await member.create('first', template, { files })).split('/').at(-1);
  await server.service.worker.idle(first);
  const { project } = await server.service.stateReader.stack(first);
  const taken = new MemoryClaim(server.service.memory, 'jobs');
  taken.accountFor(project).hold('all of the share', 3 * STACK_BYTES);

  const path = await member.begin('waiting', template, { files });
  await as({ project: 'theirs' }).create('other', template, { files });
  expect((await member.get(path)).stack.stack_status).toBe('CREATE_IN_PROGRESS');
  taken.release();
  expect((await member.settled(path)).stack_status).toBe('CREATE_COMPLETE');
});
