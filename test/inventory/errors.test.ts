import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hearth, modelWith, nodeInfo } from './support.ts';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const node = (parameters: string) => ({ 'nodes/n.yml': `parameters:\n${parameters.replace(/^/gm, '  ')}\n` });

describe('errors', () => {
  it('reports each cause once, with its place, and lets no node hide another', async () => {
    const root = modelWith({
      'classes/web.yml': 'parameters:\n  url: http://${host}/\n  ping: ${host}\n  copy: ${url}\n',
      'nodes/a.yml': 'classes: [web]',
      'nodes/b.yml': 'classes: [web]',
      'nodes/c.yml': 'classes: [wbe, gone]',
      'nodes/d.yml': 'parameters: [',
    });
    const run = await hearth(root, 'reclass', '-b', '.', '-i');
    expect(run).toMatchObject({ exit: 65, stdout: '' });
    expect(run.codes).toEqual(['unresolved-reference', 'class-not-found', 'class-not-found', 'yaml-syntax']);
    expect(run.stderr).toContain(
      'This breaks 2 values, and stops 2 nodes: a and b.\n  at classes/web.yml:2:15',
    );
    expect(run.stderr).toContain('Did you mean "web"?');
  });

  it('names the class that could supply a key', async () => {
    const run = await nodeInfo({
      ...node('v: ${db:port}'),
      'classes/db.yml': 'parameters:\n  db:\n    port: 1',
    });
    expect(run.stderr).toContain('inherit a class that does: db.');
    expect(run.stderr).toContain('classes/db.yml:3:11');
  });

  it('does not take a numbered sibling for a slip', async () => {
    const run = await nodeInfo(node('node01_address: x\nv: ${node02_address}'));
    expect(run.stderr).toContain('No class sets it.');
  });

  it('shows both sides of a conflict, and not a value that may be secret', async () => {
    const run = await nodeInfo({
      'classes/a.yml': 'parameters:\n  password: [x]',
      'nodes/n.yml': 'classes: [a]\nparameters:\n  password: hunter2',
    });
    expect(run.stderr).toMatch(/at nodes\/n.yml:3:13\n {2}see classes\/a.yml:2:3/);
    expect(run.stderr).not.toContain('hunter2');
  });

  it.each(['yaml_git', 'mixed'])('refuses the storage type %s by name', async (type) => {
    const run = await nodeInfo(node('v: 1'), { storage_type: type });
    expect(run.stderr).toContain(`The storage type "${type}" is not supported.`);
  });

  it('warns of a misspelt setting, and refuses one of the wrong shape', async () => {
    expect((await nodeInfo(node('v: 1'), { alow_none_override: true })).stderr).toContain(
      '"allow_none_override"',
    );
    expect((await nodeInfo(node('v: 1'), { reference_sentinels: 'x' })).codes).toEqual(['bad-setting']);
  });
});

describe('models without end', () => {
  const tenfold = (index: number) => Array(10).fill(`\${k${index}}`);
  const chainOfClasses = Object.fromEntries(
    Array.from({ length: 500 }, (_, index) => [`classes/c${index}.yml`, `classes: [c${index + 1}]`]),
  );

  it.each([
    [
      'a class cycle',
      { 'nodes/n.yml': 'classes: [a]', 'classes/a.yml': 'classes: [b]', 'classes/b.yml': 'classes: [a]' },
      'a -> b -> a',
    ],
    ['a reference cycle', node('a: x${b}\nb: ${a}'), '${a} -> ${b} -> ${a}'],
    ['a map inside itself', node('d: {k: "${d}"}'), '${d} -> ${d:k} -> ${d}'],
    ['a long line of classes', { ...chainOfClasses, 'nodes/n.yml': 'classes: [c0]' }, 'too-deep'],
    ['a long chain of references', node(lines(5000, (index) => `k${index}: x\${k${index + 1}}`)), 'too-deep'],
    [
      'a long chain through overridden values',
      node(lines(5000, (index) => `k${index}: x\n~k${index}: x\${\${k${index + 1}}}`)),
      'too-deep',
    ],
    ['a long chain of lists', node(lines(5000, (index) => `k${index}: ["\${k${index + 1}}"]`)), 'too-deep'],
    [
      'nesting built by references',
      node(`k0: 1\n${lines(2000, (index) => `k${index + 1}: ["\${k${index}}"]`)}`),
      'too-deep',
    ],
    ['references within references', node(`v: ${'${'.repeat(50_000)}`), 'too-deep'],
    [
      'deep references on a long chain',
      node(lines(900, (index) => `k${index}: ${'${'.repeat(30)}k${index + 1}${'}'.repeat(30)}`)),
      'too-deep',
    ],
    ['deep YAML', node(`v: ${'['.repeat(5000)}${']'.repeat(5000)}`), 'too-deep'],
    [
      'a bomb of text',
      node(`k0: boom\n${lines(30, (index) => `k${index + 1}: ${tenfold(index).join('')}`)}`),
      'too-large',
    ],
    [
      'a bomb of lists',
      node(`k0: boom\n${lines(30, (index) => `k${index + 1}: ${JSON.stringify(tenfold(index))}`)}`),
      'too-large',
    ],
    [
      'a bomb of merged lists',
      node(`k0: [1]\n${lines(60, (index) => `k${index + 1}: \${k${index}}\n=k${index + 1}: \${k${index}}`)}`),
      'too-large',
    ],
    [
      'a bomb of merged maps',
      node(
        `k0: {}\n${lines(60, (index) => `k${index + 1}: {a: "\${k${index}}", b: "\${k${index}}"}\n=k${index + 1}: \${k${index}}`)}`,
      ),
      'too-large',
    ],
    [
      'a bomb of aliases',
      node(
        `k0: &k0 x\n${lines(30, (index) => `k${index + 1}: &k${index + 1} [${Array(10).fill(`*k${index}`)}]`)}`,
      ),
      'too-large',
    ],
  ])('refuses %s', async (_, files, expected) => {
    const run = await nodeInfo(files);
    expect(run.exit).not.toBe(0);
    expect(run.codes).toHaveLength(1);
    expect(run.stderr).toContain(expected);
  });

  it('follows links to folders, but not round in a circle', async () => {
    const root = modelWith({ 'formula/a.yml': 'parameters: {v: 1}', 'nodes/n.yml': 'classes: [service.a]' });
    symlinkSync('../formula', join(root, 'classes/service'));
    symlinkSync('../classes', join(root, 'formula/back'));
    expect((await hearth(root, 'reclass', '-b', '.', '-o', 'json', '-n', 'n')).json().parameters.v).toBe(1);
  });
});

describe('files as people save them', () => {
  const files = {
    'classes/město.yml': 'parameters:\n  název: Žďár 🏰\n  motd: |\n    Vítejte\n    v ${název}\n',
    'nodes/n.yml': '# uzel\nclasses:\n- město\nparameters:\n  text: "${motd}"\n',
  };

  it.each([
    ['clean', (text: string) => text],
    ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
    ['CR alone', (text: string) => text.replaceAll('\n', '\r')],
    ['a BOM', (text: string) => `\ufeff${text}`],
  ])('%s', async (_, save) => {
    const run = await nodeInfo(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])),
    );
    expect(run.json().parameters.text).toBe('Vítejte\nv Žďár 🏰\n');
  });

  it('names the file that is not UTF-8', async () => {
    const run = await nodeInfo({ 'nodes/n.yml': Buffer.from('parameters: {v: café}', 'latin1') });
    expect(run.stderr).toContain('nodes/n.yml: it is not UTF-8 text');
  });
});
