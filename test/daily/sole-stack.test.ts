import { expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';

test('the only stack of a project needs no name, and advice on it is true', async () => {
  const shell = new Shell();
  shell.write('hearth.yaml', 'backups: b\nstacks: {app: {template: t.yaml}}\n');
  shell.write('t.yaml', {
    parameters: { size: { type: 'number', default: 1 }, fail: { type: 'boolean', default: false } },
    resources: {
      disk: { type: 'OS::Cinder::Volume', properties: { size: { get_param: 'size' } } },
      last: {
        type: 'OS::Heat::TestResource',
        properties: { fail: { get_param: 'fail' } },
        depends_on: 'disk',
      },
    },
  });
  expect((await shell.ok('up', '--sandbox', '--yes')).stderr).toContain('The sandbox writes no backups');
  await shell.run('up', '-P', 'size=2', '-P', 'fail=true', '--rollback', '--sandbox', '--yes');
  expect(await shell.json('resources', '--sandbox')).toHaveLength(2);
  const { stdout } = await shell.run('drift', '--sandbox');
  expect(stdout).toContain('The "size" of "disk" cannot be put back');
  expect(stdout).not.toContain('--fix-drift');
});
