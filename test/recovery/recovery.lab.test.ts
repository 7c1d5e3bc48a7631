import { randomUUID } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Shell } from '../support/cli.ts';
import { createWorld } from '../support/world.ts';
import { files, template } from './sample.ts';

const login = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('OS_')));

/** An empty machine that has the templates. */
function machine(env = {}) {
  const shell = new Shell({ ...login, ...env });
  for (const [name, file] of Object.entries({ ...files, 't.yaml': template })) shell.write(name, file);
  return shell;
}

test('a nested stack with a removed index comes back, and with a Swift backup so does its password', async () => {
  const name = `recover-${randomUUID().slice(0, 8)}`;
  const { cloud } = await createWorld();
  const first = machine();
  first.write('hearth.yaml', `backups: swift:${name}\nstacks:\n  ${name}:\n    template: t.yaml\n`);
  onTestFinished(async () => {
    await first.run('down', name, '--yes');
    for (const object of await cloud.swift.names([name])) await cloud.swift.send('DELETE', [name, object]);
    await cloud.swift.send('DELETE', [name]);
  }, 300_000);
  await first.ok('up', name, '--yes');
  await first.ok('up', name, '--yes', '-P', 'removed=1');
  await first.ok('up', name, '--yes', '-P', 'removed=');
  const outputs = await first.json('outputs', name);
  expect(outputs.removed).toEqual(['1']);
  const inputs = ['-t', 't.yaml', '-P', 'removed='];
  const changesOn = async (shell: Shell) =>
    (await shell.json('plan', name, ...inputs)).changes.map(({ resource }) => resource);

  const withKey = new Shell({ ...login, HEARTH_KEY_FILE: 'saved.key' });
  copyFileSync(join(first.home, 'state.key'), join(withKey.folder, 'saved.key'));
  await withKey.ok('recover', name, '--backups', `swift:${name}`, '--yes');
  expect(await withKey.json('outputs', name)).toEqual(outputs);
  expect((await withKey.json('plan', name, '--existing')).changes).toEqual([]);

  const bare = machine({ PASSWORD: outputs.password });
  const orphans = (await bare.json('orphans')).filter(({ stack }) => stack === name);
  expect(orphans.map(({ resource }) => resource)).toEqual(
    expect.arrayContaining(['firewall', 'tier/members/3/port']),
  );
  const report = await bare.json('recover', name, ...inputs, '--yes');
  expect(report).toMatchObject({
    missing: [],
    leftovers: [],
    warnings: [],
    lostSecrets: [{ resource: 'password' }],
  });
  expect((await changesOn(bare)).sort()).toEqual(['attachment', 'password', 'server']);

  await bare.ok('recover', name, '--import-env', 'password=PASSWORD', '--yes');
  expect(await changesOn(bare)).toEqual([]);
  expect(await bare.json('outputs', name)).toEqual(outputs);
  await bare.ok('drift', name);

  await bare.ok('down', name, '--yes');
  const left = await first.run('drift', name, '--json');
  const gone = JSON.parse(left.stdout).drifted.map(({ resource }) => resource);
  expect(gone.sort()).toEqual(report.matched.map(({ resource }) => resource).sort());
  expect((await bare.json('orphans')).filter(({ stack }) => stack === name)).toEqual([]);
}, 900_000);
