import { describe, expect, it } from 'vitest';
import { type Files, hearth, modelWith, nodeInfo } from './support.ts';

/** What the node `n` comes to in reclass, kapitan and reclass-rs, or the code of its error. */
async function inEach(files: Files, pick, config = {}, node = 'n') {
  const results = [];
  for (const dialect of ['reclass', 'kapitan', 'reclass-rs']) {
    const run = await nodeInfo(files, { dialect, ...config }, node);
    results.push(run.exit === 0 ? pick(run.json()) : run.codes[0]);
  }
  return results;
}

const valueIn = (parameters: string) =>
  inEach({ 'nodes/n.yml': `parameters:\n${parameters}` }, (node) => node.parameters.v);

const ENVIRONMENTS = {
  'classes/defaults.yml': 'parameters: {env: dev}',
  'classes/site.yml': 'parameters: {env: prod}',
  'classes/env/dev.yml': 'parameters: {v: dev}',
  'classes/env/prod.yml': 'parameters: {v: prod}',
};

describe('dialects', () => {
  it("all render a node whose own file has a number for a key, and tell it from another's string", async () => {
    expect(await valueIn('  v: {80: http}')).toEqual(Array(3).fill({ 80: 'http' }));
    const model = modelWith({
      'classes/c.yml': 'parameters: {ports: {"80": class}, v: "${ports:80}"}',
      'nodes/a.yml': 'classes: [c]\nparameters: {ports: {80: own}}',
      'nodes/b.yml': 'classes: [c]\nparameters: {ports: {"80": own}}',
    });
    const run = await hearth(model, 'reclass', '-b', '.', '-i', '-o', 'json', '--dialect', 'reclass-rs');
    const { a, b } = run.json().nodes;
    expect([a.parameters.v, b.parameters.v]).toEqual(['class', 'own']);
    expect((await hearth(model, 'inventory', 'lint')).exit).toBe(0);
  });

  it('differ in what a class name sees', async () => {
    const files = {
      ...ENVIRONMENTS,
      'nodes/n.yml': 'classes: [defaults, stack]',
      'classes/stack.yml': 'classes: [site, app]',
      'classes/app.yml': 'classes: ["env.${env}"]',
    };
    expect(await inEach(files, (node) => node.parameters.v)).toEqual(['dev', 'prod', 'prod']);
  });

  it('resolve a name that one list holds twice only once', async () => {
    const files = { ...ENVIRONMENTS, 'nodes/n.yml': 'classes: [defaults, "env.${env}", site, "env.${env}"]' };
    expect(await inEach(files, (node) => node.parameters.v)).toEqual(['dev', 'dev', 'dev']);
  });

  it('skip a class whose name the implementation misreads, where missing classes are ignored', async () => {
    const files = { ...ENVIRONMENTS, 'nodes/n.yml': 'classes: [defaults, site, "env.${env}"]' };
    const config = { ignore_class_notfound: true };
    expect(await inEach(files, (node) => node.parameters.v, config)).toEqual([undefined, 'prod', 'prod']);
    expect((await nodeInfo(files, config)).stderr).toContain('"env" is not one plain value');
  });

  it('differ in how far ~application reaches', async () => {
    const files = {
      'nodes/n.yml': 'classes: [a, b]\napplications: [later]',
      'classes/a.yml': 'applications: [sibling]',
      'classes/b.yml': 'applications: [~sibling, ~later]',
    };
    expect(await inEach(files, (node) => node.applications)).toEqual([['sibling', 'later'], ['later'], []]);
  });

  it("differ in the parts of a node's name", async () => {
    const names = (config) =>
      inEach({ 'nodes/eu/db.one.yml': '' }, (node) => node.parameters._reclass_.name, config, 'eu.db.one');
    const full = 'eu.db.one';
    const byDots = { full, short: 'one', path: 'eu/db/one', parts: ['eu', 'db', 'one'] };
    expect(await names({ compose_node_name: true })).toEqual([
      { full, short: 'eu' },
      byDots,
      { full, short: 'db.one', path: 'eu/db.one', parts: ['eu', 'db.one'] },
    ]);
    const flags = { compose_node_name: true, reclass_rs_compat_flags: ['compose-node-name-literal-dots'] };
    expect((await names(flags))[2]).toEqual(byDots);
  });

  it('differ in where a relative name starts', async () => {
    const files = {
      'nodes/n.yml': 'classes: [app.v1]',
      'classes/app.v1.yml': 'classes: [.base]',
      'classes/base.yml': 'parameters: {v: top}',
      'classes/app/base.yml': 'parameters: {v: app}',
    };
    expect(await inEach(files, (node) => node.parameters.v)).toEqual(['app', 'app', 'top']);
  });

  it('differ in the groups of class mappings', async () => {
    const files = { 'nodes/n.yml': '', 'classes/role/n.yml': 'parameters: {v: 1}' };
    const mapped = (name) =>
      inEach(files, (node) => node.parameters.v, { class_mappings: [`/^(.)$/ ${name}`] });
    expect(await mapped('role.\\\\1')).toEqual([1, 1, 1]);
    expect(await mapped('role.${1}')).toEqual(['unresolved-class-name', 'unresolved-class-name', 1]);
  });

  it.each([
    ['  v: [no, 0644, 1e3, 1:30, 0o17]', [false, 420, '1e3', 90, '0o17'], ['no', '0644', 1000, '1:30', 15]],
    [
      '  m: {b: [1, null], a: true}\n  v: <${m}>',
      "<{'b': [1, None], 'a': True}>",
      '<{"a":true,"b":[1.0,null]}>',
    ],
    ['  none: null\n  v: <${none}>', '<None>', '<null>'],
    ['  a: x\n  v: "\\t${a}"', '        x', '\tx'],
    ['  v: [{~a: 1}]', [{ '~a': 1 }], [{ a: 1 }]],
    ['  v: ${gone::8}', 'unresolved-reference', 8],
    ['  v: $[ 1 + 1 ]', 'reference-syntax', '$[ 1 + 1 ]'],
  ])('%j is one thing in Python and another in Rust', async (parameters, python, rust) => {
    expect(await valueIn(parameters)).toEqual([python, python, rust]);
  });

  it('differ in whether null or ~ may replace a value', async () => {
    const over = (own) =>
      inEach(
        {
          'classes/a.yml': 'parameters: {v: {k: "${gone}"}}',
          'classes/b.yml': 'parameters: {v: "${gone}"}',
          'nodes/n.yml': own,
        },
        (node) => node.parameters.v,
      );
    expect(await over('classes: [a]\nparameters: {v: null}')).toEqual(['type-conflict', null, null]);
    expect(await over('classes: [b]\nparameters: {~v: [1]}')).toEqual([
      'unresolved-reference',
      'unresolved-reference',
      [1],
    ]);
  });

  it("obeys reclass-rs's own settings", async () => {
    const config = {
      dialect: 'reclass-rs',
      verbose_warnings: true,
      reclass_rs_compat_flags: ['NestedReferenceNullAsNone'],
    };
    const run = await nodeInfo({ 'nodes/n.yml': 'parameters: {none: null, v: "${gone::${none}}"}' }, config);
    expect(run.json().parameters.v).toBe('None');
    expect(run.stderr).toContain('default-used');
  });
});

describe('the configuration', () => {
  const TARGETS = {
    'p/inventory/classes/app/a.yml': 'parameters: {v: "${_reclass_:name:path}"}',
    'p/inventory/targets/eu/web.yml': 'classes: [app.a]',
  };

  it.each([
    ['p', []],
    ['p/inventory', []],
    ['.', ['-b', 'p']],
    ['.', ['-b', 'p/inventory']],
  ])('of a Kapitan project is found from %s with %j', async (folder, flags) => {
    const root = modelWith({ ...TARGETS, 'p/.kapitan': 'global: {compose-target-name: true}' });
    const run = await hearth(`${root}/${folder}`, 'reclass', ...flags, '-o', 'json', '-n', 'eu.web');
    expect(run.json().parameters.v).toBe('eu/web');
    expect((await hearth(`${root}/${folder}`, 'inventory', 'explain', ...flags, 'eu.web', 'v')).exit).toBe(0);
  });

  it("follows Kapitan's choice of back end and wildcards, and refuses omegaconf", async () => {
    const render = (options) =>
      hearth(
        `${modelWith({ ...TARGETS, 'p/inventory/targets/eu/web.yml': 'classes: [app.*]\nparameters: {w: no}', 'p/.kapitan': options })}/p`,
        ...['reclass', '-o', 'json', '-n', 'web'],
      );
    const rust = await render('global: {inventory-backend: reclass-rs, enable-class-wildcards: true}');
    expect(rust.json().parameters).toMatchObject({ v: 'web', w: 'no' });
    expect((await render('')).stderr).toContain('"class_wildcards"');
    expect((await render('inventory_backend: {inventory-backend: omegaconf}')).codes).toEqual([
      'bad-setting',
    ]);
  });

  it("is the model's own for every command, unless --config names another", async () => {
    const root = modelWith({
      'reclass-config.yml': 'inventory_base_uri: m\nclass_mappings: ["* outer"]',
      'm/reclass-config.yml': 'class_mappings: ["* own"]',
      'm/classes/own.yml': 'parameters: {v: own}',
      'm/classes/outer.yml': 'parameters: {v: outer}',
      'm/nodes/n.yml': '',
    });
    for (const [flags, v] of [
      [[], 'own'],
      [['-b', 'm'], 'own'],
      [['--config', 'm/reclass-config.yml'], 'own'],
      [['--config', 'reclass-config.yml'], 'outer'],
      [['--setting', 'class_mappings=["* outer"]'], 'outer'],
    ]) {
      const pillar = await hearth(root, 'reclass-salt', ...flags, '-o', 'json', '--pillar', 'n');
      const explained = await hearth(root, 'inventory', 'explain', ...flags, '--json', 'n', 'v');
      expect([pillar.json().v, explained.json().value]).toEqual([v, v]);
      expect(pillar.stderr.includes('unread-configuration')).toBe(!flags.includes('--config'));
    }
  });

  it('names each setting that does nothing', async () => {
    const config = {
      dialect: 'reclass-rs',
      colour: 1,
      delimiter: '.',
      allow_none_override: true,
      no_refs: true,
    };
    const { stderr } = await nodeInfo({ 'nodes/n.yml': '' }, config);
    expect(stderr.match(/setting "\w+"/g)).toEqual(['setting "colour"', 'setting "delimiter"']);
    const root = modelWith({ 'reclass-config.yml': 'dialekt: kapitan', 'nodes/n.yml': '' });
    expect((await hearth(root, 'inventory', 'explain', 'n')).stderr).toContain('Did you mean "dialect"?');
    expect((await nodeInfo({}, { dialect: 'helm' })).codes).toEqual(['bad-setting']);
    expect((await hearth(modelWith(), 'reclass', '--setting', 'colour=1', '-i')).codes).toEqual([
      'unknown-setting',
    ]);
  });

  it("keeps reclass's abbreviations", async () => {
    expect((await hearth(modelWith(), 'reclass-ansible', '--l', '--co')).exit).toBe(0);
  });
});

describe('what is given for one run', () => {
  it('takes facts as data, which class names and references see and classes override', async () => {
    const root = modelWith({
      ...ENVIRONMENTS,
      'facts.json': '{"env": "prod", "v": "fact", "motd": "${v}"}',
      'nodes/n.yml': 'classes: ["env.${env}"]\nparameters: {banner: "<${motd}>"}',
    });
    const run = await hearth(root, 'reclass-ansible', '--facts', 'facts.json', '--host', 'n');
    expect(run.json()).toMatchObject({ v: 'prod', banner: '<${v}>' });
  });

  it('renders leniently, and marks all that is unresolved on every node', async () => {
    const root = modelWith({
      'classes/a.yml':
        'classes: [remote, "env.${env}"]\nparameters: {url: "https://${host}", m: "${shared}", v: "${gone}"}',
      'classes/b.yml': 'parameters: {m: {known: 1}, v: 1, link: "see ${url}"}',
      'nodes/m.yml': 'classes: [a, b]',
      'nodes/n.yml': 'classes: [a, b]',
    });
    const run = await hearth(root, 'reclass', '-b', '.', '--lenient', '-o', 'json', '-i');
    const url = '<unresolved: https://${host}>';
    for (const node of Object.values(run.json().nodes)) {
      expect(node.parameters).toMatchObject({ url, link: `see ${url}`, m: { known: 1 }, v: 1 });
      expect(node.__reclass__.unresolved).toEqual({
        classes: ['remote', 'env.${env}'],
        values: ['url', 'm'],
      });
    }
    expect((await hearth(root, 'reclass', '-b', '.', '-i')).exit).toBe(65);
  });
});

describe('hints', () => {
  it.each([
    ['  s: |\n    \\${a}\n    ${b}\n    echo ${b:${HOME}}\n  b: {}', 'n.yml:5:14'],
    ['  s: |\n    one\n    two ${', 'n.yml:4:9'],
    ['  v: ${_reclass_:name:path}', '"node_name_parts"'],
    ['  a: {b: 1}\n  v: ${a.b}', 'write ${a:b}'],
  ])('for %j give %s', async (parameters, expected) => {
    expect((await nodeInfo({ 'nodes/n.yml': `parameters:\n${parameters}` })).stderr).toContain(expected);
  });
});
