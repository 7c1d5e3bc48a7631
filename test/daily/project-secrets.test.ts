import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UNKNOWN } from '../../src/document/index.ts';
import { readProject, readSecrets, secretSetting, withSecrets } from '../../src/project/index.ts';
import { Secrets } from '../../src/tree/index.ts';
import { Shell } from '../support/cli.ts';
import { errorsOf, inputsOf } from '../support/world.ts';

const template = (hidden = true) => ({
  parameters: { password: { type: 'string', hidden } },
  resources: { value: { type: 'OS::Heat::Value', properties: { value: { get_param: 'password' } } } },
  outputs: { said: { value: { get_attr: ['value', 'value'] } } },
});

function projectWith(source) {
  const shell = new Shell();
  shell.write('t.yaml', template());
  shell.write(
    'hearth.yaml',
    JSON.stringify({ stacks: { app: { template: 't.yaml', secrets: { password: source } } } }),
  );
  return shell;
}

const secretsOf = (shell) => readProject(join(shell.folder, 'hearth.yaml')).targets[0].stacks[0].secrets;

async function read(source, file = '') {
  const shell = projectWith(source);
  shell.write('secret.txt', file);
  return (await readSecrets(secretsOf(shell), { secrets: new Secrets() })).get('password');
}

test('a command runs only for "up", and a saved plan holds no secret in clear', async () => {
  const shell = projectWith({ command: ['sh', '-c', 'touch ran; cat vault'] });
  const path = (name) => join(shell.folder, name);
  shell.write('vault', 'hush-one\n');
  const printed = [await shell.ok('validate'), await shell.ok('plan', '--sandbox', '--out', 'first.plan')];
  expect(existsSync(path('ran'))).toBe(false);
  printed.push(await shell.ok('up', '--sandbox', '--plan', 'first.plan'));

  rmSync(path('ran'));
  shell.write('vault', 'hush-two\n');
  printed.push(await shell.ok('plan', '--sandbox', '--exit-code'));
  expect(existsSync(path('ran'))).toBe(false);
  const rotation = await shell.ok('plan', '--sandbox', '--read-secrets', '--out', 'second.plan');
  expect((await shell.ok('plan', '--show', 'second.plan')).stdout).toBe(rotation.stdout);
  rmSync(path('vault'));
  printed.push(rotation, await shell.ok('up', '--sandbox', '--plan', 'second.plan'));

  expect(JSON.stringify(printed) + readFileSync(path('second.plan'))).not.toContain('hush');
  expect(await shell.json('outputs', 'app', '--sandbox')).toEqual({ said: 'hush-two' });
});

test.each([
  [{ file: 'secret.txt' }, '\uFEFFpäss \r\n', 'päss '],
  [{ file: 'secret.txt' }, 'BEGIN\nEND\n', 'BEGIN\nEND\n'],
  [{ command: ['cat', 'secret.txt'] }, 'word\n', 'word'],
  [{ command: ['echo', '$HOME;', '*', 2] }, '', '$HOME; * 2'],
  [{ env: 'PATH' }, '', process.env.PATH],
])('%j gives its value', async (source, file, value) => {
  expect(await read(source, file)).toBe(value);
});

test.each([
  [{ file: 'secret.txt' }, 'gave nothing'],
  [{ file: 'absent.txt' }, 'Cannot read'],
  [{ env: 'HEARTH_TEST_UNSET' }, 'is not set'],
  [{ command: ['sh', '-c', 'echo part; exit 3'] }, 'the status 3'],
  [{ command: ['cat secret.txt'] }, 'could not be run'],
  [{ command: 'cat secret.txt' }, 'needs one source'],
  [{ file: 'a', env: 'B' }, 'needs one source'],
  ['the-password-itself', 'needs one source'],
])('%j is refused at its line, which is not shown', async (source, text) => {
  expect(await errorsOf(read(source))).toMatchObject([
    { message: expect.stringContaining(text), span: expect.anything(), concealed: true },
  ]);
});

test('the stored value serves until the secret is given another source', () => {
  const [first, second, kept] = [{ env: 'A' }, { env: 'B' }, 'stored'].map((one) =>
    secretsOf(projectWith(one)),
  );
  const stored = {
    ...inputsOf(template(), { parameters: { password: 'old' } }),
    origin: { project: { password: secretSetting(first[0]) } },
  };
  const passwordFor = (secrets, last, inputs = inputsOf(template())) =>
    withSecrets(inputs, secrets, new Map(), last).parameters.get('password');
  expect([first, second, kept].map((secrets) => passwordFor(secrets, stored))).toEqual([
    'old',
    UNKNOWN,
    'old',
  ]);
  expect(
    passwordFor(kept, inputsOf(template(), { environments: [{ parameters: { password: 'filed' } }] })),
  ).toBe('filed');
  expect(() => passwordFor(kept, undefined)).toThrow('no stored value');
  expect(() => passwordFor(first, stored, inputsOf(template(false)))).toThrow('is not hidden');
});
