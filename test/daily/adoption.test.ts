import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { logIn, startService } from '../server/process.ts';
import { hot } from '../server/support.ts';
import { Shell } from '../support/cli.ts';
import { SAMPLE_STACK, SECRET } from './sample-stack.ts';

/** Hearth's own service plays Heat here. `adoption.lab.test.ts` has the real one. */
async function builtElsewhere(template = SAMPLE_STACK['sample.yaml']) {
  const { login } = await startService(new Shell(), '--sandbox');
  const { heat } = await logIn(login);
  const files = {
    'node.yaml': JSON.stringify(hot(SAMPLE_STACK['node.yaml'])),
    'boot.sh': SAMPLE_STACK['boot.sh'],
  };
  await heat.send('POST', '/stacks', {
    stack_name: 'sample',
    template: hot(template),
    files,
    parameters: { secret: SECRET, removed: '1' },
  });
  const show = async () =>
    (await heat.send('GET', (await heat.send('GET', '/stacks')).body.stacks[0].links[0].href)).body.stack;
  while ((await show()).stack_status.endsWith('PROGRESS')) await setTimeout(100);
  const shell = new Shell({
    ...{ OS_AUTH_URL: login.authUrl, OS_USERNAME: login.username, OS_PASSWORD: login.password },
    ...{ OS_PROJECT_NAME: login.project, OS_USER_DOMAIN_ID: 'default', OS_PROJECT_DOMAIN_ID: 'default' },
  });
  for (const [name, content] of Object.entries(SAMPLE_STACK)) shell.write(name, content);
  return { shell, theirs: await show() };
}

const ADOPT = ['adopt', 'sample', '--from-heat', '--yes'];

test('a stack is adopted once, with its id and outputs, and its own files plan no change', async () => {
  const { shell, theirs } = await builtElsewhere();
  expect((await shell.run('adopt', 'sampl', '--from-heat')).stderr).toContain('Did you mean "sample"?');

  const secret = ['-P', `secret=${SECRET}`];
  expect(await shell.json(...ADOPT, ...secret)).toMatchObject({ id: theirs.id, ties: [], warnings: [] });
  expect(await shell.json('outputs', 'sample')).toEqual(
    Object.fromEntries(theirs.outputs.map((one) => [one.output_key, one.output_value])),
  );
  expect(
    (await shell.json('plan', 'sample', '-t', 'sample.yaml', '-P', 'removed=1', ...secret)).changes,
  ).toEqual([]);
  expect(await shell.json('history', 'sample')).toMatchObject([{ run: 1, status: 'ADOPT_COMPLETE' }]);
  expect((await shell.run(...ADOPT, ...secret)).stderr).toContain('error[stack-exists]');
});

test('a wrong value or a template that leaves a resource out shows before anything is stored', async () => {
  const { shell } = await builtElsewhere();
  const wrong = await shell.run('adopt', 'sample', '--from-heat', '-P', 'secret=mistyped');
  expect(wrong.stderr).toMatch(/Heat has another value for "secret".*error\[not-confirmed\]/s);

  const { resources: all, outputs } = SAMPLE_STACK['sample.yaml'];
  const net = { ...all.net, properties: { name: 'other' } };
  shell.write('other.yaml', {
    ...SAMPLE_STACK['sample.yaml'],
    resources: { ...all, net },
    outputs: { ...outputs, salted: { value: 1 } },
  });
  const { stderr } = await shell.run('adopt', 'sample', '--from-heat', '-t', 'other.yaml');
  expect(stderr).toContain('The output "salted" is not what Heat shows.');
  expect(stderr).toContain('"net" is adopted as it is, though it differs from the template in "name".');

  const { ports: _ports, ...resources } = SAMPLE_STACK['sample.yaml'].resources;
  shell.write('less.yaml', { ...SAMPLE_STACK['sample.yaml'], resources, outputs: {} });
  expect((await shell.run(...ADOPT, '-t', 'less.yaml', '-P', `secret=${SECRET}`)).stderr).toContain(
    'Heat has a resource "ports"',
  );
  expect(await shell.json('list')).toEqual([]);
});

test('a stack that has failed keeps its status, and the next run finishes it', async () => {
  const { resources, ...rest } = SAMPLE_STACK['sample.yaml'];
  const broken = { type: 'OS::Heat::TestResource', properties: { fail: true } };
  const { shell } = await builtElsewhere({ ...rest, resources: { ...resources, broken } });
  expect(await shell.json(...ADOPT, '--dry-run')).toMatchObject({ status: 'CREATE_FAILED' });
  expect(await shell.json('list')).toEqual([]);

  await shell.ok(...ADOPT);
  expect(await shell.json('list')).toMatchObject([{ status: 'CREATE_FAILED' }]);
  const own = ['sample', '-t', 'sample.yaml', '-P', 'removed=1', '-P', `secret=${SECRET}`];
  expect((await shell.json('up', ...own, '--yes')).changes).toContainEqual(
    expect.objectContaining({ resource: 'broken', action: 'delete' }),
  );
  expect((await shell.json('plan', ...own)).changes).toEqual([]);
});
