import { describe, expect, it } from 'vitest';
import { type Files, hearth, modelWith } from './support.ts';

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
