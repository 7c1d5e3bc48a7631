import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { displayName, fail, listed } from '../document/index.ts';

export const TEST_SUFFIX = /\.test(\.ya?ml)$/;

/** The test files that `paths` name: files, folders to search, or templates that have tests beside them. */
export function findTestFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found = existsSync(path) && statSync(path).isDirectory() ? testFilesIn(path) : [testsOf(path)];
    return found.map((file) => resolve(file));
  });
  if (files.length > 0) return [...new Set(files)];
  return fail('no-tests', `There is no test file in ${listed(paths.map((path) => `"${path}"`))}.`, {
    hint: 'The tests of web.yaml go in web.test.yaml, beside it.',
  });
}

function testsOf(file: string): string {
  const beside = file.replace(/\.ya?ml$/, '.test$&');
  return existsSync(beside) ? beside : file;
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return fail('unreadable-file', `Cannot search ${displayName(folder)}: ${(error as Error).message}.`, {
      hint: 'Name the test files, or a folder that has only yours.',
    });
  }
}

function testFilesIn(folder: string): string[] {
  return entriesIn(folder)
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return testFilesIn(path);
      return TEST_SUFFIX.test(entry.name) ? [path] : [];
    })
    .sort();
}
