import { join } from 'node:path';
import { readTestFiles, runCase } from '../../src/testing/index.ts';
import { Shell } from '../support/cli.ts';

/** Each case's failures by its name, as "LINE: MESSAGE". One that is not in the test file has its code for a line. */
export async function failuresIn(path) {
  const [{ cases }] = readTestFiles([path]);
  const failures = {};
  for (const testCase of cases) {
    failures[testCase.name] = (await runCase(testCase)).failures.map(({ span, code, message }) =>
      span?.source.name === path
        ? `${span.source.position(span.start).line}: ${message}`
        : `${code}: ${message}`,
    );
  }
  return failures;
}

/** Writes a template, its tests and any other files, and gives the test file's path. */
export function writeTests(template, tests, files = {}) {
  const shell = new Shell();
  for (const [name, content] of Object.entries({ 'app.yaml': template, ...files }))
    shell.write(name, content);
  return join(shell.folder, shell.write('app.test.yaml', tests));
}

export const failuresOf = (template, tests, files = {}) => failuresIn(writeTests(template, tests, files));
