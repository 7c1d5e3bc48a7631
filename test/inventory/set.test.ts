import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hearth, modelWith } from './support.ts';

const OVERRIDES = 'classes/cluster/overrides.yml';

function model(text: string, files = {}) {
  const root = modelWith({ [OVERRIDES]: text, 'nodes/n.yml': 'classes: [cluster.overrides]', ...files });
  const path = join(root, OVERRIDES);
  const set = (...args: string[]) => hearth(root, 'inventory', 'set', ...args);
  return { root, path, set, read: () => readFileSync(path, 'utf8') };
}

describe('inventory set', () => {
  it.each([
    ['', 'parameters:\n  a:\n    b: 1\n'],
    ['# note', '# note\nparameters:\n  a:\n    b: 1\n'],
    ['---\n# note\n', '---\n# note\nparameters:\n  a:\n    b: 1\n'],
    ['parameters: # none\nclasses: []\n', 'parameters: # none\n  a:\n    b: 1\nclasses: []\n'],
    ['parameters: {}\n', 'parameters: {a: {b: 1}}\n'],
    ['parameters: {a: {c: 0644}}', 'parameters: {a: {c: 0644, b: 1}}'],
    ['parameters:\n  a: null\n', 'parameters:\n  a: {b: 1}\n'],
    [
      'parameters:\n    a:\n        c: yes  # c\n# end\n',
      'parameters:\n    a:\n        c: yes  # c\n        b: 1\n# end\n',
    ],
    ['parameters:\n  a:\n    b: "old"  # why\n', 'parameters:\n  a:\n    b: 1  # why\n'],
    ['parameters:\n  a:\n    b:   # why\n', 'parameters:\n  a:\n    b: 1   # why\n'],
    [
      'parameters:\n  a:\n    ~b: # why\n    - x\n    - y\n    c: 2\n',
      'parameters:\n  a:\n    ~b: # why\n      1\n    c: 2\n',
    ],
    ['parameters:\n  a:\n    b: |\n      x\n    c: 2\n', 'parameters:\n  a:\n    b: 1\n    c: 2\n'],
    [
      'parameters:\n  a:\n    c: |\n      x\n  d: 2\n',
      'parameters:\n  a:\n    c: |\n      x\n    b: 1\n  d: 2\n',
    ],
    ['\ufeff# é\r\nparameters:\r\n  c: 2\r\n', '\ufeff# é\r\nparameters:\r\n  c: 2\r\n  a:\r\n    b: 1\r\n'],
  ])('changes nothing else in %j', async (before, after) => {
    const { set, read } = model(before);
    expect(await set('a:b', '1')).toMatchObject({ exit: 0, stderr: '' });
    expect(read()).toBe(after);
  });

  it.each(['0644', 'no', 'a: b # c', '${x} $[y]', 'two\nlines', '', 'ž\t'])(
    'keeps %j as text with --string',
    async (text) => {
      for (const before of ['', 'parameters:\n  v: 1\n', 'parameters: {v: 1}']) {
        const { root, set } = model(before);
        await set('v', text, '--string');
        expect((await hearth(root, 'reclass-ansible', '-t', 'n')).json().v).toBe(text);
      }
    },
  );

  it('warns where the value will not win', async () => {
    const { set } = model('', {
      'classes/role.yml': 'classes: [cluster.overrides]\nparameters:\n  v: role',
      'nodes/m.yml': 'classes: [role, cluster.overrides]',
    });
    const { stderr } = await set('v', 'mine');
    expect(stderr).toContain('"v" in cluster.overrides does not win on m:');
    expect(stderr).toContain('see classes/role.yml:3:6: role wins on m');
  });

  it('warns of a value that reaches no node, or stops one', async () => {
    expect((await model('', { 'nodes/n.yml': '' }).set('v', '1')).stderr).toContain('No node inherits');
    expect((await model('').set('v', '${gone}')).stderr).toContain('stops the node n');
  });

  it.each([
    ['parameters: [', 'v', '1', 'yaml-syntax'],
    ['parameters: {a: 1}', 'a:b', '1', 'cannot-edit'],
    ['parameters:\n  a: &x {b: 0}\n  c: *x\n', 'a:b', '1', 'cannot-edit'],
    ['', 'v', '${open', 'reference-syntax'],
  ])('leaves %j as it is rather than spoil it', async (before, key, value, code) => {
    const { root, set, read } = model(before);
    expect((await set(key, value)).codes).toEqual([code]);
    expect(read()).toBe(before);
    expect(readdirSync(join(root, 'classes/cluster'))).toEqual(['overrides.yml']);
  });

  it('keeps a link and the mode of its file', async () => {
    const { root, path, set, read } = model('');
    renameSync(path, join(root, 'real.yml'));
    chmodSync(join(root, 'real.yml'), 0o600);
    symlinkSync('../../real.yml', path);
    await set('v', '1');
    expect([lstatSync(path).isSymbolicLink(), statSync(path).mode & 0o777, read()]).toEqual([
      true,
      0o600,
      'parameters:\n  v: 1\n',
    ]);
  });

  it("waits for another writer and keeps its value, but not for a dead one's lock", async () => {
    const { path, set, read } = model('');
    writeFileSync(`${path}.lock`, 'parameters:\n  theirs: 1\n');
    setTimeout(() => renameSync(`${path}.lock`, path), 300);
    await set('mine', '2');
    writeFileSync(`${path}.lock`, 'half');
    utimesSync(`${path}.lock`, 0, 0);
    await set('last', '3');
    expect(read()).toBe('parameters:\n  theirs: 1\n  mine: 2\n  last: 3\n');
  });
});
