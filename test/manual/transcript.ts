import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { checkout, type Shell } from '../support/cli.ts';

const BLOCK = /^( *)```(console|diff)\n(.*?)^\1```$|^<!-- test: (.*?) -->$/gms;

/** Each command starts with the folder and the variables that the one before it left. */
const RESUME = 'exec 2>&1; [ ! -f ~/session ] || source ~/session';
const SAVE = 'status=$?; { export -p; printf "cd %q\\n" "$PWD"; } > ~/session; exit $status';

export const readPage = (path: string) => readFileSync(join(checkout, path), 'utf8');

/** Does what a page's `console` blocks, `diff` blocks and `<!-- test: COMMAND -->` comments say, in order. */
export async function follow(page: string, shell: Shell) {
  const blocks = [...page.matchAll(BLOCK)];
  expect(blocks).not.toEqual([]);
  for (const [, indent, kind, indented, setUp] of blocks) {
    const block = indented?.replaceAll(new RegExp(`^${indent}`, 'gm'), '');
    if (setUp) await succeed(shell, setUp);
    else if (kind === 'diff') await edit(shell, block);
    else {
      for (const entry of block.split(/^\$ /m).slice(1)) {
        const [command, ...shown] = entry.trimEnd().split('\n');
        await check(shell, command, shown);
      }
    }
  }
}

const run = (shell: Shell, command: string) => shell.script(`${RESUME}\n${command}\n${SAVE}`);

export const succeed = (shell: Shell, command: string) => check(shell, command, []);

/** A command must fail if the page shows an error, and succeed otherwise. */
async function check(shell: Shell, command: string, shown: string[]) {
  const { status, stdout } = await run(shell, command);
  const transcript = `$ ${command}\n${stdout}`;
  expect(status, transcript).toBe(shown.some((line) => line.startsWith('error[')) ? 1 : 0);
  expect
    .soft(excerptPattern(shown).test(stdout), `${transcript}\nshould show\n${shown.join('\n')}\n`)
    .toBe(true);
}

/** Matches whole lines anywhere in the output. "..." stands for any text in a line or, alone, for any lines. */
function excerptPattern(shown: string[]) {
  const escaped = (text: string) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const lines = shown.map((line) =>
    line === '...' ? '(?:.*\\n)*?' : `${line.split('...').map(escaped).join('.*')}\\n`,
  );
  return new RegExp(`^${lines.join('')}`, 'm');
}

/** The first line names the file, as "# web.yaml". */
async function edit(shell: Shell, diff: string) {
  const [heading, ...lines] = diff.trimEnd().split('\n');
  const without = (sign: string) =>
    lines.flatMap((line) => (line.startsWith(sign) ? [] : `${line.slice(1)}\n`)).join('');
  const folder = (await run(shell, 'pwd')).stdout.trim();
  const path = join(folder, heading.replace('# ', ''));
  const around = readFileSync(path, 'utf8').split(without('+'));
  expect(around, `The diff must fit in one place:\n${diff}`).toHaveLength(2);
  writeFileSync(path, around.join(without('-')));
}
