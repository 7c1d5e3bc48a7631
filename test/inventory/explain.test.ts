import { describe, expect, it } from 'vitest';
import { hearth, modelWith } from './support.ts';

const FILES = {
  'classes/base.yml': `parameters:
  port: 80
  hosts: [a]
  tuning: {depth: 1, width: 2}
  defaults: {user: root}
  login: \${defaults}
  url: http://\${name}:\${port}/
  wrong: \${gone}
`,
  'classes/web.yml': 'classes: [base]\nparameters:\n  port: 8080\n  hosts: [b]\n  ~tuning: {depth: 3}\n',
  'nodes/n.yml': 'classes: [web, base]\nparameters:\n  name: ${_reclass_:name:short}\n',
};

const explain = (...args: string[]) => hearth(modelWith(FILES), 'inventory', 'explain', 'n', ...args);
const settings = (explanation: { settings: Record<string, unknown>[] }) =>
  explanation.settings.map(({ outcome, owner, file, line }) => `${outcome} ${owner} ${file}:${line}`);

describe('inventory explain', () => {
  it.each([
    ['reclass-rs', 'ports:80', 2],
    ['reclass-rs', 'ports:1.5', 3],
    ['reclass-rs', 'ports:true', 4],
    ['reclass', 'ports:80', 2],
    ['reclass', 'ports:true', 4],
    ['reclass', 'ports:on', 4],
    ['reclass', 'rules:0:443', 6],
    ['reclass', 'rules:1', 7],
    ['reclass', 'rules[0]:443', 6],
  ])('in %s finds %s, which is not a string', async (dialect, key, line) => {
    const model = modelWith({
      'nodes/n.yml':
        'parameters:\n  ports: {80: v2,\n    1.5: v3,\n    true: v4}\n  rules:\n  - 443: v6\n  - v7\n',
    });
    const ask = (...args) => hearth(model, 'inventory', ...args, key, '--dialect', dialect);
    expect((await ask('explain', 'n')).stdout).toMatch(new RegExp(`= "v${line}"\n.*wins.*n.yml:${line} `));
    expect((await ask('values')).stdout).toBe(`"v${line}"\n  1 node: n\n`);
  });

  it('says why a key is not found, if it is written with dots or a reference cannot see it', async () => {
    expect((await explain('tuning.depth')).stderr).toContain('Did you mean "tuning:depth"?');
    const model = modelWith({ 'nodes/n.yml': 'parameters: {ports: {80: a}, b: "${ports:80}"}' });
    const run = await hearth(model, 'inventory', 'explain', 'n', 'b', '--dialect', 'reclass-rs');
    expect(run.stderr).toContain('The key 80 is not a string');
  });

  it('finds keys that contain colons, and prefers nested keys unless the colon is escaped', async () => {
    const model = modelWith({
      'nodes/n.yml': "parameters:\n  hosts: {'fe80::1': {name: six}}\n  'a:b': flat\n  a: {b: nested}\n",
    });
    const firstLine = async (key: string) =>
      (await hearth(model, 'inventory', 'explain', 'n', key)).stdout.split('\n')[0];
    expect(await firstLine('hosts:fe80::1:name')).toBe('hosts:fe80::1:name = "six"');
    expect(await firstLine('a:b')).toBe('a:b = "nested"');
    expect(await firstLine('a\\:b')).toBe('a:b = "flat"');
    expect((await hearth(model, 'inventory', 'values', 'hosts:fe80::1:name')).stdout).toContain('six');
  });

  it('lists who set a value, in merge order, and follows its references', async () => {
    expect((await explain('url')).stdout).toBe(`url = "http://n:8080/"
    1  wins  base  classes/base.yml:7  "http://\${name}:\${port}/"
    name = "n"
        3  wins  n  nodes/n.yml:3  "\${_reclass_:name:short}"
        _reclass_:name:short = "n"
               wins    (automatic parameters)  "n"
    port = 8080
        1  beaten  base  classes/base.yml:2  80
        2  wins    web   classes/web.yml:3   8080
`);
  });

  it('shows lists as merged', async () => {
    const result = (await explain('hosts', '--json')).json();
    expect(result.value).toEqual(['a', 'b']);
    expect(settings(result)).toEqual(['merged base classes/base.yml:3', 'merged web classes/web.yml:4']);
  });

  it('explains a key that an override above it removed', async () => {
    const result = (await explain('tuning:width', '--json')).json();
    expect(result).not.toHaveProperty('value');
    expect(result.settings).toMatchObject([{ owner: 'base', outcome: 'beaten', beatenBy: 'web' }]);
  });

  it('looks inside a map that came by reference', async () => {
    const result = (await explain('login:user', '--json')).json();
    expect(result.settings).toMatchObject([{ written: '${defaults}', line: 6 }]);
    expect(result.references).toMatchObject([{ key: 'defaults:user', value: 'root' }]);
  });

  it('explains a value that does not render, and fails', async () => {
    const run = await explain('wrong');
    expect(run.stdout).toContain('gone has no value');
    expect(run).toMatchObject({ exit: 1, codes: ['unresolved-reference'] });
  });

  it('suggests a key', async () => {
    expect((await explain('depth')).stderr).toContain('Did you mean "tuning:depth"?');
    expect((await explain('prot')).stderr).toContain('Did you mean "port"?');
  });

  it('draws the classes, with the order of merging', async () => {
    expect((await explain()).stdout).toBe(`Order  Class (a later one wins)
    3  n
    2    web
    1      base
    -    base  (skipped: already merged as 1; nodes/n.yml:1)
`);
    expect((await explain('--json')).json().order).toEqual(['base', 'web']);
  });
});
