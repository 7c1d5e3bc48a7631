import { expect, test } from 'vitest';
import { entry, fakeCloud } from '../openstack/fake-cloud.ts';
import { Shell } from '../support/cli.ts';

const STACKS = 'GET /heat/v1/p1/stacks';
const live = { stack_name: 'web', stack_status: 'CREATE_COMPLETE' };

async function cloudWhoseHeatAnswers(reply, revision = 'unknown') {
  const catalog = (url) => [entry('network', `${url}/network/`), entry('orchestration', `${url}/heat/v1/p1`)];
  const fake = await fakeCloud({ catalog });
  fake.on(STACKS, reply);
  fake.on('GET /heat/v1/p1/build_info', [200, { api: { revision } }]);
  const shell = new Shell({
    OS_AUTH_URL: `${fake.url}/identity/v3`,
    OS_USERNAME: 'ann',
    OS_PASSWORD: 'open sesame',
    OS_PROJECT_NAME: 'web',
  });
  shell.write('web.yaml', { resources: { one: { type: 'OS::Heat::None' } } });
  return { fake, shell, up: (...more) => shell.run('up', 'web', '-t', 'web.yaml', '--yes', ...more) };
}

test('a new stack is refused while Heat has one of its name, unless a second copy is asked for', async () => {
  const { shell, up } = await cloudWhoseHeatAnswers([200, { stacks: [live] }]);
  expect((await up()).stderr).toMatch(/error\[exists-in-heat\].*hearth adopt web/s);
  expect(await shell.json('list')).toEqual([]);
  expect((await up('--ignore-existing')).status).toBe(0);
  expect((await up()).status).toBe(0);
});

test.each([
  ["has only another project's stack", [200, { stacks: [{ ...live, project: 'p2' }] }]],
  ['has deleted its stack', [200, { stacks: [{ ...live, stack_status: 'DELETE_COMPLETE' }] }]],
  ['is Hearth itself', [200, { stacks: [live] }], 'hearth 1.0.0'],
  ['is down', [503, 'Service Unavailable']],
  ['drops the connection', 'drop'],
  ['never answers', 'stall'],
])('a new stack comes up after one question if Heat %s', async (_, reply, revision = undefined) => {
  const { fake, up } = await cloudWhoseHeatAnswers(reply, revision);
  const { status, stderr } = await up();
  expect(status, stderr).toBe(0);
  expect(fake.sent(STACKS)).toHaveLength(1);
});
