import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadPlugin, loadPluginsFrom } from '../../src/resources/index.ts';
import { logIn, startService } from '../server/process.ts';
import { hot } from '../server/support.ts';
import { checkout, hearthBin, Shell } from '../support/cli.ts';

/** Each object is a file in the folder `things`, named by its token. `more` overrides parts of the definition. */
const things = (more = '') => `
const fs = require('node:fs');
const path = (id = '') => __dirname + '/things/' + id;
module.exports = ({ defineResource, p, fail }) => [defineResource({
  type: 'Test::Thing',
  doc: 'A file.',
  properties: { text: p.string({ default: '', secret: true }) },
  async create({ token }, { text }) {
    if (text === 'refused') fail('Not that.');
    fs.writeFileSync(path(token), text);
    if (process.env.BREAK) throw new Error('The line went dead.');
    return token;
  },
  find: async ({ token }) => (fs.existsSync(path(token)) ? [token] : []),
  read: async (_, { id }) => (fs.existsSync(path(id)) ? { text: fs.readFileSync(path(id), 'utf8') } : undefined),
  delete: async (_, { id }) => fs.rmSync(path(id), { force: true }),
  ${more}
})];`;

const thing = (text = 'one') => ({ resources: { thing: { type: 'Test::Thing', properties: { text } } } });

function shellWith(source: string) {
  const shell = new Shell();
  mkdirSync(join(shell.folder, 'things'));
  shell.env = { HEARTH_PLUGINS: join(shell.folder, shell.write('things.cjs', source)) };
  return { shell, objects: () => readdirSync(join(shell.folder, 'things')) };
}

describe('handlers', () => {
  test('an object whose create threw is found again, and not made twice', async () => {
    const { shell, objects } = shellWith(things());
    const up = ['up', 's', '-t', shell.write('t.yaml', thing()), '--sandbox', '--yes'];
    shell.env.BREAK = '1';
    const { stderr } = await shell.run(...up);
    expect(stderr).toContain('The plug-in for Test::Thing failed in "create": The line went dead.');
    expect(objects()).toHaveLength(1);
    shell.env.BREAK = undefined;
    await shell.ok(...up);
    expect(objects()).toHaveLength(1);
    await shell.ok('down', 's', '--sandbox', '--yes');
    expect(objects()).toEqual([]);
  });

  test('a refusal names its resource, and a secret attribute is masked in "show" too', async () => {
    const generated =
      "read: async () => ({ key: 'key-marker' }), attributes: { key: { secret: true, live: (o) => o.key } }";
    const { shell } = shellWith(things(generated));
    const outputs = {
      key: { value: { get_attr: ['thing', 'key'] } },
      all: { value: { get_attr: ['thing', 'show'] } },
    };
    const up = (text) =>
      shell.run('up', 's', '-t', shell.write('t.yaml', { ...thing(text), outputs }), '--sandbox', '--yes');
    expect((await up('refused')).stderr).toContain('thing: Not that.');
    const { status, stdout, stderr } = await up('text-marker');
    expect(status).toBe(0);
    expect(stdout + stderr).not.toContain('marker');
    expect(await shell.json('outputs', 's', '--sandbox')).toEqual({
      key: 'key-marker',
      all: { key: 'key-marker' },
    });
  });
});

describe('loading', () => {
  test.each([
    ['module.exports = {};', 'default export must be a function'],
    ['module.exports = () => [{ type: "A::B" }];', 'a list of what defineResource gives'],
    ['module.exports = (', 'Unexpected end of input'],
    [things("type: 'OS::Manila::Thing'"), 'must not begin with OS::'],
    [things("type: 'thing.yaml'"), 'must be of the form'],
    [things('find: undefined'), 'needs the handler "find"'],
    [things('finnish() {}'), 'cannot have "finnish". Did you mean "finish"?'],
    [things("properties: { a: p.string({ onChange: 'update' }) }"), 'needs the handler "update"'],
    [things("properties: { a: p.listOf(p.string({ lookup: 'x' })) }"), 'cannot have "lookup"'],
    [things("properties: { a: 'string' }"), 'must be made with'],
    [things("attributes: { a: { doc: 'A.' } }"), 'needs "live"'],
  ])('a faulty plug-in is refused (%#)', (source, message) => {
    const { shell } = shellWith(source);
    expect(() => loadPlugin(shell.env.HEARTH_PLUGINS)).toThrow(message);
  });

  test('a path must be absolute, and must exist', () => {
    expect(() => loadPluginsFrom({ HEARTH_PLUGINS: 'plugin.mjs' })).toThrow('must be absolute');
    expect(() => loadPluginsFrom({ HEARTH_PLUGINS: join(checkout, 'absent.mjs') })).toThrow(
      'Cannot find module',
    );
  });

  test('two plug-ins cannot have one type, and one may be listed twice', async () => {
    const { shell } = shellWith(things());
    const first = shell.env.HEARTH_PLUGINS;
    shell.env.HEARTH_PLUGINS = [first, first, join(shell.folder, shell.write('again.cjs', things()))].join(
      ':',
    );
    expect((await shell.run('types')).stderr).toMatch(
      /again.cjs cannot be loaded: There is a type Test::Thing already/,
    );
  });
});

describe('the service', () => {
  test('loads what its configuration lists, and keeps a stack whole while that is missing', async () => {
    const { shell, objects } = shellWith(things());
    shell.env = {};
    const withPlugin = ['--config', shell.write('service.yaml', 'plugins: [things.cjs]')];
    async function served(flags, work) {
      const { login, child, result } = await startService(shell, '--sandbox', ...flags);
      await work((await logIn(login)).heat);
      child.kill();
      await result;
    }
    let path = '';
    await served(withPlugin, async (heat) => {
      expect((await heat.get('/resource_types')).resource_types).toContain('Test::Thing');
      path = await heat.create('s', hot(thing()));
    });
    await served([], async (heat) => {
      expect((await heat.get('/stacks')).stacks).toHaveLength(1);
      expect(await heat.send('DELETE', path)).toMatchObject({
        status: 400,
        text: expect.stringContaining('not loaded'),
      });
      expect(objects()).toHaveLength(1);
    });
    await served(withPlugin, async (heat) => {
      await heat.send('DELETE', path);
      await expect.poll(objects, { timeout: 60_000 }).toEqual([]);
    });
  });

  test('knows the types in the thread to which a slow check moves', async () => {
    const endless = "{ get slow() { while (require('node:worker_threads').isMainThread); return 1; } }";
    const { shell } = shellWith(
      things(`properties: { text: p.string(), other: p.map({ default: ${endless} }) }`),
    );
    const { heat } = await logIn((await startService(shell, '--sandbox')).login);
    const { status, text } = await heat.send('POST', '/validate', { template: hot(thing()) });
    expect(status, text).toBe(200);
  });
});

test("the docs' commands work on the packed package, whose types the example satisfies", () => {
  const { folder, home } = new Shell();
  const [source, installed] = [join(folder, 'source'), join(folder, 'node_modules/hearth')];
  const run = (cwd, command) =>
    execFileSync('sh', ['-ec', command], {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
      env: { ...process.env, HEARTH_HOME: home },
    });
  cpSync(dirname(hearthBin), join(source, 'dist'), { recursive: true });
  for (const name of ['package.json', 'examples'])
    cpSync(join(checkout, name), join(source, name), { recursive: true });
  run(source, 'npm pkg delete scripts && npm pack');
  // As "npm install" would, but with no registry.
  mkdirSync(installed, { recursive: true });
  run(
    installed,
    `tar -xzf ${source}/*.tgz --strip-components=1 && mkdir ../.bin && ln -s ../hearth/dist/hearth.js ../.bin/hearth`,
  );
  symlinkSync(join(checkout, 'node_modules'), join(installed, 'node_modules'));

  const [, commands] = /```sh\n(.*?)```/s.exec(readFileSync(join(checkout, 'docs/plugins.md'), 'utf8'));
  expect(run(folder, commands.replaceAll('npx ', 'node_modules/.bin/'))).toMatch(
    /A copy of a volume.*snapshot_id/s,
  );
  run(
    folder,
    `${checkout}/node_modules/.bin/tsc --noEmit --strict --allowJs --checkJs --module nodenext snapshot.mjs`,
  );
});
