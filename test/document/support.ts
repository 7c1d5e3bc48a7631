import { readFileSync } from 'node:fs';
import { Failure } from '../../src/document/index.ts';

/** The diagnostic that `work` fails with. */
export function refusal(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (error instanceof Failure) return error.diagnostics[0];
    throw error;
  }
  throw new Error('Expected a failure');
}

/** The result of `work`, or `undefined` if it fails cleanly. A crash is thrown on. */
export function unlessRefused<T>(work: () => T) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

export const linesOf = (path: string | URL) => readFileSync(path, 'utf8').trimEnd().split('\n');
