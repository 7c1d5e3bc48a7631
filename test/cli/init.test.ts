import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Shell } from '../support/cli.ts';

const read = (shell, name) => readFileSync(join(shell.folder, name), 'utf8');

test('a new project passes its own tests, and its editor settings leave yours alone', async () => {
  const shell = new Shell();
  shell.write('.editorconfig', 'root = true\n');
  await shell.ok('init');
  await shell.ok('validate', '--strict');
  await shell.ok('test');
  expect(read(shell, '.editorconfig')).toBe('root = true\n');
  const schemas = Object.keys(JSON.parse(read(shell, '.vscode/settings.json'))['yaml.schemas']);
  expect(schemas).toHaveLength(3);
  for (const path of schemas) expect(JSON.parse(read(shell, path))).toHaveProperty('$schema');
});

test('each template that nothing nests becomes a stack, with the environments that name it', async () => {
  const shell = new Shell();
  shell.write('web.yaml', { resources: { a: { type: 'lib/server.yaml' }, b: { type: 'My::Disk' } } });
  shell.write('1 net/main.yaml', {});
  shell.write('lib/server.yaml', {});
  shell.write('lib/disk.yaml', {});
  shell.write('env/web.yaml', '\ufeffresource_registry:\r\n  My::Disk: ../lib/disk.yaml\r\n');
  shell.write('env/web-prod.yaml', 'parameter_defaults: {}\n');
  shell.write('env/web-old.yaml', 'parameter_defaults: {}\n');
  shell.write('compose.yaml', 'services: {}\n');

  expect((await shell.ok('init')).stdout).toContain('No stack uses env/web-old.yaml.');
  const { stacks, targets } = parse(read(shell, 'hearth.yaml'));
  expect(stacks).toEqual({
    'stack-1-net': { template: '1 net/main.yaml' },
    web: { template: 'web.yaml', environments: ['env/web.yaml'] },
  });
  expect(targets.production.stacks).toEqual({ web: { environments: ['env/web-prod.yaml'] } });
  expect(targets.staging.stacks).toBeUndefined();
  await shell.ok('validate');
});

test.each(['hearth.yaml', 'web.yaml'])('nothing is written if %s would be overwritten', async (name) => {
  const shell = new Shell();
  shell.write(name, 'mine: true\n');
  expect(await shell.run('init')).toMatchObject({ status: 1, stderr: expect.stringContaining(name) });
  expect(readdirSync(shell.folder)).toEqual([name]);
  expect(read(shell, name)).toBe('mine: true\n');
});
