import { spawnSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkout, hearthBin } from '../support/cli.ts';
import { type Files, modelWith } from './support.ts';

const integrations = join(checkout, 'integrations');
const python = process.env.HEARTH_PYTHON ?? 'python3';
const hasPython = spawnSync(python, ['-c', 'import yaml']).status === 0;

/** A model, and a way to run programs that find `hearth` on the path. */
function site(files: Files) {
  const root = modelWith({
    ...files,
    'bin/hearth': `#!/bin/sh\nexec "${process.execPath}" "${hearthBin}" "$@"`,
  });
  chmodSync(join(root, 'bin/hearth'), 0o755);
  const env = { ...process.env, PATH: `${root}/bin:${process.env.PATH}`, PYTHONDONTWRITEBYTECODE: '1' };
  const run = (program: string, ...args: string[]) =>
    spawnSync(program, args, { env, cwd: '/', encoding: 'utf8' });
  return { root, run };
}

describe('the links', () => {
  it('run the stand-ins, and one in a model stands for that model', () => {
    const { root, run } = site({ 'nodes/n.yml': 'applications: [ssh]' });
    symlinkSync(join(integrations, 'bin/reclass-ansible'), join(root, 'hosts'));
    expect(JSON.parse(run(join(root, 'hosts'), '--list').stdout)).toEqual({ ssh_hosts: ['n'] });
    expect(run(join(integrations, 'bin/reclass-salt'), '-b', root, '--top').stdout).toContain('- ssh');
    expect(run(join(integrations, 'bin/reclass'), '-b', root, '-n', 'other').status).toBe(74);
  });
});

/** Salt's loader imports one file, sets its dunder dictionaries, and calls it. This does the same, with no Salt. */
const SALT_LOADER = `
import importlib.util, json, sys
folder, kind, given = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
spec = importlib.util.spec_from_file_location('salt.loaded.ext.hearth', f'{folder}/{kind}/hearth.py')
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
options, minion, grains = given['options'], given['minion'], {'os': 'debian', 'motd': '\${secret}'}
module.__opts__ = {'master_tops': {'hearth': options}, 'pillarenv': minion.get('pillarenv')}
module.__grains__ = grains
if kind == 'pillar':
    print(repr(module.ext_pillar(minion['id'], {'earlier': 1}, **options)))
else:
    print(repr(module.top(opts=minion, grains=grains)))
`;

describe.skipIf(!hasPython && !process.env.CI)('the Salt modules', () => {
  const MODEL = {
    'classes/os/debian.yml': 'applications: [apt]',
    'nodes/n.yml': `
      classes: ['os.\${__grains__:os}']
      environment: prd
      parameters: {motd: '\${__grains__:motd}', before: '\${__pillar__:earlier}', ports: [{80: 2020-01-02}]}`,
    'nodes/bad.yml': 'applications: [ssh]\nparameters: {v: "${typo}"}',
    'dev/nodes/n.yml': 'applications: [debugger]',
    'dev/classes/unused.yml': '',
  };
  const call = (kind: string, minion: object, options = (_root: string) => ({})) => {
    const { root, run } = site(MODEL);
    const given = { minion, options: { inventory_base_uri: root, ...options(root) } };
    return run(python, '-c', SALT_LOADER, join(integrations, 'salt'), kind, JSON.stringify(given));
  };

  it('give the pillar with its types, from the grains and the earlier pillar as data', () => {
    const { stdout } = call('pillar', { id: 'n' });
    expect(stdout).toContain("'motd': '${secret}', 'before': 1, 'ports': [{80: datetime.date(2020, 1, 2)}]");
    expect(stdout).not.toContain("'__grains__':");
    const propagated = call('pillar', { id: 'n' }, () => ({ propagate_pillar_data_to_reclass: true }));
    expect(propagated.stdout).toContain("'earlier': 1");
  });

  it('give the states under the right environment, and render no parameter for them', () => {
    const minion = { id: 'n', pillarenv: 'dev' };
    expect(call('tops', minion).stdout).toBe("{'prd': ['apt']}\n");
    expect(call('tops', minion, () => ({ allow_adapter_env_override: true })).stdout).toBe(
      "{'dev': ['apt']}\n",
    );
    expect(call('tops', minion, (root) => ({ environments: { dev: `${root}/dev` } })).stdout).toBe(
      "{'dev': ['debugger']}\n",
    );
    expect(call('tops', { id: 'bad' }).stdout).toBe("{'base': ['ssh']}\n");
  });

  it.each([
    [{ id: 'bad' }, {}],
    [{ id: '--top' }, {}],
    [{ id: 'n' }, { command: '/no/hearth' }],
    [{ id: 'n', pillarenv: '../x' }, { environments: { dev: '/' } }],
  ])('raise for %j with %j', (minion, options) => {
    const { stdout, stderr } = call('pillar', minion, () => options);
    expect([stdout, stderr.trimEnd().split('\n').at(-1)]).toEqual([
      '',
      expect.stringMatching(/^RuntimeError: Hearth/),
    ]);
  });
});
