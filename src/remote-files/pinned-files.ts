import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import writeFileAtomic from 'write-file-atomic';
import { displayName, fail, type Span } from '../document/index.ts';
import { cacheFolder } from '../openstack/index.ts';
import { type RemoteFiles, shownUrl } from '../template/index.ts';
import { Downloader } from './download.ts';
import { LockFile, pinOf } from './lock-file.ts';

export interface PinnedFilesOptions {
  readonly allowedHosts: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** Is told of each URL that is fetched for the first time. */
  onPin(url: string, lockPath: string): void;
}

/** Remote files that are pinned by hash in `hearth.lock`, and kept in a cache so that each is fetched once. */
export class PinnedFiles implements RemoteFiles {
  readonly #downloader: Downloader;
  readonly #cache: string;

  constructor(private readonly options: PinnedFilesOptions) {
    this.#downloader = new Downloader(options.allowedHosts, options.env);
    this.#cache = join(cacheFolder(options.env), 'files');
  }

  async read(url: string, template: string | undefined, span: Span | undefined): Promise<string | undefined> {
    const folder = template?.startsWith('file:') ? dirname(fileURLToPath(template)) : '.';
    const lock = new LockFile(resolve(folder, 'hearth.lock'));
    const pin = lock.read().get(url);
    const cached = pin && (await this.#cached(pin));
    if (cached !== undefined) return cached;
    if (!this.#downloader.allows(url)) return undefined;

    const text = await this.#downloader.text(url, span);
    if (pin === undefined) {
      lock.add(url, pinOf(text));
      this.options.onPin(shownUrl(url), lock.path);
    } else if (pin !== pinOf(text)) {
      fail('changed-remote-file', `${shownUrl(url)} has changed since it was pinned.`, {
        span,
        hint: `Review the file. To accept it, remove its line from ${displayName(lock.path)}.`,
      });
    }
    await this.#keep(text);
    return text;
  }

  async #cached(pin: string): Promise<string | undefined> {
    const text = await readFile(join(this.#cache, pin), 'utf8').catch(() => undefined);
    return text !== undefined && pinOf(text) === pin ? text : undefined;
  }

  async #keep(text: string): Promise<void> {
    try {
      await mkdir(this.#cache, { recursive: true, mode: 0o700 });
      await writeFileAtomic(join(this.#cache, pinOf(text)), text);
    } catch {
      // With a read-only home, as in some CI jobs, the file is fetched and checked each time.
    }
  }
}
