import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { type Details, fail } from './diagnostic.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { displayName } from './render.ts';
import { Source, type Span } from './source.ts';

/** `readSource`, or what an editor puts in its place to give text that is not saved yet. */
export type ReadSource = typeof readSource;

const UTF8 = new TextDecoder();

/**
 * Reads a UTF-8 file, less any byte order mark.
 * @param name What the source is called, if not by its path.
 * @param wantedAt Where the file was asked for, to be shown if it cannot be read.
 */
export function readSource(path: string, name: string = path, wantedAt?: Span): Source {
  const refuse = (why: string, details?: Details): never =>
    fail('unreadable-file', `Cannot read ${displayName(path)}: ${why}.`, { span: wantedAt, ...details });

  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= MAX_FILE_BYTES) bytes = readFileSync(path);
  } catch (error) {
    return refuse(systemReason(error));
  }
  if (!bytes) return refuse(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  if (!isUtf8(bytes))
    return refuse('it is not UTF-8 text', { hint: 'Save the file as UTF-8.', facts: { cause: 'encoding' } });
  return new Source(name, UTF8.decode(bytes));
}

/** The system's own words for why a call failed, such as "address already in use". */
export function systemReason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
