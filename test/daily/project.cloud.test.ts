import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, Shell } from '../support/cli.ts';
import { countsOf, labProject } from '../support/project.ts';
import { onLab } from '../support/world.ts';

test('a project of two linked stacks comes up, updates, goes back one run and comes down', async () => {
  const lab = onLab ? await labProject() : undefined;
  const shell = new Shell(lab?.env);
  const hearth = (...args) => shell.json(...args, ...(lab ? [] : ['--sandbox']));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: shell.folder,
      encoding: 'utf8',
    }).trim();
  const edit = (file, from, to) =>
    shell.write(file, readFileSync(join(shell.folder, file), 'utf8').replace(from, to));
  const actionsOf = ({ changes }) =>
    Object.fromEntries(changes.map(({ resource, action }) => [resource, action]));
  const idOf = async (stack, address) =>
    (await hearth('resources', stack)).find(({ resource }) => resource === address).id;
  cpSync(join(checkout, 'examples/project'), shell.folder, { recursive: true });
  shell.write('.gitignore', 'state\n.*/');
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '-m', 'Begin');

  await shell.ok('validate');
  expect((await hearth('plan')).stacks.map(actionsOf)).toEqual([
    { network: 'create', subnet: 'create' },
    { servers: 'create', 'servers/0': 'create' },
  ]);
  const [network, app] = (await hearth('up', '--yes')).stacks;
  expect([network.stack, app.stack]).toEqual(['staging-network', 'staging-app']);
  expect(app.outputs.addresses).toEqual([expect.stringMatching(/^192\.168\.81\./)]);
  expect((await hearth('show', 'app')).parameters.network).toBe(network.outputs.id);
  const first = await idOf('app', 'servers/0');

  edit('app.yaml', 'default: 1', 'default: 2');
  const [unchanged, grown] = (await hearth('up', '--yes')).stacks;
  expect(actionsOf(unchanged)).toEqual({});
  expect(actionsOf(grown)).toMatchObject({ 'servers/1': 'create' });
  if (lab) expect(countsOf(await lab.objects())).toMatchObject({ networks: 1, servers: 2 });

  const commit = git('rev-parse', 'HEAD');
  expect(await hearth('history', 'app')).toMatchObject([
    { run: 1, status: 'CREATE_COMPLETE', commit, uncommitted: false, user: lab?.env.OS_USERNAME ?? 'demo' },
    { run: 2, status: 'UPDATE_COMPLETE', commit, uncommitted: true },
  ]);
  expect(await hearth('history', 'app', '1', '2')).toEqual({
    parameters: [{ name: 'count', before: '1', after: '2' }],
    files: [{ name: 'app.yaml', patch: expect.stringContaining('-    default: 1\n+    default: 2') }],
  });

  const back = await hearth('up', 'app', '--from-run', '1', '--yes');
  expect(actionsOf(back)).toMatchObject({ 'servers/1': 'delete' });
  expect(back.outputs).toEqual(app.outputs);

  await shell.ok('move', 'app', 'servers', 'pool', ...(lab ? [] : ['--sandbox']));
  edit('app.yaml', 'default: 2', 'default: 1');
  edit('app.yaml', /servers(?=[:,])/g, 'pool');
  expect((await hearth('up', 'app', '--yes')).outputs).toEqual(app.outputs);
  expect(await idOf('app', 'pool/0')).toBe(first);
  expect((await hearth('drift')).stacks.flatMap(({ drifted }) => drifted)).toEqual([]);

  edit('network.yaml', '192.168.81.0', '192.168.82.0');
  expect((await hearth('up', '--yes')).stacks[1].outputs.addresses).toEqual([
    expect.stringMatching(/^192\.168\.82\./),
  ]);
  expect(await idOf('app', 'pool/0')).toBe(first);

  expect((await hearth('down', '--yes')).stacks.map(({ stack }) => stack)).toEqual([
    'staging-app',
    'staging-network',
  ]);
  expect(await hearth('list')).toEqual([]);
  if (lab) expect(await lab.objects()).toEqual({});
});
