import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testWithCorpus } from '../support/corpus-tests.ts';

import { commit, type Files, git, hearth, modelWith, realModel, reclassPath, writeFiles } from './support.ts';

/** A repository with one commit, and edits on disk. */
function edited(before: Files, after: Files) {
  const root = modelWith(before);
  commit(root);
  writeFiles(root, after);
  return root;
}

const review = (root: string, ...args: string[]) => hearth(root, 'inventory', 'review', ...args);

async function causes(before: Files, after: Files, key: string) {
  const { groups } = (await review(edited(before, after), 'HEAD', '--json')).json();
  const change = groups.flatMap(({ changes }) => changes).find((each) => each.key === key);
  return change.causes.map(
    ({ file, line, owner, action, subject }) => `${file}:${line} ${owner} ${action} ${subject}`,
  );
}

const rules = (...sources: string[]) =>
  `parameters:\n  rules:\n${sources.map((from, at) => `  - {port: ${at}, from: ${from}}\n`).join('')}`;

const rowsAt100Columns = (text: string) => text.trimEnd().match(/^.{0,100}|.{1,100}/gm).length;

describe('inventory review', () => {
  it('joins the keys that change alike, but only if the review then fits on a screen', async () => {
    const reviewOf = async (size) => {
      const readers = Array.from({ length: size }, (_, at) => `  k${at}: \${host}\n`).join('');
      const node = (host) => ({ 'nodes/n.yml': `parameters:\n  host: ${host}\n${readers}` });
      const own = Array.from({ length: 9 }, (_, at) => `nodes/m${at}.yml`);
      const others = (offset) =>
        Object.fromEntries(own.slice(0, size).map((file, at) => [file, `parameters: {v${at}: ${offset}}`]));
      return (await review(edited({ ...node('a'), ...others(0) }, { ...node('b'), ...others(1) }), 'HEAD'))
        .stdout;
    };
    expect(await reviewOf(2)).toContain('~ k1: "a" -> "b"');
    const compact = await reviewOf(7);
    expect(compact).toContain(
      '  nodes/n.yml:2: sets host\n    ~ host, k0, k1, k2, k3, k4, k5 and k6: "a" -> "b"\n',
    );
    expect(rowsAt100Columns(compact)).toBeLessThan(30);
    expect(await reviewOf(9)).toContain('~ k1: "a" -> "b"');
  });

  it('gives elements and lines under the nodes that share them and the edit that causes them', async () => {
    const script = (line) =>
      `parameters:\n  script: |\n    cd /\n    ${line}\n    echo \${_reclass_:name:full}\n`;
    const root = edited(
      {
        'classes/fw.yml': rules('lan', 'lan'),
        'classes/boot.yml': script('make'),
        'classes/tools.yml': 'parameters: {packages: [git]}',
        'classes/extra.yml': 'parameters: {packages: [vim]}',
        'nodes/a.yml': 'classes: [fw, boot, tools]',
        'nodes/b.yml': 'classes: [extra, boot, tools]',
      },
      {
        'classes/fw.yml': rules('lan', 'any'),
        'classes/boot.yml': script('make all'),
        'classes/tools.yml': 'parameters:\n  packages:\n  - curl\n  - git',
      },
    );
    const run = await review(root, 'HEAD', '--exit-code');
    expect(run.stdout).toBe(`On a and b:
  classes/boot.yml:3: boot sets script
    ~ script:
        - line 2: make
        + line 2: make all
  classes/tools.yml:3: tools sets packages:0
    + packages[]: "curl"
On a:
  classes/fw.yml:4: fw sets rules:1:from
    ~ rules[1]:from: "lan" -> "any"

Compared 2 nodes: 2 changed. No new finding.
`);
    expect(run.exit).toBe(3);
    expect((await hearth(root, 'inventory', 'diff', 'HEAD')).stdout).toContain(
      '~ rules[1]:from: "lan" -> "any"',
    );
  });

  const BASE = {
    'classes/a.yml':
      'parameters:\n  host: one\n  url: http://${host}\n  copy: ${map}\n  map: {k: 1}\n  env: a',
    'classes/b.yml': 'applications: [ssh]\nparameters:\n  host: two',
    'classes/c.yml': 'parameters:\n  host: three',
    'nodes/n.yml': 'classes:\n- a\n- b',
  };
  it.each([
    ['url', { 'classes/b.yml': 'parameters:\n\n  host: new' }, 'classes/b.yml:3 b sets host'],
    ['url', { 'classes/b.yml': 'applications: [ssh]' }, 'HEAD:classes/b.yml:3 b no longer sets host'],
    ['url', { 'nodes/n.yml': 'classes:\n- a\n- b\n- c' }, 'nodes/n.yml:4 n now inherits c'],
    ['url', { 'nodes/n.yml': 'classes:\n- a' }, 'HEAD:nodes/n.yml:3 n no longer inherits b'],
    ['url', { 'nodes/n.yml': 'classes:\n- b\n- a' }, 'nodes/n.yml:2 n reorders b'],
    ['copy:k', { 'classes/b.yml': 'parameters:\n  map: {k: 2}' }, 'classes/b.yml:2 b sets map:k'],
    ['ntp', { 'classes/b.yml': 'applications:\n- ssh\n- ntp' }, 'classes/b.yml:3 b sets applications'],
  ])('traces %s after %j', async (key, edits, expected) => {
    expect(await causes(BASE, edits, key)).toEqual([expected]);
  });

  it('takes a new order of applications for a change', async () => {
    const root = edited(
      { 'nodes/n.yml': 'applications: [a, b, c]' },
      { 'nodes/n.yml': 'applications: [c, a, b]' },
    );
    expect((await review(root, 'HEAD')).stdout).toContain(
      'nodes/n.yml:1: n reorders applications\n    ~ applications: a new place in the order for c\n',
    );
    expect((await review(root, 'HEAD', '--all')).stdout).toContain('["a", "b", "c"] -> ["c", "a", "b"]');
  });

  it('blames no line of a class for what its query finds on another node', async () => {
    const asker = 'parameters:\n  all: $[ exports:ip ]\n';
    const files = {
      'classes/a.yml': asker,
      'nodes/n.yml': 'classes: [a]',
      'nodes/m.yml': 'exports: {ip: 1}',
    };
    const edits = { 'classes/a.yml': `${asker}  other: 1`, 'nodes/m.yml': 'exports: {ip: 2}' };
    expect(await causes(files, edits, 'all:m')).toEqual([]);
    expect(await causes(files, edits, 'ip')).toEqual(['nodes/m.yml:1 m sets ip']);
  });

  it("traces a change of class to the value in the class's name", async () => {
    const files = {
      'classes/site.yml': 'parameters: {env: dev}',
      'classes/env/dev.yml': 'parameters: {v: 1}',
      'classes/env/prod.yml': 'parameters: {v: 2}',
      'nodes/n.yml': 'classes: [site, "env.${env}"]',
    };
    expect(await causes(files, { 'classes/site.yml': 'parameters: {env: prod}' }, 'v')).toEqual([
      'classes/site.yml:1 site sets env',
    ]);
  });

  it('names the nodes that break, and only the findings that are new, in every format', async () => {
    const root = edited(
      { 'classes/a.yml': 'parameters: {mode: 0644, v: 1}', 'nodes/n.yml': 'classes: [a]', 'nodes/m.yml': '' },
      { 'classes/a.yml': '\nparameters: {mode: 0644, v: 1.10}', 'nodes/m.yml': 'parameters: {v: "${typo}"}' },
    );
    commit(root);
    const { diagnostics, nodes } = (await review(root, 'HEAD~1..HEAD', '--json')).json();
    expect(nodes).toEqual([
      { name: 'm', status: 'broken' },
      { name: 'n', status: 'changed' },
    ]);
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('${typo}'),
      'YAML turns 1.10 into 1.1 at "v".',
    ]);

    const sarif = await review(root, 'HEAD~1', 'HEAD', '--sarif');
    const placeOf = ({ level, locations }) =>
      `${level} ${locations[0].physicalLocation.artifactLocation.uri}`;
    expect(sarif.json().runs[0].results.map(placeOf)).toEqual([
      'error nodes/m.yml',
      'warning classes/a.yml',
      'note classes/a.yml',
    ]);
    expect(sarif.exit).toBe(1);
    expect((await review(root, 'HEAD~1', '--markdown')).stdout).toContain('**No longer rendering:** ` m `');
  });

  it('leaves out what the base has gained since the head left it', async () => {
    const root = modelWith({ 'nodes/a.yml': 'parameters: {v: 1}', 'nodes/b.yml': 'parameters: {v: 1}' });
    commit(root);
    git(root, 'branch', 'topic');
    writeFiles(root, { 'nodes/a.yml': 'parameters: {v: 2}' });
    commit(root);
    git(root, 'branch', 'trunk');
    git(root, 'checkout', 'topic');
    writeFiles(root, { 'nodes/b.yml': 'parameters: {v: 3}' });
    commit(root);
    for (const range of ['trunk', 'trunk..topic', 'trunk...'])
      expect((await review(root, range, '--json')).json().nodes.map(({ status }) => status)).toEqual([
        'unchanged',
        'changed',
      ]);
  });

  it.each([[[]], [['--all']], [['--json']], [['--markdown']], [['--sarif']]])(
    'masks secrets with %j',
    async (flags) => {
      const node = (word) => `parameters:
      db_password: ${word}
      env: [{name: A, value: b}, {name: API_TOKEN, value: ${word}2}]
      script: "set -e\\nlogin \${db_password}\\nexit"`;
      const { stdout } = await review(
        edited({ 'nodes/n.yml': node('oldword') }, { 'nodes/n.yml': node('newword') }),
        'HEAD',
        ...flags,
      );
      expect(stdout).toContain('env[1]:value');
      expect(stdout).not.toMatch(/oldword|newword/);
    },
  );

  it("keeps a model's text inside the code of its Markdown", async () => {
    const root = edited({ 'nodes/n.yml': '' }, { 'nodes/n.yml': 'parameters: {v: "a\\n```\\n# @all"}' });
    expect((await review(root, 'HEAD', '--markdown')).stdout).toMatch(/\n````diff\n.*@all\n````\n$/s);
  });

  it('masks a secret, and names the edit, under a key that is a number', async () => {
    const node = (flag) => ({
      'nodes/n.yml': `parameters:\n  password: abc\n  ports:\n    80: run ${flag} \${password}`,
    });
    const { stdout } = await review(edited(node('-a'), node('-b')), 'HEAD', '--dialect', 'reclass-rs');
    expect(stdout).toContain(
      'nodes/n.yml:4: n sets ports:80\n    ~ ports:80: "run -a ******" -> "run -b ******"',
    );
  });

  it('reviews a Kapitan project whose remote classes are not fetched', async () => {
    const target = (replicas) => `classes: [remote]\nparameters: {image: "\${tag}", replicas: ${replicas}}`;
    const root = `${edited(
      { 'p/.kapitan': '', 'p/inventory/classes/a.yml': '', 'p/inventory/targets/t.yml': target(1) },
      { 'p/inventory/targets/t.yml': target(2) },
    )}/p`;
    expect((await review(root, 'HEAD')).exit).toBe(1);
    const run = await review(root, 'HEAD', '--lenient', '--strict');
    expect(run.stdout).toContain('~ replicas: 1 -> 2');
    expect(run.stdout).toContain('Skipped 1 class. No new finding.');
    expect(run.stderr).toContain('There is no class "remote"');
    expect(run.exit).toBe(0);

    writeFiles(root, { 'inventory/targets/t.yml': target(2).replace('remote', 'remote, other') });
    const { diagnostics } = (await review(root, 'HEAD', '--lenient', '--json')).json();
    expect(diagnostics.map(({ message }) => message)).toEqual(['There is no class "other".']);
  });

  testWithCorpus('fits the Mirantis commit on a screen, and names its new dual inheritance', async () => {
    const root = realModel('base-classes');
    commit(root);
    cpSync(reclassPath('model/overlays/seed'), join(root), { recursive: true });
    const { stdout } = await review(root, 'HEAD');
    expect(rowsAt100Columns(stdout)).toBeLessThan(30);
    expect(stdout.match(/warning\[/g)).toHaveLength(3);
    expect(stdout.match(/warning\[dual-inheritance\]: \S+/g)).toEqual([
      'warning[dual-inheritance]: cluster.drivetrain-ha-clusters',
    ]);
  });
});
