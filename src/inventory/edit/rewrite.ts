import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { displayName, Failure, fail } from '../../document/index.ts';

/** A lock this old was left by a process that died. */
const STALE_MILLISECONDS = 10_000;

/**
 * Replaces a file in one step, with one writer at a time. As in Git, the new text is written to the
 * lock file, which is then renamed. A link stays a link, and the file keeps its mode.
 * @param text Called with the lock held, so it may read the file.
 */
export async function rewrite(path: string, text: () => string): Promise<void> {
  try {
    const target = existsSync(path) ? realpathSync(path) : path;
    const lock = `${target}.lock`;
    mkdirSync(dirname(target), { recursive: true });
    const handle = await acquire(lock);
    try {
      const mode = statSync(target, { throwIfNoEntry: false })?.mode;
      if (mode !== undefined) fchmodSync(handle, mode);
      writeFileSync(handle, text());
      fsyncSync(handle);
      renameSync(lock, target);
    } catch (error) {
      rmSync(lock, { force: true });
      throw error;
    } finally {
      closeSync(handle);
    }
  } catch (error) {
    if (error instanceof Failure || !(error as NodeJS.ErrnoException).syscall) throw error;
    fail('unwritable-file', `Cannot write ${displayName(path)}: ${(error as Error).message}.`);
  }
}

async function acquire(lock: string): Promise<number> {
  for (;;) {
    try {
      return openSync(lock, 'wx');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (since !== undefined && Math.abs(Date.now() - since) > STALE_MILLISECONDS)
      rmSync(lock, { force: true });
    else await setTimeout(20);
  }
}
