import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { logIn, startService } from '../server/process.ts';
import { hot } from '../server/support.ts';
import { Shell } from '../support/cli.ts';
import { ESTATE, SECRET } from './estate.ts';

/** Hearth's own service plays Heat here. `adoption.lab.test.ts` has the real one. */
async function builtElsewhere(template = ESTATE['estate.yaml']) {
  const { login } = await startService(new Shell(), '--sandbox');
  const { heat } = await logIn(login);
  const files = { 'node.yaml': JSON.stringify(hot(ESTATE['node.yaml'])), 'boot.sh': ESTATE['boot.sh'] };
  await heat.send('POST', '/stacks', {
    stack_name: 'estate',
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
  for (const [name, content] of Object.entries(ESTATE)) shell.write(name, content);
  return { shell, theirs: await show() };
}

const ADOPT = ['adopt', 'estate', '--from-heat', '--yes'];

test('a stack is adopted once, with its id and outputs, and its own files plan no change', async () => {
  const { shell, theirs } = await builtElsewhere();
  expect((await shell.run('adopt', 'estat', '--from-heat')).stderr).toContain('Did you mean "estate"?');

  const secret = ['-P', `secret=${SECRET}`];
  expect(await shell.json(...ADOPT, ...secret)).toMatchObject({ id: theirs.id, ties: [], warnings: [] });
  expect(await shell.json('outputs', 'estate')).toEqual(
    Object.fromEntries(theirs.outputs.map((one) => [one.output_key, one.output_value])),
  );
  expect(
    (await shell.json('plan', 'estate', '-t', 'estate.yaml', '-P', 'removed=1', ...secret)).changes,
  ).toEqual([]);
  expect(await shell.json('history', 'estate')).toMatchObject([{ run: 1, status: 'ADOPT_COMPLETE' }]);
  expect((await shell.run(...ADOPT, ...secret)).stderr).toContain('error[stack-exists]');
});

test('a wrong value or a template that leaves a resource out shows before anything is stored', async () => {
  const { shell } = await builtElsewhere();
  const wrong = await shell.run('adopt', 'estate', '--from-heat', '-P', 'secret=mistyped');
  expect(wrong.stderr).toMatch(/Heat has another value for "secret".*error\[not-confirmed\]/s);

  const { resources: all, outputs } = ESTATE['estate.yaml'];
  const net = { ...all.net, properties: { name: 'other' } };
  shell.write('other.yaml', {
    ...ESTATE['estate.yaml'],
    resources: { ...all, net },
    outputs: { ...outputs, salted: { value: 1 } },
  });
  const { stderr } = await shell.run('adopt', 'estate', '--from-heat', '-t', 'other.yaml');
  expect(stderr).toContain('The output "salted" is not what Heat shows.');
  expect(stderr).toContain('"net" is adopted as it is, though it differs from the template in "name".');

  const { ports: _ports, ...resources } = ESTATE['estate.yaml'].resources;
  shell.write('less.yaml', { ...ESTATE['estate.yaml'], resources, outputs: {} });
  expect((await shell.run(...ADOPT, '-t', 'less.yaml', '-P', `secret=${SECRET}`)).stderr).toContain(
    'Heat has a resource "ports"',
  );
  expect(await shell.json('list')).toEqual([]);
});

test('a stack that has failed is refused', async () => {
  const { resources, ...rest } = ESTATE['estate.yaml'];
  const broken = { type: 'OS::Heat::TestResource', properties: { fail: true } };
  const { shell } = await builtElsewhere({ ...rest, resources: { ...resources, broken } });
  expect((await shell.run(...ADOPT)).stderr).toContain('is CREATE_FAILED in Heat');
});
