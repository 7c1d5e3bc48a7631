import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fail, filesBelow, listed } from '../document/index.ts';

export const TEST_SUFFIX = /\.test(\.ya?ml)$/;

/** The test files that `paths` name: files, folders to search, or templates that have tests beside them. */
export function findTestFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found =
      existsSync(path) && statSync(path).isDirectory() ? filesBelow(path, TEST_SUFFIX) : [testsOf(path)];
    return found.map((file) => resolve(file));
  });
  return files.length > 0 ? [...new Set(files)] : refuseWithoutTests(paths);
}

export function refuseWithoutTests(paths: readonly string[]): never {
  return fail('no-tests', `There is no test file for ${listed(paths.map((path) => `"${path}"`))}.`, {
    hint: 'The tests of web.yaml go in web.test.yaml, beside it.',
  });
}

function testsOf(file: string): string {
  const beside = file.replace(/\.ya?ml$/, '.test$&');
  return existsSync(beside) ? beside : file;
}
