import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isFolder, isWithin, MODEL_FILE, readFolder, type Unnamed } from '../model/storage.ts';
import type { Checkout } from './checkout.ts';

/** As many as Linux follows. */
const MAX_LINKS = 40;

/**
 * This machine's files as they would be if the working tree were at a revision. Links are followed in that
 * picture, so one that leaves the repository still arrives, and one that leads into it finds the revision's files.
 */
export class RevisionFiles {
  constructor(private readonly checkout: Checkout) {}

  /** Where the content of `path` is kept, if it would exist. */
  locate(path: string): string | undefined {
    const real = this.#withoutLinks(path);
    return real && this.#sourceOf(real);
  }

  /** The YAML files that would be under `folder`. */
  list(folder: string): Unnamed[] {
    const visit = (real: string, folders: readonly string[], ancestors: readonly string[]): Unnamed[] => {
      if (ancestors.includes(real)) return [];
      const listings = [real, this.#inCheckout(real) ?? real].filter(isFolder).flatMap(readFolder);
      return [...new Set(listings.map(({ name }) => name))].flatMap((name) => {
        const entry = this.#follow(real, name, 0);
        const contentPath = entry && this.#sourceOf(entry);
        if (!entry || !contentPath) return [];
        if (isFolder(contentPath))
          return name.startsWith('.') ? [] : visit(entry, [...folders, name], [...ancestors, real]);
        const stem = MODEL_FILE.exec(name)?.[1];
        return stem === undefined ? [] : { path: join(folder, ...folders, name), contentPath, folders, stem };
      });
    };
    const real = this.#withoutLinks(folder);
    return real === undefined ? [] : visit(real, [], []);
  }

  #withoutLinks(path: string, links = 0): string | undefined {
    if (dirname(path) === path) return path;
    const parent = this.#withoutLinks(dirname(path), links);
    return parent && this.#follow(parent, basename(path), links);
  }

  /** @param parent Has no link in its path. */
  #follow(parent: string, name: string, links: number): string | undefined {
    const source = this.#sourceOf(join(parent, name));
    const stats = source === undefined ? undefined : entryAt(source);
    if (source === undefined || !stats || links > MAX_LINKS) return undefined;
    if (!stats.isSymbolicLink()) return join(parent, name);
    return this.#withoutLinks(resolve(parent, readlinkSync(source)), links + 1);
  }

  /** @param path Has no link above it. */
  #sourceOf(path: string): string | undefined {
    const tracked = this.#inCheckout(path);
    if (tracked === undefined) return path;
    if (entryAt(tracked)) return tracked;
    return this.#isInstalled(path) || this.#holdsInstalled(path) ? path : undefined;
  }

  #inCheckout(path: string): string | undefined {
    const { repository, folder } = this.checkout;
    return isWithin(path, repository) ? join(folder, relative(repository, path)) : undefined;
  }

  #isInstalled(path: string): boolean {
    return this.checkout.installed.has(path) || (dirname(path) !== path && this.#isInstalled(dirname(path)));
  }

  #holdsInstalled(path: string): boolean {
    return isFolder(path) && [...this.checkout.installed].some((installed) => isWithin(installed, path));
  }
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    // Missing, or below a file.
    return undefined;
  }
}
