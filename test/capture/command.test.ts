import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';

test('the files that capture writes are valid, import the project, and are never overwritten', async () => {
  const shell = new Shell();
  const { stdout } = await shell.ok('capture', '--sandbox', '--name', 'site');
  expect(stdout).toContain('Wrote site.yaml, and 9 imports in hearth.yaml.');
  await shell.ok('validate', '--strict');
  const { stdout: plan } = await shell.ok('plan', 'site', '--sandbox', '--json');
  expect(JSON.parse(plan).changes.map(({ action }) => action)).toEqual(Array(9).fill('import'));

  const project = readFileSync(join(shell.folder, 'hearth.yaml'), 'utf8');
  const again = await shell.run('capture', '--sandbox', '--name', 'site');
  expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining('site.yaml: it exists already') });
  expect((await shell.json('capture', '--sandbox')).files.project).toBe('captured.hearth.yaml');
  expect(readFileSync(join(shell.folder, 'hearth.yaml'), 'utf8')).toBe(project);
});

test('a malformed state is not quoted, and nothing is written', async () => {
  const shell = new Shell();
  shell.write('state.json', '{"version": 4, "password": "hunter2" "resources": []}');
  const { status, stderr } = await shell.run('capture', '--sandbox', '--from-tofu', 'state.json');
  expect(status).toBe(1);
  expect(stderr).toContain('state.json:1');
  expect(stderr).not.toContain('hunter2');
  expect(readdirSync(shell.folder)).toEqual(['state.json']);
});

test("the sandbox builds a copy of what is imported in another cloud's project", async () => {
  const shell = new Shell();
  shell.write('site.yaml', { resources: { net: { type: 'OS::Neutron::Net' } } });
  const stacks = '{site: {imports: {net: 499bd96e-0000-4000-8000-000000000001}}}';
  shell.write(
    'hearth.yaml',
    `stacks: {site: {template: site.yaml}}\ntargets: {original: {project_id: real, stacks: ${stacks}}}`,
  );
  expect((await shell.ok('up', '--sandbox', '--yes')).stderr).toContain('1 to create');
});
