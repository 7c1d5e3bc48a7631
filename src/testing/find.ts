import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, listed } from '../document/index.ts';

export const TEST_SUFFIX = /\.test(\.ya?ml)$/;

/** The files among `paths`, and the test files in and below the folders among them. */
export function findTestFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? testFilesIn(path) : [path];
    return found.map((file) => resolve(file));
  });
  if (files.length > 0) return [...new Set(files)];
  return fail('no-tests', `There is no test file in ${listed(paths.map((path) => `"${path}"`))}.`, {
    hint: 'The tests of web.yaml go in web.test.yaml, beside it.',
  });
}

function testFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return testFilesIn(path);
      return TEST_SUFFIX.test(entry.name) ? [path] : [];
    })
    .sort();
}
