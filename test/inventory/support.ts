import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { CommanderError } from 'commander';
import { onTestFinished, vi } from 'vitest';
import { reportError } from '../../src/cli/output/errors.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { parseYaml, readSource, toPlain, toValue } from '../../src/document/index.ts';
import { corpusPath } from '../support/corpus.ts';

export type Files = Record<string, string | Buffer>;

export const reclassPath = (...parts: string[]) => corpusPath('reclass', ...parts);

/** A folder with `nodes/` and `classes/`, which goes when the test ends. */
export function modelWith(files: Files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hearth-inventory-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const folder of ['nodes', 'classes']) mkdirSync(join(root, folder));
  writeFiles(root, files);
  return root;
}

export function writeFiles(root: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
}

export const git = (cwd: string, ...args: string[]) =>
  execFileSync(
    'git',
    ['-c', 'user.name=t', '-c', 'user.email=t@example.org', '-c', 'protocol.file.allow=always', ...args],
    { cwd, stdio: 'pipe', encoding: 'utf8' },
  );

export const commit = (root: string) => {
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Change']]) git(root, ...args);
};

/** The Mirantis model from the corpus, with overlays copied over it. */
export function realModel(...overlays: string[]) {
  const root = modelWith();
  execFileSync('tar', ['xzf', reclassPath('model/mcp.tar.gz'), '-C', root]);
  for (const overlay of overlays) cpSync(reclassPath('model/overlays', overlay), root, { recursive: true });
  return root;
}

/** Runs the command line in this process, from the folder `root`. */
export async function hearth(root: string, ...args: string[]) {
  const written = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text, done) => {
      written[name] += text;
      if (typeof done === 'function') done();
      return true;
    }),
  );
  const before = process.cwd();
  process.chdir(root);
  process.exitCode = 0;
  try {
    await buildProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      reportError(error, args.includes('--json'));
      process.exitCode = 1;
    }
  } finally {
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
  }
  const exit = Number(process.exitCode);
  process.exitCode = 0;
  const codes = Array.from(written.stderr.matchAll(/^error\[(.*?)\]/gm), ([, code]) => code);
  return { ...written, exit, codes, json: () => JSON.parse(written.stdout) };
}

/** What `reclass --nodeinfo n` makes of some files. */
export async function nodeInfo(files: Files, config: object = {}, node = 'n') {
  const root = modelWith({ 'reclass-config.yml': JSON.stringify(config), ...files });
  return hearth(root, 'reclass', '-b', '.', '-o', 'json', '-n', node);
}

// biome-ignore lint/suspicious/noExplicitAny: tests reach into files of every shape.
export const readData = (path: string): any => toPlain(toValue(parseYaml(readSource(path))));
