import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, Shell } from '../support/cli.ts';
import { onLab } from '../support/world.ts';

const EXAMPLE = join(checkout, 'examples/plugin');
const TEMPLATE = ['-t', join(EXAMPLE, 'backed-up.yaml')];
const CLOUD = onLab ? [] : ['--sandbox'];
const LOGIN = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => onLab && name.startsWith('OS_')),
);

test('the example is made, renamed in place, kept safe while its plug-in is missing, and deleted', async () => {
  const withPlugin = { ...LOGIN, HEARTH_PLUGINS: join(EXAMPLE, 'snapshot.mjs') };
  const shell = new Shell(withPlugin);
  const shown = 'outputs:\n  shown: {value: {get_attr: [snapshot, show]}}';
  const text = readFileSync(TEMPLATE[1], 'utf8').replace('outputs:', shown);
  const up = (...more) =>
    shell.json('up', 'demo', '-t', shell.write('t.yaml', text), '--yes', ...CLOUD, ...more);

  const { outputs } = await up();
  expect(outputs).toMatchObject({ size: 1, shown: { name: 'first', status: 'available' } });
  const renamed = await up('-P', 'label=second');
  expect(renamed.changes).toMatchObject([{ resource: 'snapshot', action: 'update' }]);
  expect(renamed.outputs.shown).toMatchObject({ id: outputs.snapshot_id, name: 'second' });

  const before = await shell.json('resources', 'demo', ...CLOUD);
  shell.env = LOGIN;
  for (const command of [
    ['down', 'demo'],
    ['up', 'demo', '-t', shell.write('empty.yaml', {})],
  ]) {
    const { status, stderr } = await shell.run(...command, '--yes', ...CLOUD);
    expect(status).toBe(1);
    expect(stderr).toContain('Example::Cinder::Snapshot, whose plug-in is not loaded');
  }
  shell.env = withPlugin;
  expect(await shell.json('resources', 'demo', ...CLOUD)).toEqual(before);

  // Cinder deletes no volume that still has a snapshot.
  await shell.ok('down', 'demo', '--yes', ...CLOUD);
  expect(await shell.json('list', ...CLOUD)).toEqual([]);
});
