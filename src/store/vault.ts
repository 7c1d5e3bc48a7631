import { createCipheriv, createDecipheriv, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { fail } from '../document/index.ts';

export const KEY_BYTES = 32;
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts JSON data. Whole records are sealed, so a secret is safe wherever in one it ends up. */
export class Vault {
  readonly #key: KeyObject;

  constructor(key: Buffer) {
    this.#key = createSecretKey(key);
  }

  seal(data: unknown): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    const body = [cipher.update(JSON.stringify(data), 'utf8'), cipher.final()];
    return Buffer.concat([nonce, cipher.getAuthTag(), ...body]).toString('base64');
  }

  open<T>(sealed: string): T {
    const bytes = Buffer.from(sealed, 'base64');
    const bodyStart = NONCE_BYTES + TAG_BYTES;
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(bytes.subarray(NONCE_BYTES, bodyStart));
      return JSON.parse(
        Buffer.concat([decipher.update(bytes.subarray(bodyStart)), decipher.final()]).toString(),
      );
    } catch {
      return fail(
        'wrong-key',
        'Stored data cannot be decrypted: it is damaged, or was written with another key.',
        {
          hint: 'Restore state.key from the same backup as state.db.',
        },
      );
    }
  }
}
