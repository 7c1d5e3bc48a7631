import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { Checkout } from '../../state/index.ts';

/** The commit of the Git repository that holds a file, if there is one and Git is installed. */
export async function checkoutOf(path: string): Promise<Checkout | undefined> {
  // The file system monitor is turned off, since someone else's repository could name any program as its
  // monitor.
  const status = [
    '-c',
    'core.fsmonitor=false',
    '--no-optional-locks',
    'status',
    '--porcelain=v2',
    '--branch',
    '.',
  ];
  const { stdout = '' } = await promisify(execFile)('git', status, { cwd: dirname(path) }).catch(() => ({
    stdout: '',
  }));
  const commit = /^# branch\.oid ([\da-f]+)$/m.exec(stdout)?.[1];
  return commit ? { commit, uncommitted: /^[^#]/m.test(stdout) } : undefined;
}
