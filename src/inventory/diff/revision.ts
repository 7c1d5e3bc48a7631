import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fail } from '../../document/index.ts';

/** A model's folder as it was at a Git revision, for the length of `work`. The repository is left untouched. */
export function atRevision<T>(
  revision: string,
  folder: string,
  work: (folder: string, label: (path: string) => string) => T,
): T {
  const hint = 'Give a folder, or a revision of the Git repository that holds the model.';
  const ask = (...args: string[]): string =>
    git(folder, ['rev-parse', ...args]) ??
    fail('no-such-revision', `"${revision}" is neither a folder nor a revision.`, { hint });
  const commit = ask('--verify', '--end-of-options', `${revision}^{tree}`);
  const scratch = mkdtempSync(join(tmpdir(), 'hearth-revision-'));
  try {
    const tree = join(scratch, 'tree');
    checkOut(ask('--show-toplevel'), commit, tree, join(scratch, 'index'));
    return work(join(tree, ask('--show-prefix')), (path) => `${revision}:${relative(tree, path)}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Models keep their shared classes in submodules, so those come too, each at the commit that is recorded. */
function checkOut(repository: string, commit: string, target: string, index: string): void {
  const run = (...args: string[]): string =>
    git(repository, args, { GIT_INDEX_FILE: index }) ??
    fail('no-such-revision', `Git cannot check out ${commit} from ${repository}.`, {
      hint: 'Fetch it first.',
    });
  mkdirSync(target, { recursive: true });
  run('read-tree', '--no-sparse-checkout', commit);
  run('checkout-index', '--all', `--prefix=${target}/`);
  for (const [, inner = '', path = ''] of run('ls-files', '--stage', '-z').matchAll(
    /(?:^|\0)160000 (\w+) 0\t([^\0]+)/g,
  )) {
    if (!existsSync(join(repository, path, '.git'))) {
      fail('no-such-revision', `The submodule ${path} is not checked out.`, {
        hint: 'Run "git submodule update --init".',
      });
    }
    checkOut(join(repository, path), inner, join(target, path), index);
  }
}

function git(cwd: string, args: readonly string[], env: Record<string, string> = {}): string | undefined {
  const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  const { status, stdout } = spawnSync('git', args, options);
  return status === 0 ? stdout.replace(/\n$/, '') : undefined;
}
