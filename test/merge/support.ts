import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { onTestFinished } from 'vitest';
import { defineSourceTools } from '../../src/cli/definitions/sources.ts';
import { type Merged, mergeTemplates } from '../../src/merge/index.ts';

/** Merges as the command does, with its own reading of the flags. */
export function mergeWith(args: readonly string[], directory: string) {
  const program = new Command().exitOverride();
  defineSourceTools(program);
  let merged: Merged | undefined;
  program.commands
    .find((command) => command.name() === 'merge')
    ?.action((templates, flags) => {
      merged = mergeTemplates({ ...flags, templates, directory });
    });
  program.parse(['merge', ...args], { from: 'user' });
  return merged as Merged;
}

/** A folder that holds these files until the test ends. */
export function folderWith(files: Readonly<Record<string, string>>) {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-sources-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
