import { createHash } from 'node:crypto';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type Environment, homeOf } from './config-files.ts';

/** Where Hearth keeps what it can get again. */
export function cacheFolder(env: Environment): string {
  return join(env.XDG_CACHE_HOME || join(homeOf(env), '.cache'), 'hearth');
}

export interface KeptToken {
  readonly id: string;
  /** By our own clock. After this, too little of its life is left to start work with. */
  readonly usableUntil: number;
}

/**
 * Tokens that are kept between commands, each in a file that only its owner can read. They are apart from the
 * state, which is backed up and shared.
 */
export class TokenCache {
  readonly folder: string;

  constructor(env: Environment) {
    this.folder = join(cacheFolder(env), 'tokens');
  }

  /** A file that is missing or damaged holds no token. */
  async read(key: string): Promise<KeptToken | undefined> {
    try {
      const { id, usableUntil } = JSON.parse(await readFile(this.#path(key), 'utf8'));
      return typeof id === 'string' ? { id, usableUntil } : undefined;
    } catch {
      return undefined;
    }
  }

  async write(key: string, token: KeptToken): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.#path(key), JSON.stringify(token), { mode: 0o600 });
  }

  async remove(key: string): Promise<void> {
    await rm(this.#path(key), { force: true });
  }

  #path(key: string): string {
    return join(this.folder, createHash('sha256').update(key).digest('hex'));
  }
}
