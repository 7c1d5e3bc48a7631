import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Diagnostic, type Dict, fromPlain } from '../../src/document/index.ts';
import { checkInputs } from '../../src/validate/validate.ts';

export const ROOT = resolve(import.meta.dirname, '../..');

export const hot = (body: string, version = '2021-04-16') =>
  `heat_template_version: ${version}\n${body.replace(/^\n/, '')}\n`;

interface Extras {
  readonly files?: Record<string, string>;
  readonly environment?: string;
  readonly parameters?: object;
}

export function check(template: string, { files = {}, environment, parameters = {} }: Extras = {}) {
  const environments = environment === undefined ? {} : { 'env.yaml': environment };
  return checkInputs({
    template: 'main.yaml',
    environments: Object.keys(environments),
    files: new Map(Object.entries({ 'main.yaml': template, ...environments, ...files })),
    parameters: fromPlain(parameters) as Dict,
  });
}

export const lineOf = ({ span }: Diagnostic) => span?.source.position(span.start).line;

/** Each finding as `severity code file:line`. */
export const brief = (findings: readonly Diagnostic[]) =>
  findings.map((each) => `${each.severity} ${each.code} ${each.span?.source.name}:${lineOf(each)}`);

/** A folder that holds `files`, for the length of a test. */
export function folderOf(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(tmpdir(), 'hearth-validate-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

let built: string | undefined;

/** Runs the real command, built from the source as it is now. */
export function hearth(folder: string, args: readonly string[], env: Record<string, string> = {}) {
  if (!built) {
    // It must be below the project, to find its dependencies.
    built = join(ROOT, 'node_modules/.cache', `validate-test-${process.env.VITEST_POOL_ID}`);
    execFileSync(process.execPath, ['tools/build.mjs', built], { cwd: ROOT });
  }
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(built, 'hearth.js'), ...args], {
    cwd: folder,
    encoding: 'utf8',
    env: { HEARTH_HOME: join(folder, 'home'), ...env },
  });
  return { status, stdout, stderr };
}
