import { createHash, randomBytes, randomUUID } from 'node:crypto';
import {
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { fail } from '../document/index.ts';

const KEY_BYTES = 32;

/** Keys by their ids, oldest first. */
export type Keys = ReadonlyMap<string, Buffer>;

export interface KeyRing {
  readonly label: string;
  read(): Keys;
  /** Creates the first key, unless there is one. */
  provide(): void;
}

/** A file with one key on each line, in base64. */
export class KeyFile implements KeyRing {
  constructor(readonly label: string) {}

  read(): Keys {
    const lines = existsSync(this.label) ? readFileSync(this.label, 'utf8').trim().split(/\s+/) : [''];
    const keys = lines.map((line) => Buffer.from(line, 'base64'));
    if (keys.every(({ length }) => length === KEY_BYTES)) return new Map(keys.map(withId));
    return fail('missing-state-key', `The key to the state, ${this.label}, is missing or damaged.`, {
      hint: 'Copy it from a backup, or from someone who shares the state. HEARTH_KEY_FILE can name another file.',
    });
  }

  /**
   * Writes the key to a draft and links that into place. No reader sees half a key, and of two racing
   * processes only one wins.
   */
  provide(): void {
    if (existsSync(this.label)) return;
    const draft = `${this.label}.${randomUUID()}`;
    mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(draft, `${randomBytes(KEY_BYTES).toString('base64')}\n`, { mode: 0o600, flush: true });
      linkSync(draft, this.label);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') this.#refuseWrite(error);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  /** Adds a random key, and returns its id. */
  addNew(): string {
    const [id, key] = withId(randomBytes(KEY_BYTES));
    this.add([key]);
    return id;
  }

  /** Appends the keys that the file does not have yet. */
  add(keys: readonly Buffer[]): void {
    const held = existsSync(this.label) ? this.read() : new Map();
    const lines = keys.filter((key) => !held.has(withId(key)[0])).map((key) => `${key.toString('base64')}\n`);
    if (lines.length === 0) return;
    const before = held.size > 0 ? readFileSync(this.label, 'latin1') : '';
    const lineBreak = before === '' || before.endsWith('\n') ? '' : '\n';
    try {
      writeFileSync(this.label, lineBreak + lines.join(''), { flag: 'a', mode: 0o600, flush: true });
    } catch (error) {
      // Undo the failed write, because a partial key would make the whole file unreadable.
      if (before === '') rmSync(this.label, { force: true });
      else if (statSync(this.label).size > before.length) truncateSync(this.label, before.length);
      this.#refuseWrite(error);
    }
  }

  #refuseWrite(error: unknown): never {
    return fail('unwritable-file', `Cannot write the key file ${this.label}: ${(error as Error).message}.`);
  }
}

/** A ring with one random key, kept in memory only. */
export function passingKey(): KeyRing {
  const keys = new Map([withId(randomBytes(KEY_BYTES))]);
  return { label: 'memory', read: () => keys, provide() {} };
}

function withId(key: Buffer): [string, Buffer] {
  return [createHash('sha256').update(key).digest('hex').slice(0, 12), key];
}
