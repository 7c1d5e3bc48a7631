import { describe, expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';

const SANDBOX = ['--sandbox', '--yes'];

const echo = (parameter = {}) => ({
  parameters: { given: { type: 'string', default: 'nothing', ...parameter } },
  outputs: { said: { value: { get_param: 'given' } } },
});

function projectWith(settings, env = {}) {
  const shell = new Shell(env);
  shell.write('echo.yaml', echo());
  shell.write('hidden.yaml', echo({ hidden: true }));
  shell.write('hearth.yaml', typeof settings === 'string' ? settings : JSON.stringify(settings, null, 1));
  return shell;
}

const fedBy = (source, template = 'echo.yaml') => ({ template, parameters_from_stacks: { given: source } });

const TWO_TARGETS = {
  stacks: { last: fedBy('first/said'), first: { template: 'echo.yaml', parameters: { given: 'shared' } } },
  targets: {
    test: { prefix: 'test-' },
    live: { prefix: 'live-', stacks: { first: { parameters_from_env: { given: 'GIVEN' } } } },
  },
};

test('a warning about one of several stacks names it', async () => {
  const stacks = { a: { template: 'echo.yaml' }, b: { template: 'echo.yaml', protect: ['nothing'] } };
  expect((await projectWith({ stacks }).ok('plan', '--sandbox')).stderr).toContain(
    'warning[unused-rule]: b: ',
  );
});

describe('a misspelt rule', () => {
  function ruledBy(rules) {
    const shell = projectWith({ stacks: { a: { template: 'db.yaml', ...rules } } });
    const db = { type: 'OS::Nova::Server', properties: { image: 'cirros', flavor: 'm1.tiny' } };
    const group = { count: 2, resource_def: { type: 'member.yaml' } };
    shell.write('member.yaml', { resources: { net: { type: 'OS::Neutron::Net' } } });
    shell.write('db.yaml', {
      resources: { db, web: { type: 'OS::Heat::ResourceGroup', properties: group } },
    });
    return shell;
  }

  test('is not said to protect anything, and gets a suggestion', async () => {
    const shell = ruledBy({ protect: ['dbb', 'web/*/net', 'web/1/net', 'web/*/nett'] });
    for (const command of [['plan', '--sandbox'], ['validate']]) {
      const { stdout, stderr } = await shell.ok(...command);
      expect((stdout + stderr).match(/(?<=has ")[^"]+(?=", which matches no)/g)).toEqual([
        'dbb',
        'web/*/nett',
      ]);
      expect(stdout + stderr).toContain('Did you mean "db"?');
    }
    const { stdout } = await shell.ok('plan', '--sandbox');
    expect(stdout.match(/[^"]+(?=" becomes protected)/g)).toEqual(['web/*/net', 'web/1/net']);
  });

  test('of ignore_changes fails validate', async () => {
    const { stdout, stderr } = await ruledBy({ ignore_changes: { db: ['userdata'] } }).run('validate');
    expect(stdout + stderr).toMatch(/error\[bad-project\].*"userdata".*Did you mean "user_data"/s);
  });
});

describe('targets', () => {
  test('each has its own stacks and values, and a flag wins over the file', async () => {
    const shell = projectWith(TWO_TARGETS, { GIVEN: 'from the variable' });
    const said = async (...args) =>
      (await shell.json('up', ...SANDBOX, ...args)).stacks.map(({ stack, outputs }) => [stack, outputs.said]);
    expect(await said('--target', 'test')).toEqual([
      ['test-first', 'shared'],
      ['test-last', 'shared'],
    ]);
    expect(await said('--target', 'live')).toEqual([
      ['live-first', 'from the variable'],
      ['live-last', 'from the variable'],
    ]);

    expect((await shell.json('up', 'live-last', ...SANDBOX, '-P', 'given=mine')).outputs).toEqual({
      said: 'mine',
    });
    shell.env.HEARTH_TARGET = 'test';
    expect(await shell.json('outputs', 'last', '--sandbox')).toEqual({ said: 'shared' });
    expect(await shell.json('outputs', 'live-last', '--sandbox')).toEqual({ said: 'mine' });
  });

  test("one never acts on another's stack, nor suggests a command that would", async () => {
    const shell = projectWith({
      stacks: { a: { template: 'bad.yaml' } },
      targets: { test: { cloud: 'one' }, live: { cloud: 'two' } },
      default_target: 'test',
    });
    shell.write('bad.yaml', {
      resources: { bad: { type: 'OS::Heat::TestResource', properties: { fail: true } } },
    });
    expect((await shell.run('up', '--target', 'live', ...SANDBOX)).stderr).toContain(
      '"hearth down a --target live --sandbox"',
    );
    expect((await shell.run('down', 'a.two', '--target', 'test', ...SANDBOX)).stderr).toContain(
      'is a stack of the target live',
    );
    await shell.ok('down', ...SANDBOX);
    await shell.ok('drift', '--sandbox');
    expect(await shell.json('list', '--sandbox')).toMatchObject([{ name: 'a.two' }]);
  });

  test('none is guessed', async () => {
    const { status, stderr } = await projectWith(TWO_TARGETS).run('down', ...SANDBOX);
    expect([status, stderr]).toEqual([1, expect.stringContaining('Add --target with one of: test, live.')]);
  });
});

describe('nothing comes up', () => {
  test.each([
    ['a slip in the last template', { template: 'slip.yaml' }, 'slip.yaml:'],
    [
      'a variable that is not set',
      { template: 'echo.yaml', parameters_from_env: { given: 'UNSET' } },
      'missing-variable',
    ],
    [
      'a variable that is empty',
      { template: 'echo.yaml', parameters_from_env: { given: 'EMPTY' } },
      'is empty',
    ],
    [
      'a parameter that nothing gives',
      { template: 'needy.yaml' },
      'Nothing gives "last" its parameter "given"',
    ],
    [
      'a misspelt parameter',
      { template: 'echo.yaml', parameters: { gven: 1 } },
      /"gven"\.\n {2}at hearth\.yaml:/,
    ],
    ['a parameter given twice', { ...fedBy('first/said'), parameters: { given: 1 } }, 'given in two ways'],
    ['a name that no stack can have', { template: 'echo.yaml', name: '1 b' }, "cannot be a stack's name"],
    ['a link to an output that is not there', fedBy('first/sad'), 'Did you mean "said"?'],
  ])('with %s', async (_, last, text) => {
    const shell = projectWith({
      stacks: { first: { template: 'echo.yaml' }, last: { ...last, depends_on: ['first'] } },
    });
    shell.env.EMPTY = '';
    shell.write('needy.yaml', echo({ default: undefined }));
    shell.write('slip.yaml', { resources: { net: { type: 'OS::Neutron::Nett' } } });
    const { status, stderr } = await shell.run('up', ...SANDBOX);
    expect([status, stderr]).toEqual([1, expect.stringMatching(text)]);
    expect(await shell.json('list', '--sandbox', '--no-project')).toEqual([]);
  });
});

test('a secret passes only to a hidden parameter, and shows in neither plans nor history', async () => {
  const first = { template: 'hidden.yaml', environments: ['secrets.yaml'] };
  const shell = projectWith({
    stacks: { first, last: fedBy('first/said', 'hidden.yaml'), open: fedBy('first/said') },
  });
  const printed = [];
  for (const secret of ['hush-one', 'hush-two']) {
    shell.write('secrets.yaml', `parameters: {given: ${secret}}`);
    printed.push(await shell.ok('up', 'first', ...SANDBOX), await shell.ok('up', 'last', ...SANDBOX));
  }
  printed.push(
    await shell.ok('history', 'first', '2', '--sandbox'),
    await shell.ok('history', 'last', '2', '--sandbox'),
  );
  expect(JSON.stringify(printed)).not.toContain('hush');
  expect(await shell.json('outputs', 'last', '--sandbox')).toEqual({ said: 'hush-two' });
  expect((await shell.ok('history', 'first', '2', '--sandbox', '--show-secrets')).stdout).toContain(
    '+parameters: {given: hush-two}',
  );
  expect((await shell.run('up', 'open', ...SANDBOX)).stderr).toContain('error[secret-not-hidden]');
});

test('every mistake in the file is reported at its line, however the file was saved', async () => {
  const lines = [
    'stacks:',
    '  a:',
    '    templat: echo.yaml',
    '  b:',
    '    template: echo.yaml',
    '    depends_on: [c, d]',
    '  c:',
    '    template: echo.yaml',
    '    parameters_from_stacks: {given: b/said, other: b}',
    'default_target: nowhere',
  ];
  for (const text of [lines.join('\n'), `\ufeff${lines.join('\r\n')}\r\n`]) {
    const { status, stderr } = await projectWith(text).run('validate');
    expect(status).toBe(1);
    const found = [...stderr.matchAll(/error\[bad-project\]: (.*)\n {2}at hearth\.yaml:(\d+)/g)];
    expect(found.map(([, message, line]) => `${line} ${message}`).sort()).toEqual([
      '10 The project has no target "nowhere".',
      '3 The stack "a" needs a "template".',
      '3 There is no setting "templat".',
      '5 Stacks need each other: b -> c -> b.',
      '6 The project has no stack "d".',
      '9 The source of "other" must be written as STACK/OUTPUT.',
    ]);
  }
});

test('two targets that would share a stack are refused', async () => {
  const { stderr } = await projectWith({
    stacks: { a: { template: 'echo.yaml' } },
    targets: { test: {}, live: {} },
  }).run('validate');
  expect(stderr).toContain('"a" of test and "a" of live would be the same stack.');
});

test("the inventory's tools read the project's model", async () => {
  const shell = projectWith({ stacks: { a: { template: 'echo.yaml', node: 'one' } }, inventory: 'model' });
  shell.write('model/nodes/one.yml', 'parameters: {_param: {given: modelled}}');
  shell.write('model/classes/unused.yml', '');
  expect((await shell.json('up', 'a', ...SANDBOX)).outputs).toEqual({ said: 'modelled' });
  expect((await shell.ok('inventory', 'explain', 'one', '_param:given')).stdout).toContain('modelled');
  expect((await shell.json('graph', '--node', 'one')).boxes).toMatchObject([{ label: 'one' }]);
});

test("a saved plan is applied with the project's tags", async () => {
  const shell = projectWith({ stacks: { a: { template: 'echo.yaml', tags: ['team'] } } });
  await shell.ok('plan', 'a', '--sandbox', '--out', 'a.plan');
  await shell.ok('up', 'a', '--sandbox', '--plan', 'a.plan');
  expect(await shell.json('list', '--sandbox')).toMatchObject([{ tags: ['team'] }]);
});

test('history masks a secret however the template spells it', async () => {
  const shell = new Shell();
  shell.write('hidden.yaml', echo({ hidden: true }));
  for (const run of [1, 2]) {
    const lines = [
      'heat_template_version: rocky',
      `description: Run ${run}`,
      'parameters:',
      `  quoted: {type: string, hidden: true, default: 'hush''s ${run}'}`,
      `  unused: {type: json, hidden: true, default: {hush: ${run}}}`,
      '  block:',
      '    type: string',
      '    hidden: true',
      '    default: |',
      '      hush',
      `      and hush ${run}`,
      'resources:',
      `  inner: {type: hidden.yaml, properties: {given: "hush\\t${run}"}}`,
    ];
    await shell.ok('up', 's', '-t', shell.write('t.yaml', lines.join('\n')), '-P', 'unused={}', ...SANDBOX);
  }
  const { stdout } = await shell.ok('history', 's', '2', '--sandbox');
  expect(stdout).toContain('-description: Run 1\n+description: Run 2');
  expect(stdout).toContain('quoted: ****** -> ******');
  expect(stdout).not.toContain('hush');
});

test('down deletes no stack of a project if one of them is protected', async () => {
  const shell = projectWith({ stacks: { base: { template: 'echo.yaml' }, top: fedBy('base/said') } });
  await shell.ok('up', ...SANDBOX);
  await shell.ok('protect', 'base', '--sandbox');

  expect((await shell.run('down', ...SANDBOX)).stderr).toContain('error[protected]');
  expect((await shell.json('list', '--sandbox')).map(({ name }) => name)).toEqual(['base', 'top']);
});

test("a saved plan gives a node's stack the secret that an earlier stack has yet to generate", async () => {
  const shell = projectWith({
    inventory: 'model',
    stacks: {
      db: { template: 'db.yaml' },
      app: { template: 'hidden.yaml', node: 'one', depends_on: ['db'] },
    },
  });
  shell.write('db.yaml', {
    resources: { word: { type: 'OS::Heat::RandomString' } },
    outputs: { word: { value: { get_attr: ['word', 'value'] } } },
  });
  shell.write('model/classes/.keep', '');
  shell.write('model/nodes/one.yml', 'parameters: {_param: {given: "db://?{stack:db/outputs/word}"}}');
  await shell.ok('plan', '--sandbox', '--out', 'all.plan');
  expect((await shell.run('up', 'db', '--sandbox', '--plan', 'all.plan')).stderr).toContain('wrong-plan');
  await shell.ok('up', '--sandbox', '--plan', 'all.plan');
  const { word } = await shell.json('outputs', 'db', '--sandbox');
  expect(await shell.json('outputs', 'app', '--sandbox')).toEqual({ said: `db://${word}` });
});
