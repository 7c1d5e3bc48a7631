import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Shell } from '../support/cli.ts';

const CFN = 'Parameters:\r\n  A: {Type: String}  # é\r\n';
const HOT = 'parameters:\r\n  A: {type: string}  # é\r\n';

const read = (shell: Shell, name: string) => readFileSync(join(shell.folder, name), 'utf8');

describe('hearth convert', () => {
  test('prints one template, and wants to be told what to do with several', async () => {
    const shell = new Shell();
    expect(await shell.run('convert', shell.write('a.yaml', CFN))).toEqual({
      status: 0,
      stdout: HOT,
      stderr: '',
    });
    expect((await shell.run('convert', 'a.yaml', shell.write('b.yaml', CFN))).status).toBe(2);
  });

  test('checks, and rewrites in place through a link with the same mode', async () => {
    const shell = new Shell();
    chmodSync(join(shell.folder, shell.write('real.yaml', CFN)), 0o640);
    symlinkSync('real.yaml', join(shell.folder, 'a.yaml'));
    const files = ['a.yaml', shell.write('b.json', '{"Outputs": {"o": {"Value": {"Ref": "A"}}}}')];

    expect(await shell.run('convert', '--check', ...files)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^Would convert a\.yaml/),
    });
    expect(read(shell, 'real.yaml')).toBe(CFN);
    await shell.ok('convert', '--in-place', ...files);
    expect(read(shell, 'real.yaml')).toBe(HOT);
    expect(read(shell, 'b.json')).toBe('{"outputs": {"o": {"value": {"get_param": "A"}}}}');
    expect(lstatSync(join(shell.folder, 'a.yaml')).isSymbolicLink()).toBe(true);
    expect(statSync(join(shell.folder, 'real.yaml')).mode & 0o777).toBe(0o640);
    expect((await shell.json('convert', '--check', ...files)).files).toMatchObject([
      { changed: false },
      { changed: false },
    ]);
  });

  test('writes no file if any has an error', async () => {
    const shell = new Shell();
    const files = [shell.write('a.yaml', CFN), shell.write('b.yaml', 'Outputs:\n  o: {Value: {Ref: B}}\n')];
    const { status, stderr } = await shell.run('convert', '-i', ...files);
    expect([status, read(shell, 'a.yaml')]).toEqual([1, CFN]);
    expect(stderr).toContain('at b.yaml:2:20');
  });
});

describe('hearth merge', () => {
  test('reports a conflict and still writes, unless it is strict', async () => {
    const shell = new Shell();
    const files = [shell.write('a.yaml', CFN), shell.write('b.yaml', 'Parameters: {A: {Type: Number}}')];
    const output = shell.write('out.yaml', 'earlier');

    expect((await shell.run('merge', '--strict', '--output', output, ...files)).status).toBe(1);
    expect(read(shell, output)).toBe('earlier');
    const { stdout, stderr } = await shell.ok('merge', '--output', output, ...files);
    expect(stdout).toBe('');
    expect(stderr).toMatch(/Parameter A from b\.yaml conflicts\.\n {2}at b\.yaml:1:14\n {2}see a\.yaml:2:3/);
    expect(read(shell, output)).toBe(
      "Description: a.yaml,b.yaml\nHeatTemplateFormatVersion: '2012-12-12'\nParameters:\n  A:\n    Type: String\n",
    );
    expect(readdirSync(shell.folder).sort()).toEqual([...files, output]);
  });

  test('says why it cannot write', async () => {
    const shell = new Shell();
    const { status, stderr } = await shell.run('merge', '--output', '.', shell.write('a.yaml', CFN));
    expect([status, stderr]).toEqual([1, expect.stringContaining('error[unwritable-file]')]);
  });
});
