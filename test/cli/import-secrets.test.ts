import { expect, test } from 'vitest';
import { ref, resource, server, startStack } from '../stacks/stack.ts';
import { Shell } from '../support/cli.ts';
import { errorsOf } from '../support/world.ts';

const password = resource('Heat::RandomString');
const value = { get_attr: ['password', 'value'] };
const booted = (userData) => server({ user_data_format: 'RAW', user_data: userData });

test('an import is given the password that its server holds, and never shows it', async () => {
  const shell = new Shell();
  shell.write('web.yaml', {
    resources: { password, server: booted(value) },
    outputs: { id: { value: ref('server') }, password: { value } },
  });
  await shell.ok('up', 'old', '-t', 'web.yaml', '--sandbox', '--yes');
  const old = await shell.json('outputs', 'old', '--sandbox');
  await shell.ok('abandon', 'old', '--show-secrets', '--sandbox', '--yes');
  shell.env.OLD = old.password;
  const up = (...more) =>
    shell.run('up', 'web', '-t', 'web.yaml', '--sandbox', '--yes', '--import', `server=${old.id}`, ...more);

  expect((await up()).stderr).toMatch(/error\[cannot-import\].*--import-env password=/s);
  const attempts = [
    [1, '--import', `pasword=${old.password}`],
    [1, '--import-env', 'server=OLD'],
    [0, '--import-env', 'password=OLD'],
    [0, '--import', `password=${old.password}`],
    [1, '--import', `password=${old.password}x`],
  ];
  for (const [expected, ...flags] of attempts) {
    const { status, stdout, stderr } = await up(...flags);
    expect(status, stderr).toBe(expected);
    expect(stdout + stderr).not.toContain(old.password);
  }
  expect(await shell.json('outputs', 'web', '--sandbox')).toEqual(old);
});

const files = {
  'node.yaml': {
    parameters: { word: { type: 'string' } },
    resources: { server: booted({ get_param: 'word' }) },
  },
  'secret.yaml': { resources: { password }, outputs: { word: { value } } },
};

test.each([
  [
    'through a config',
    { password, config: resource('Heat::SoftwareConfig', { config: value }), server: booted(ref('config')) },
    'server',
    ['password'],
  ],
  [
    'as a parameter',
    { password, node: { type: 'node.yaml', properties: { word: value } } },
    'node/server',
    ['password'],
  ],
  [
    'from an output',
    { secret: { type: 'secret.yaml' }, server: booted({ get_attr: ['secret', 'word'] }) },
    'server',
    ['secret/password'],
  ],
  [
    'as a key pair',
    { key: resource('Nova::KeyPair', { name: 'login' }), server: server({ key_name: ref('key') }) },
    'server',
    ['key'],
  ],
  ['not at all', { password, server: { ...server(), depends_on: 'password' } }, 'server', []],
])(
  'an import is judged by whether a new secret reaches the server: %s',
  async (_, resources, address, refused) => {
    const stack = await startStack();
    await stack.up({ server: { ...server(), deletion_policy: 'Retain' } });
    const importing = new Map([[address, await stack.idOf('server')]]);
    await stack.up({});

    const plan = stack.plan(resources, { files, importing });
    if (refused.length === 0)
      return expect((await plan).actions).toEqual({ password: 'create', server: 'import' });
    const named = (await errorsOf(plan)).flatMap(
      ({ message }) => /^"(.*)" would get a new secret/.exec(message)?.[1] ?? [],
    );
    expect(named).toEqual(refused);
  },
);
