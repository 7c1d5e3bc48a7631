import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail } from '../../document/index.ts';
import { isFolder, isWithin } from '../model/storage.ts';

/** A revision's files, in a folder of their own. */
export interface Checkout {
  /** The top of the working tree that it was taken from. */
  readonly repository: string;
  readonly folder: string;
  /** The files and folders of the working tree that are installed there, and belong to no revision. */
  readonly installed: ReadonlySet<string>;
}

/** Checks out a revision of the repository that holds `folder`. The repository is left untouched. */
export function checkOut(revision: string, folder: string, scratch: string): Checkout {
  const hint = 'Give a folder, or a revision of the Git repository that holds the model.';
  const ask = (...args: string[]): string =>
    git(folder, ['rev-parse', ...args]) ??
    fail('no-such-revision', `"${revision}" is neither a folder nor a revision.`, { hint });
  const commit = ask('--verify', '--end-of-options', `${revision}^{tree}`);
  const repository = ask('--show-toplevel');
  const target = join(scratch, 'tree');
  const repositories = checkOutTree(repository, commit, target, join(scratch, 'index'));
  return { repository, folder: target, installed: new Set(repositories.flatMap(installedIn)) };
}

/**
 * The latest commit that both revisions come from, if that is neither of them.
 * @param head Without it, the working tree.
 */
export function mergeBase(base: string, head: string | undefined, folder: string): string | undefined {
  const commitOf = (revision: string): string | undefined =>
    git(folder, ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`]);
  const [from, to] = [commitOf(base), commitOf(head ?? 'HEAD')];
  const common = from && to && git(folder, ['merge-base', from, to]);
  if (!common || common === from || (head !== undefined && common === to)) return undefined;
  return git(folder, ['rev-parse', '--short', common]);
}

/**
 * Models keep their shared classes in submodules, so those come too, each at the commit that is recorded.
 * @returns The repository, and its submodules at every level.
 */
function checkOutTree(repository: string, commit: string, target: string, index: string): string[] {
  const run = (...args: string[]): string =>
    git(repository, args, { GIT_INDEX_FILE: index }) ??
    fail('no-such-revision', `Git cannot check out ${commit} from ${repository}.`, {
      hint: 'Fetch it first.',
    });
  mkdirSync(target, { recursive: true });
  run('read-tree', '--no-sparse-checkout', commit);
  run('checkout-index', '--all', `--prefix=${target}/`);
  const submodules = [...run('ls-files', '--stage', '-z').matchAll(/(?:^|\0)160000 (\w+) 0\t([^\0]+)/g)];
  const nested = submodules.flatMap(([, inner = '', path = '']) => {
    if (!existsSync(join(repository, path, '.git'))) {
      fail('no-such-revision', `The submodule ${path} is not checked out.`, {
        hint: 'Run "git submodule update --init".',
      });
    }
    return checkOutTree(join(repository, path), inner, join(target, path), index);
  });
  return [repository, ...nested];
}

/** What Git ignores, and untracked clones and links to outside folders. Any other untracked file is new work. */
function installedIn(repository: string): string[] {
  const untracked = (...flags: string[]): string[] =>
    (git(repository, ['ls-files', '-z', '--others', '--exclude-standard', ...flags]) ?? '')
      .split('\0')
      .filter((path) => path !== '');
  // Git lists a clone with a slash at the end, and a link to a folder without.
  const isCloneOrLink = (path: string): boolean =>
    path.endsWith('/') ||
    (isFolder(join(repository, path)) && !isWithin(realpathSync(join(repository, path)), repository));
  const paths = [...untracked('--ignored', '--directory'), ...untracked().filter(isCloneOrLink)];
  return paths.map((path) => resolve(repository, path));
}

function git(cwd: string, args: readonly string[], env: Record<string, string> = {}): string | undefined {
  const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  const { status, stdout } = spawnSync('git', args, options);
  return status === 0 ? stdout.replace(/\n$/, '') : undefined;
}
