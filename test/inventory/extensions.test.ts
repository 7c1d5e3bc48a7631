import { describe, expect, it } from 'vitest';
import { hearth, modelWith, nodeInfo } from './support.ts';

describe('settings that reclass 1.7 lacks', () => {
  it.each([
    [true, 'prod.db', { full: 'prod.db', parts: ['prod', 'db'], path: 'prod/db', short: 'db' }],
    [false, 'db', { full: 'db', parts: ['db'], path: 'db', short: 'db' }],
  ])('node_name_parts, with compose_node_name %s', async (compose, name, expected) => {
    const run = await nodeInfo(
      { 'nodes/prod/db.yml': '' },
      { node_name_parts: true, compose_node_name: compose },
      name,
    );
    expect(run.json().parameters._reclass_.name).toEqual(expected);
  });

  it.each([
    ['${there::other}', 'here'],
    ['${gone::other}', 'other'],
    ['${gone:deep::8}', 8],
    ['${gone::}', null],
    ['${gone::[a, b]}', ['a', 'b']],
    ['${gone::${map}}', { here: 1 }],
    ['${map:${gone::here}}', 1],
    ['<${gone::x-${there}}>', '<x-here>'],
  ])('reference_defaults: %s', async (written, expected) => {
    const files = {
      'nodes/n.yml': JSON.stringify({ parameters: { there: 'here', map: { here: 1 }, v: written } }),
    };
    expect((await nodeInfo(files, { reference_defaults: true })).json().parameters.v).toEqual(expected);
    expect((await nodeInfo(files)).stderr).toContain('"reference_defaults"');
  });

  it('takes a default in a class name', async () => {
    const files = {
      'nodes/n.yml': 'classes: ["env.${stage::dev}"]',
      'classes/env/dev.yml': 'parameters: {v: 1}',
    };
    const run = await nodeInfo(files, { reference_defaults: true, automatic_parameters: false });
    expect(run.json().parameters.v).toBe(1);
  });

  it.each([
    [false, {}, true],
    [true, { n: 1 }, false],
  ])('inventory_answers_queries: %s', async (isOn, expected, warns) => {
    const root = modelWith({
      'reclass-config.yml': `inventory_answers_queries: ${isOn}`,
      'nodes/n.yml': 'exports: {a: 1}\nparameters:\n  v: $[ exports:a ]',
    });
    const run = await hearth(root, 'reclass', '-b', '.', '-o', 'json', '-i');
    expect(run.json().nodes.n.parameters.v).toEqual(expected);
    expect(run.stderr.includes('unanswered-query')).toBe(warns);
  });

  it("lists every host's variables as --host gives them, with queries answered", async () => {
    const root = modelWith({
      'reclass-config.yml': 'list_hostvars: true',
      'classes/web.yml': 'exports: {ip: "${ip}"}\nparameters: {all: "$[ exports:ip ]"}',
      'nodes/a.yml': 'classes: [web]\nparameters: {ip: one}',
      'nodes/b.yml': 'classes: [web]\nparameters: {ip: two}',
    });
    const { web, _meta } = (await hearth(root, 'reclass-ansible', '--list')).json();
    const { __reclass__: _, ...variables } = (await hearth(root, 'reclass-ansible', '--host', 'b')).json();
    expect(web).toEqual(['a', 'b']);
    expect(variables.all).toEqual({ a: 'one', b: 'two' });
    expect(_meta.hostvars.b).toMatchObject({ ...variables, __reclass__: { node: 'b', classes: ['web'] } });
  });

  it("gives a node's states in the form of Salt's ext_nodes", async () => {
    const root = modelWith({ 'nodes/n.yml': 'environment: prd\napplications: [ssh]' });
    expect((await hearth(root, 'reclass-salt', '--ext-nodes', 'n')).stdout).toBe(
      'classes:\n- ssh\nenvironment: prd\n\n',
    );
  });
});
