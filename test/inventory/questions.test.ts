import { describe, expect, it } from 'vitest';
import { hearth, modelWith } from './support.ts';

const MODEL = {
  'classes/base.yml':
    'parameters:\n  ntp: {server: pool}\n  db_password: hunter2\n  line: server ${ntp:server}',
  'classes/web.yml':
    'classes: [base]\nparameters:\n  field: server\n  picked: ${ntp:${field}}\n  whole: ${ntp}',
  'classes/idle.yml': 'classes: [base]\nparameters:\n  old: ${ntp:server}\n  other: ${ntp:port}',
  'nodes/web1.yml': 'classes: [web]',
  'nodes/web2.yml': 'classes: [web]\nparameters: {field: port, ntp: {port: 1}, elsewhere: "${broken}"}',
  'nodes/db.yml': 'classes: [base]\nparameters: {ntp: {server: local}}',
  'nodes/bare.yml': '',
};

const ask = (...args: string[]) => hearth(modelWith(MODEL), 'inventory', ...args);

describe('questions across nodes', () => {
  it('groups the nodes by their value of a key, though one fails elsewhere', async () => {
    expect((await ask('values', 'line')).stdout).toBe(`"server pool"
  2 nodes: web1 and web2
"server local"
  1 node: db
(not set)
  1 node: bare
`);
    expect((await ask('values', 'line', '--node', 'd*', '--json')).json().values).toEqual([
      { value: 'server local', nodes: ['db'] },
    ]);
  });

  it('masks a secret, and fails for a key that is broken or on no node', async () => {
    expect((await ask('values', 'db_password')).stdout).not.toContain('hunter2');
    expect((await ask('values', 'db_password', '--show-secrets')).stdout).toContain('hunter2');
    expect(await ask('values', 'elsewhere')).toMatchObject({ exit: 1, codes: ['unresolved-reference'] });
    expect((await ask('values', 'ntp.server')).codes).toEqual(['no-such-key']);
  });

  it('finds what reads a key: directly, through its map, or by a path that is built', async () => {
    const { readers } = (await ask('readers', 'ntp:server', '--json')).json();
    expect(readers.map(({ file, line, path, nodes }) => `${file}:${line} ${path} ${nodes}`)).toEqual([
      'classes/base.yml:4 line db,web1,web2',
      'classes/web.yml:5 whole web1,web2',
      'classes/web.yml:4 picked web1',
      'classes/idle.yml:3 old ',
    ]);
  });

  it('finds who inherits a class, and how', async () => {
    expect((await ask('heirs', 'base')).stdout).toBe(`Through web
  2 nodes: web1 and web2
Directly
  1 node: db
Classes that list it
  web   classes/web.yml:1
  idle  classes/idle.yml:1
`);
    expect((await ask('heirs', 'bsae')).stderr).toContain('Did you mean "base"?');
  });
});

it('says why values that look alike are not grouped', async () => {
  const model = modelWith({
    'nodes/a.yml': 'parameters: {password: one}',
    'nodes/b.yml': 'parameters: {password: two}',
  });
  expect((await hearth(model, 'inventory', 'values', 'password')).stdout).toBe(
    '"******"\n  1 node: a\n"******" (with another secret)\n  1 node: b\n',
  );
});

it("points to --facts for a grain in a class's name", async () => {
  const model = modelWith({ 'nodes/n.yml': 'classes: ["os.${__grains__:os}"]' });
  expect((await hearth(model, 'inventory', 'values', 'tool')).stderr).toContain('give --facts a file');
});
