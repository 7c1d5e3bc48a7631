import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hearth, modelWith, readData } from './support.ts';

function model(storage: object, files = {}) {
  const parameters = { _param: { domain: 'lab', first: 'none' }, broken: '${gone}', reclass: { storage } };
  const root = modelWith({
    'classes/cluster/overrides.yml': '# kept\n',
    'classes/master.yml': JSON.stringify({ parameters }),
    'nodes/cfg.yml': 'classes: [master, cluster.overrides]',
    ...files,
  });
  return {
    root,
    generate: (...flags: string[]) => hearth(root, 'inventory', 'generate', ...flags),
    node: (name: string) => readData(join(root, `nodes/_generated/${name}.yml`)),
  };
}

describe('inventory generate', () => {
  it('writes a declared node, though the rest of the master does not render', async () => {
    const entry = {
      name: 'a',
      domain: '${_param:domain}',
      kernel: 'bsd',
      environment: 'dev',
      classes: ['x'],
    };
    const params = { number: '01', flag: 'yes', text: 'a: b', list: ['01'], own: '\\${linux}' };
    const { generate, node } = model({
      node: { a: { ...entry, params, parameters: { extra: 1 } }, again: { ...entry, classes: ['y'] } },
    });
    expect((await generate('--check')).exit).toBe(3);
    expect((await generate()).stdout).toBe(
      'created nodes/_generated/a.lab.yml\n1 file written, 0 unchanged.\n',
    );
    expect(node('a.lab')).toEqual({
      classes: ['x', 'y'],
      parameters: {
        _param: { number: 1, flag: true, text: 'a: b', list: ['01'], own: '${linux}' },
        bsd: { system: { name: 'a', domain: 'lab', cluster: 'default', environment: 'dev' } },
        extra: 1,
      },
    });
    expect((await generate('--check')).exit).toBe(0);
  });

  it('repeats a node, with a counter for each value', async () => {
    const repeat = {
      count: 2,
      start: 9,
      digits: 3,
      ip_ranges: { address: '10.0.0.255-10.0.1.9' },
      network_ranges: { net: '10.1.0.1/24-10.1.9.1/24' },
      params: {
        rack: { value: 'r<<count>>', start: 0 },
        peer: { value: 'n<<count>>', digits: 2, interpolate: true },
        address: { value: '<<address>>' },
        net: { value: '<<net>>' },
      },
    };
    const { generate, node } = model({ node: { a: { name: 'a<<count>>', domain: 'lab', repeat } } });
    await generate();
    expect(node('a010.lab').parameters._param).toEqual({
      rack: 'r1',
      peer: '${_param:n02}',
      address: '10.0.1.0',
      net: '10.1.1.1/24',
    });
  });

  it('registers a machine, then writes the declared nodes with the new overrides', async () => {
    const { root, generate, node } = model({
      node: { db: { name: 'db', domain: 'lab', params: { peer: '${_param:first}' } } },
      class_mapping: {
        all: { expression: 'all', node_param: { os: { value_template: '<<node_os>>' } } },
        web: {
          expression: ['<<node_hostname>>__startswith__web', '<<node_domain>>__equals__lab'],
          node_class: { value: ['plain'], value_template: ['site.<<node_domain>>'] },
          cluster_param: { first: { value_template: '<<ip>>' } },
        },
        other: { expression: '<<node_hostname>>__equals__db', node_class: { value: ['wrong'] } },
      },
    });
    const facts = ['--fact', 'node_hostname=web1', '--fact', 'node_domain=lab', '--fact', 'ip=10.0.0.7'];
    expect((await generate(...facts)).stderr).toContain('There is no fact "node_os"');
    expect(node('web1.lab')).toMatchObject({
      classes: ['site.lab', 'plain'],
      parameters: { _param: { os: '${node_os}' } },
    });
    expect(node('db.lab').parameters._param.peer).toBe('10.0.0.7');
    expect(readFileSync(join(root, 'classes/cluster/overrides.yml'), 'utf8')).toMatch(/^# kept\n/);

    await generate(...facts, '--fact', 'node_os=other');
    expect(node('web1.lab').parameters._param.os).toBe('${node_os}');
  });

  it('leaves alone a node that has a file of its own', async () => {
    const { root, generate } = model(
      { node: { a: { name: 'a', domain: 'lab' } } },
      { 'nodes/a.lab.yml': '# mine' },
    );
    expect((await generate()).exit).toBe(0);
    expect(readdirSync(join(root, 'nodes')).sort()).toEqual(['a.lab.yml', 'cfg.yml']);
  });

  it.each([
    [{ name: '../../a', domain: 'lab' }, "cannot be a file's name"],
    [{ domain: 'lab' }, '"reclass:storage:node:bad:name" is missing'],
    [{ name: 'a', domain: 'lab', repeat: { count: 1e9 } }, 'must be a whole number up to'],
    [{ name: 'a', domain: '${gone}' }, 'Cannot resolve ${gone}'],
  ])('writes nothing if an entry is %j', async (bad, message) => {
    const { root, generate } = model({ node: { good: { name: 'b', domain: 'lab' }, bad } });
    const { stderr } = await generate();
    expect(stderr).toContain(message);
    expect(stderr).toContain('at classes/master.yml:1');
    expect(existsSync(join(root, 'nodes/_generated'))).toBe(false);
  });
});
