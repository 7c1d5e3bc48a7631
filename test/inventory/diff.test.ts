import { rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commit, git, hearth, modelWith, writeFiles } from './support.ts';

const link = (root: string, target: string) => symlinkSync(target, join(root, 'classes/service'));

const master = (count: number) => `parameters:
  reclass: {storage: {node: {web: {name: web<<count>>, domain: x, classes: [web], repeat: {count: ${count}}}}}}
`;

describe('inventory diff', () => {
  it('groups nodes that change alike, generated ones included', async () => {
    const before = modelWith({
      'nodes/cfg.yml': master(8),
      'classes/web.yml': 'parameters: {port: 80, old: 1}',
    });
    const after = modelWith({
      'nodes/cfg.yml': master(9),
      'classes/web.yml': 'applications: [nginx]\nparameters: {port: 80.0, id: "${linux:system:name}"}',
    });
    const run = await hearth(after, 'inventory', 'diff', before, '--exit-code');
    expect(run.stdout).toBe(`On web1.x, web2.x, web3.x, web4.x, web5.x, web6.x and 2 more:
  + applications: nginx
  ~ port: 80 -> 80.0
  - old: 1
  + id: "web1" (on the first; the values differ by node)

On cfg:
  ~ reclass:storage:node:web:repeat:count: 8 -> 9

New: web9.x

Compared 10 nodes: 9 changed, 1 added.
`);
    expect(run.exit).toBe(3);
    expect(
      (await hearth(after, 'inventory', 'diff', before, '--no-generate', '--json')).json().nodes,
    ).toHaveLength(1);
  });

  it('compares Git revisions of a model in a subfolder, and leaves the repository alone', async () => {
    const root = modelWith({
      'model/classes/a.yml': 'parameters: {host: x}',
      'model/nodes/n.yml': 'classes: [a]\nparameters: {v: "${host}"}',
      'model/nodes/old.yml': '',
    });
    commit(root);
    writeFiles(root, { 'model/classes/a.yml': 'parameters: {host: y}' });
    commit(root);
    writeFiles(root, { 'model/nodes/n.yml': 'parameters: {v: "${host}"}' });
    rmSync(join(root, 'model/nodes/old.yml'));
    const status = git(root, 'status', '--porcelain');

    const between = await hearth(root, 'inventory', 'diff', 'HEAD~1', 'HEAD', '-b', 'model', '--json');
    expect(between.json().nodes[0].changes[1]).toEqual({
      section: 'parameters',
      key: 'v',
      before: 'x',
      after: 'y',
    });
    const toDisk = await hearth(join(root, 'model'), 'inventory', 'diff', 'HEAD');
    expect(toDisk.exit).toBe(1);
    expect(toDisk.stdout).toContain('Gone: old\n\nNo longer rendering: n\n');
    expect(toDisk.stdout).toContain('see classes/a.yml:1:20: it was set here');
    expect(git(root, 'status', '--porcelain')).toBe(status);
  });

  it('reads both sides with the configuration that reclass would use', async () => {
    const root = modelWith({
      'reclass-config.yml': 'inventory_base_uri: model\nclass_mappings: ["* a"]',
      'model/classes/a.yml': 'parameters: {v: 1}',
      'model/nodes/n.yml': '',
    });
    commit(join(root, 'model'));
    writeFiles(root, { 'model/classes/a.yml': 'parameters: {v: 2}' });
    const { nodes } = (await hearth(root, 'inventory', 'diff', 'HEAD', '--json')).json();
    expect(nodes[0].changes).toEqual([{ section: 'parameters', key: 'v', before: 1, after: 2 }]);
  });

  it('refuses a folder that would be the same on both sides', async () => {
    const root = modelWith({ 'nodes/n.yml': '' });
    const run = await hearth(root, 'inventory', 'diff', modelWith(), '-c', join(root, 'classes'));
    expect(run.codes).toEqual(['bad-setting']);
  });

  it('takes each submodule at the commit that the revision records', async () => {
    const system = modelWith({ 'ntp.yml': 'parameters: {v: 1}' });
    commit(system);
    const root = modelWith({ 'nodes/n.yml': 'classes: [system.ntp]' });
    git(root, 'init');
    git(root, 'submodule', 'add', system, 'classes/system');
    commit(root);
    writeFiles(root, { 'classes/system/ntp.yml': 'parameters: {v: 2}' });
    commit(join(root, 'classes/system'));
    expect((await hearth(root, 'inventory', 'diff', 'HEAD')).stdout).toContain('~ v: 1 -> 2');
  });

  const NTP = { 'ntp.yml': 'parameters: {ntp: pool}' };
  it.each([
    [
      'ignored by Git',
      (root) => writeFiles(root, { '.gitignore': 'service/', 'classes/service/ntp.yml': NTP['ntp.yml'] }),
    ],
    [
      'behind a link that leaves the repository',
      (root) => link(root, relative(join(root, 'classes'), modelWith(NTP))),
    ],
  ])('renders a revision with the classes that are %s', async (_how, install) => {
    const root = modelWith({
      'nodes/n.yml': 'classes: [service.ntp, site]',
      'classes/site.yml': 'parameters: {v: 1}',
    });
    install(root);
    commit(root);
    expect((await hearth(root, 'inventory', 'diff', 'HEAD', '--exit-code')).exit).toBe(0);
    writeFiles(root, { 'classes/site.yml': 'parameters: {v: "${typo}"}' });
    commit(root);
    const run = await hearth(root, 'inventory', 'diff', 'HEAD~1', 'HEAD');
    expect([run.exit, run.stdout]).toEqual([1, expect.stringContaining('No longer rendering: n')]);
  });

  it('keeps an untracked link or clone on both sides, and a new class on one', async () => {
    const root = modelWith({
      'nodes/n.yml': 'classes: [service.ntp, system.dns]',
      'nodes/m.yml': 'classes: [new]',
    });
    commit(root);
    link(root, modelWith(NTP));
    writeFiles(root, { 'classes/system/dns.yml': '', 'classes/new.yml': '' });
    commit(join(root, 'classes/system'));
    const { nodes } = (await hearth(root, 'inventory', 'diff', 'HEAD', '--json')).json();
    expect(nodes.map(({ status }) => status)).toEqual(['repaired', 'unchanged']);
  });

  it.each([
    ['an absolute', '', (root) => join(root, 'formula')],
    ['an ignored', 'classes/', () => '../formula'],
  ])("follows %s link into the revision's own files", async (_kind, ignored, target) => {
    const root = modelWith({
      '.gitignore': ignored,
      'nodes/n.yml': 'classes: [service.ntp]',
      'formula/ntp.yml': 'parameters: {v: 1}',
    });
    link(root, target(root));
    symlinkSync('.', join(root, 'formula/itself'));
    symlinkSync('loop', join(root, 'formula/loop'));
    commit(root);
    writeFiles(root, { 'formula/ntp.yml': 'parameters: {v: 2}' });
    expect((await hearth(root, 'inventory', 'diff', 'HEAD')).stdout).toContain('~ v: 1 -> 2');
    rmSync(join(root, 'formula/ntp.yml'));
    expect((await hearth(root, 'inventory', 'diff', 'HEAD')).stdout).toContain('No longer rendering: n');
  });

  it("reads a revision with that revision's configuration", async () => {
    const root = modelWith({
      'reclass-config.yml': 'inventory_base_uri: model\nclass_mappings: ["* a"]',
      'model/classes/a.yml': 'parameters: {v: 1}',
      'model/nodes/n.yml': '',
    });
    commit(root);
    writeFiles(root, { 'reclass-config.yml': 'inventory_base_uri: model' });
    expect((await hearth(root, 'inventory', 'diff', 'HEAD')).stdout).toContain('- v: 1');
  });

  it('calls a newly declared node new, though its ignored file is on disk', async () => {
    const root = modelWith({
      '.gitignore': '_generated/',
      'nodes/cfg.yml': master(1),
      'classes/web.yml': '',
    });
    commit(root);
    writeFiles(root, { 'nodes/cfg.yml': master(2), 'nodes/_generated/registered.yml': '' });
    await hearth(root, 'inventory', 'generate');
    const { stdout } = await hearth(root, 'inventory', 'diff', 'HEAD');
    expect(stdout).toContain('New: web2.x\n\nCompared 4 nodes: 1 changed, 1 added, 2 unchanged.');
  });

  it('refuses a revision that holds nothing of the model', async () => {
    const root = modelWith({ '.gitignore': 'nodes/\nclasses/', 'nodes/n.yml': '' });
    commit(root);
    expect((await hearth(root, 'inventory', 'diff', 'HEAD')).codes).toEqual(['nothing-compared']);
  });

  const BROKEN = 'parameters: {a: "${lost}"}';
  it.each([
    [
      'an old fault alone',
      0,
      { 'nodes/n.yml': `\n${BROKEN}`, 'nodes/ok.yml': '' },
      'neither before nor after: n',
    ],
    [
      'a new fault in a broken node',
      1,
      { 'nodes/n.yml': 'parameters: {a: "${lost}", b: "${typo}"}', 'nodes/ok.yml': '' },
      '${typo}',
    ],
    ['nodes that can no longer be declared', 1, { 'nodes/ok.yml': master('many') }, 'bad-node-entry'],
    ['no node that renders on both sides', 1, { 'nodes/n.yml': BROKEN }, 'nothing-compared'],
    ['no nodes', 1, {}, 'nothing-compared'],
  ])('given %s, exits with %i', async (_what, exit, files, words) => {
    const before = modelWith({ 'nodes/n.yml': BROKEN, 'nodes/ok.yml': '' });
    const run = await hearth(modelWith(files), 'inventory', 'diff', before);
    expect([run.exit, run.stdout]).toEqual([exit, expect.stringContaining(words)]);
  });

  it.each(['nowhere', '--output=x'])('refuses %s, which is neither a folder nor a revision', async (name) => {
    const root = modelWith({ 'nodes/n.yml': '' });
    commit(root);
    expect((await hearth(root, 'inventory', 'diff', '--', name)).codes).toEqual(['no-such-revision']);
  });
});
