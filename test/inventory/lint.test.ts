import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testWithCorpus } from '../support/corpus-tests.ts';

import { commit, type Files, hearth, modelWith, realModel, writeFiles } from './support.ts';

async function findings(files: Files) {
  const { diagnostics } = (await hearth(modelWith(files), 'inventory', 'lint', '--json')).json();
  return diagnostics.map(({ code, file, line }: Record<string, string>) => `${code} ${file}:${line}`);
}

const DIAMOND = {
  'classes/base.yml': '',
  'classes/left.yml': 'classes: [base]',
  'classes/right.yml': 'classes: [base]',
  'nodes/n.yml': 'classes: [left, right]',
};

describe('inventory lint', () => {
  it('finds nothing in a sound model', async () => {
    expect(await findings({ 'classes/a.yml': 'parameters: {v: 1}', 'nodes/n.yml': 'classes: [a]' })).toEqual(
      [],
    );
  });

  it('tells a second path from a mention that can never count', async () => {
    expect(await findings({ ...DIAMOND, 'nodes/n.yml': 'classes:\n- left\n- right\n- base' })).toEqual([
      'dual-inheritance classes/right.yml:1',
      'ineffective-mention nodes/n.yml:4',
    ]);
  });

  it("reports a cluster's value that a generic class beats, unless the two agree", async () => {
    const files = {
      'classes/cluster/a/init.yml': 'parameters:\n  same: 1\n  list: [1]\n  port: 1',
      'classes/system/web.yml': 'parameters: {same: 1, list: [2], port: 2}',
      'nodes/n.yml': 'classes: [cluster.a, system.web]\nparameters: {same: 1}',
    };
    expect(await findings(files)).toEqual(['beaten-value classes/cluster/a/init.yml:4']);
  });

  it('counts classes as used through a reference, a mapping, a declared node or a rule', async () => {
    const storage = {
      node: { a: { name: 'a', domain: 'x', classes: ['declared'] } },
      class_mapping: { rule: { node_class: { value_template: ['role.<<node_role>>'] } } },
    };
    const empty = ['env/dev', 'mapped', 'declared', 'inner', 'idle'].map((name) => [
      `classes/${name}.yml`,
      '',
    ]);
    const files = {
      ...Object.fromEntries(empty),
      'reclass-config.yml': 'class_mappings: ["* mapped"]',
      'classes/stage.yml': 'parameters: {stage: dev}',
      'classes/role/db.yml': 'classes: [inner]',
      'nodes/cfg.yml': JSON.stringify({
        classes: ['stage', 'env.${stage}'],
        parameters: { reclass: { storage } },
      }),
    };
    expect(await findings(files)).toEqual(['unused-class classes/idle.yml:1']);
  });

  it('reports a broken file once, used or not, and slips that reclass passes over', async () => {
    const files = {
      'classes/used.yml': 'a: [',
      'classes/idle.yml': 'classes: 1',
      'nodes/m.yml': 'paramters: {}',
      'nodes/n.yml': 'classes: [used]',
    };
    expect(await findings(files)).toEqual([
      'yaml-syntax classes/used.yml:1',
      'bad-definition classes/idle.yml:1',
      'unknown-section nodes/m.yml:1',
    ]);
  });

  it('writes SARIF, fails under --strict and heeds --ignore', async () => {
    const lint = (...flags: string[]) => hearth(modelWith(DIAMOND), 'inventory', 'lint', ...flags);
    expect((await lint('--sarif')).json().runs[0].results).toMatchObject([{ ruleId: 'dual-inheritance' }]);
    expect((await lint()).exit).toBe(0);
    expect((await lint('--strict')).exit).toBe(1);
    expect((await lint('--strict', '--ignore', 'dual-inheritance')).exit).toBe(0);
  });
});

const lint = (root: string, ...flags: string[]) => hearth(root, 'inventory', 'lint', ...flags);
const messages = async (root: string, ...flags: string[]) =>
  (await lint(root, '--json', ...flags)).json().diagnostics.map(({ message }) => message);

describe('what lint points at', () => {
  it('ranks first the repeat that changes a value, and names the value', async () => {
    const root = modelWith({
      ...DIAMOND,
      'classes/defaults.yml': 'parameters: {port: 1, same: 1}',
      'classes/site.yml': 'classes: [defaults]\nparameters: {port: 2, same: 1}',
      'classes/web.yml': 'classes: [defaults]',
      'nodes/n.yml': 'classes: [left, right, site, web]',
    });
    expect(await messages(root)).toEqual([
      expect.stringMatching(/^defaults is .* on n, .* If it counted, "port" would change\.$/),
      expect.stringMatching(/^base is .* It counts on no node\.$/),
    ]);
  });

  it.each([
    ['version: 1.10', 'YAML turns 1.10 into 1.1 at "version".'],
    ['mode: 0644', 'YAML turns 0644 into 420 at "mode".'],
    ['countries: [se, no]', 'YAML turns no into False at "countries:1".'],
    ['ports: [22:22]', 'YAML turns 22:22 into 1342 at "ports:0".'],
    ['password: 01234', 'YAML does not read "password" as the text that it looks like.'],
    ['a: "0644", b: 1.0, c: 0.5, d: 0, e: false, tls_enabled: no', undefined],
  ])('finds the YAML trap in %s', async (written, expected) => {
    const root = modelWith({ 'nodes/n.yml': `parameters: {${written}}` });
    expect(await messages(root, '--ignore', 'dialect-dependent')).toEqual(expected ? [expected] : []);
  });

  it('finds overrides of keys that nothing sets or reads', async () => {
    const files = {
      'classes/app.yml':
        'parameters:\n  app: {replicas: 1, url: "${_param:host}", by: "${_param:x_${_param:host}}"}',
      'nodes/n.yml': `classes: [app]
parameters:
  app:
    replica: 3
    ~labels: {}
    image: for-a-program-to-read
  _param:
    host: a
    x_a: 1
    leftover: 1`,
    };
    expect(await findings(files)).toEqual([4, 5, 10].map((line) => `idle-override nodes/n.yml:${line}`));
  });

  it('takes two swapped letters in a short key for a slip', async () => {
    const files = {
      'classes/app.yml': 'parameters: {port: 80, host: a}',
      'nodes/n.yml': 'classes: [app]\nparameters:\n  prot: 81\n  shot: b',
    };
    expect(await findings(files)).toEqual(['idle-override nodes/n.yml:3']);
  });

  it('finds where the result depends on the dialect, at the line that it starts from', async () => {
    const files = {
      'classes/a.yml':
        'applications: [ssh]\nparameters:\n  short: ${_reclass_:name:short}\n  motd: on ${short}',
      'classes/b.yml': '\napplications: [~ssh]',
      'nodes/n.example.yml': 'classes: [a, b]',
    };
    expect(await findings(files)).toEqual([
      'dialect-dependent classes/b.yml:2',
      'dialect-dependent classes/a.yml:3',
    ]);
  });

  const CLUSTERS = {
    'classes/cluster/a.yml': 'parameters: {v: 1.10}',
    'classes/cluster/b.yml': 'parameters: {v: 1.20}',
    'nodes/a/one.yml': 'classes: [cluster.a]',
    'nodes/b/two.yml': 'classes: [cluster.b]',
  };

  it.each([[['--node', 'o*']], [['-u', 'nodes/a']]])(
    "with %j says nothing of another cluster's classes",
    async (flags) => {
      expect(await messages(modelWith(CLUSTERS), ...flags)).toEqual([expect.stringContaining('1.10')]);
    },
  );

  it('leaves out what a revision or a baseline has, wherever its line has moved', async () => {
    const root = modelWith({ ...DIAMOND, ...CLUSTERS });
    commit(root);
    await lint(root, '--write-baseline', 'accepted.json');
    writeFiles(root, {
      'classes/cluster/a.yml': '\n\nparameters: {w: 2.50, v: 1.10}',
      'nodes/m.yml': 'classes: [left, right]',
    });
    for (const flags of [
      ['--since', 'HEAD'],
      ['--baseline', 'accepted.json'],
    ])
      expect(await messages(root, ...flags)).toEqual(['YAML turns 2.50 into 2.5 at "w".']);
    writeFiles(root, { 'accepted.json': '[]' });
    expect((await lint(root, '--baseline', 'accepted.json')).codes).toEqual(['bad-baseline']);
  });
});

describe('lint --fix', () => {
  it.each([
    [
      '# Roles\nclasses:\n- left # first\n- base # why\n# End\n',
      '# Roles\nclasses:\n- left # first\n# why\n# End\n',
    ],
    [
      '\ufeffclasses:\r\n  - left\r\n  - "base"\r\n  - left\r\nparameters: {}\r\n',
      '\ufeffclasses:\r\n  - left\r\nparameters: {}\r\n',
    ],
    ['classes: [left, base] # both', 'classes: [left] # both'],
    ['classes: [left, base, left, extra]', 'classes: [left, extra]'],
    ['classes: [\n  left,\n  base, # why\n]', 'classes: [\n  left,\n  # why\n]'],
    ['classes:\n- left\n- base # hearth-ignore: ineffective-mention', undefined],
    ['classes: [left, &b base]\nparameters: {v: *b}', undefined],
  ])('turns %j into %j', async (before, after) => {
    const root = modelWith({ ...DIAMOND, 'classes/extra.yml': '', 'nodes/n.yml': before });
    expect((await lint(root, '--fix')).exit).toBe(0);
    expect(readFileSync(join(root, 'nodes/n.yml'), 'utf8')).toBe(after ?? before);
  });

  it('removes a second path only if it counts on no node', async () => {
    const rightAfterFix = async (files: Files) => {
      const root = modelWith({ ...DIAMOND, 'classes/right.yml': 'classes:\n- base\n', ...files });
      await lint(root, '--fix');
      return readFileSync(join(root, 'classes/right.yml'), 'utf8');
    };
    const storage = { class_mapping: { rule: { node_class: { value_template: ['right'] } } } };
    expect(await rightAfterFix({})).toBe('classes: []\n');
    expect(await rightAfterFix({ 'nodes/m.yml': 'classes: [right]' })).toContain('base');
    expect(
      await rightAfterFix({ 'nodes/m.yml': JSON.stringify({ parameters: { reclass: { storage } } }) }),
    ).toContain('base');
  });

  it('leaves alone a class that a link brings in', async () => {
    const elsewhere = modelWith({ 'right.yml': 'classes: [base]' });
    const root = modelWith({ ...DIAMOND, 'nodes/n.yml': 'classes: [left, fetched.right]' });
    symlinkSync(elsewhere, join(root, 'classes/fetched'));
    expect((await lint(root, '--fix', '--json')).json().removed).toEqual([]);
  });

  it('refuses while the classes of a node are not known', async () => {
    const root = modelWith({ ...DIAMOND, 'nodes/m.yml': 'classes: [gone, right]' });
    expect((await lint(root, '--fix')).codes).toEqual(['cannot-fix']);
    expect(readFileSync(join(root, 'classes/right.yml'), 'utf8')).toBe('classes: [base]');
  });

  testWithCorpus('removes the dual inheritance of the Mirantis model, and changes no node', async () => {
    const root = realModel('base-classes');
    const { removed } = (await lint(root, '--fix', '--json')).json();
    expect(removed.filter(({ file }) => file.endsWith('drivetrain-ha-clusters/infra/init.yml'))).toHaveLength(
      9,
    );
    const diff = await hearth(root, 'inventory', 'diff', realModel('base-classes'), '--exit-code');
    expect([diff.exit, diff.stdout]).toEqual([0, expect.stringContaining('41 unchanged')]);
  });
});
