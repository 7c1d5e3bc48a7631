import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { type Diagnostic, displayName, Failure, fail, systemReason } from '../../document/index.ts';

/** A reader sees the old text or the new, never a part. The file keeps its mode, and a link stays a link. */
export function replaceFile(path: string, text: string): void {
  try {
    // A device or a pipe must be written to, not replaced.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, text);
    else writeFileAtomic.sync(path, text);
  } catch (error) {
    refuseWrite(path, error);
  }
}

export function makeFolder(path: string, mode?: number): void {
  try {
    mkdirSync(path, { recursive: true, mode });
  } catch (error) {
    refuseWrite(path, error);
  }
}

function refuseWrite(path: string, error: unknown): never {
  return fail('unwritable-file', `Cannot write ${displayName(path)}: ${systemReason(error)}.`);
}

/** What `--strict` does. */
export function refuseWarnings(warnings: readonly Diagnostic[]): void {
  if (warnings.length > 0) throw new Failure(warnings.map((each) => ({ ...each, severity: 'error' })));
}
