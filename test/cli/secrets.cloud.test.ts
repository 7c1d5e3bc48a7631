import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { labProject } from '../support/project.ts';
import { onLab } from '../support/world.ts';

const MARKER = 'm4rk3r-0f-s3cr3cy';
const secret = { get_param: 'secret' };
const derived = { list_join: ['-', ['made', secret]] };

const INNER = {
  parameters: { given: { type: 'string' }, inherited: { type: 'string', hidden: true } },
  resources: {
    group: {
      type: 'OS::Neutron::SecurityGroup',
      properties: { name: { get_param: 'given' }, description: { get_param: 'inherited' } },
    },
  },
  outputs: { name: { value: { get_attr: ['group', 'show', 'name'] } } },
};

const template = (more = {}) => ({
  parameters: { secret: { type: 'string', hidden: true, constraints: [{ length: { max: 30 } }] } },
  resources: {
    key: { type: 'OS::Nova::KeyPair', properties: { name: derived } },
    value: { type: 'OS::Heat::Value', properties: { value: derived } },
    inner: { type: 'inner.yaml', properties: { given: { get_attr: ['value', 'value'] } } },
    network: {
      type: 'OS::Neutron::Net',
      properties: { name: { get_attr: ['inner', 'name'] }, tags: [{ get_resource: 'key' }] },
    },
    ...more,
  },
  outputs: { name: { value: { get_attr: ['network', 'name'] } } },
});

test('a hidden parameter appears in no state file, plan, saved plan, event, log or error', async () => {
  const shell = new Shell({ ...(onLab ? (await labProject()).env : {}), SECRET: MARKER });
  const cloud = onLab ? [] : ['--sandbox'];
  const said: string[] = [];
  async function hearth(status: number, ...args: string[]) {
    const result = await shell.run(...args, ...cloud, '--debug');
    expect(result.status, result.stderr).toBe(status);
    said.push(result.stdout, result.stderr);
  }
  shell.write('inner.yaml', INNER);
  shell.write('env.yaml', `parameter_defaults: {inherited: ${MARKER}}`);
  const inputs = (more = {}) => [
    '-t',
    shell.write('t.yaml', template(more)),
    '-e',
    'env.yaml',
    '--parameter-env',
    'secret=SECRET',
  ];

  await hearth(0, 'plan', 's', ...inputs(), '--out', 's.plan', '--json');
  await hearth(0, 'up', 's', '--plan', 's.plan');
  await hearth(0, 'up', 's', '--existing', '-P', `secret=${MARKER}-2`, '--yes', '--json');
  await hearth(1, 'up', 's', '--existing', '-P', `secret=${MARKER.repeat(3)}`, '--yes');
  await hearth(
    1,
    'plan',
    's',
    ...inputs({ port: { type: 'OS::Neutron::Port', properties: { network: secret } } }),
  );
  // Neutron quotes the attribute that it does not know.
  const unknownField = { str_replace: { template: 'X', params: { X: secret } } };
  const refused = {
    type: 'OS::Neutron::Net',
    properties: { value_specs: { map_replace: [{ X: 1 }, { keys: { X: unknownField } }] } },
  };
  await hearth(1, 'up', 's', ...inputs({ refused }), '--yes');
  for (const command of ['show', 'resources', 'events', 'export']) await hearth(0, command, 's', '--json');
  expect((await shell.json('outputs', 's', ...cloud)).name).toContain(MARKER);

  // The sandbox's own file is the cloud, which has been sent the marker.
  const files = readdirSync(shell.home, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.includes('state.'),
  );
  expect(files.some((name) => name.endsWith('state.db'))).toBe(true);
  const stored = [...files.map((name) => join(shell.home, name)), join(shell.folder, 's.plan')].map((path) =>
    readFileSync(path, 'latin1'),
  );
  await hearth(0, 'down', 's', '--yes');

  const lines = [...said, ...stored].flatMap((text) => text.split('\n'));
  expect(lines.filter((line) => line.includes(MARKER))).toEqual([]);
});
