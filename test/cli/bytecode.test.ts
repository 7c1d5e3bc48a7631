import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf } from '../validate/support.ts';

/** Runs a copy of the built command, after `change` has had one of its files. */
function helpAfter(name, change) {
  const folder = folderOf({});
  for (const file of ['hearth.js', 'program.js', 'stacks.bytecode'])
    copyFileSync(join('dist', file), join(folder, file));
  change(join(folder, name));
  return execFileSync(process.execPath, [join(folder, 'hearth.js'), '--help'], { encoding: 'utf8' });
}

test('an edit of the source beats the bytecode, even if it keeps the length', () => {
  const edit = (path) =>
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('Runs OpenStack', 'RUNS OpenStack'));
  expect(helpAfter('program.js', edit)).toContain('RUNS OpenStack');
});

test.each([
  ['missing', (path) => rmSync(path)],
  ['empty', (path) => writeFileSync(path, '')],
  ['damaged', (path) => writeFileSync(path, readFileSync(path).fill(0xff, 5000, 50_000))],
])('the command runs with %s bytecode', (_, change) => {
  expect(helpAfter('stacks.bytecode', change)).toContain('Runs OpenStack');
});
