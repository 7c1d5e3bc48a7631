import { createCipheriv, createDecipheriv, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { fail } from '../document/index.ts';
import type { KeyRing } from './keys.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Encrypts JSON data. Whole records are sealed, so a secret is safe wherever in one it ends up.
 * It seals with one key, and opens with any on its ring.
 */
export class Vault {
  #current: { readonly id: string; readonly key: KeyObject } | undefined;

  constructor(readonly ring: KeyRing) {}

  get keyId(): string | undefined {
    return this.#current?.id;
  }

  sealWith(id: string): void {
    if (id === this.keyId) return;
    this.#current = { id, key: createSecretKey(this.ring.read().get(id) ?? this.#refuse()) };
  }

  seal(data: unknown): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#current?.key ?? this.#refuse(), nonce);
    const body = [cipher.update(JSON.stringify(data), 'utf8'), cipher.final()];
    return Buffer.concat([nonce, cipher.getAuthTag(), ...body]).toString('base64');
  }

  open<T>(sealed: string): T {
    return JSON.parse(this.#unseal(sealed).text);
  }

  /** The id of the key that this was sealed with. */
  keyOf(sealed: string): string {
    return this.#unseal(sealed).id;
  }

  #unseal(sealed: string): { id: string; text: string } {
    const bytes = Buffer.from(sealed, 'base64');
    const text = this.#current && decrypt(bytes, this.#current.key);
    if (this.#current && text) return { id: this.#current.id, text };
    // The ring is read afresh, so that a running service learns of a new key.
    for (const [id, key] of this.ring.read()) {
      const text = decrypt(bytes, key);
      if (text) return { id, text };
    }
    return this.#refuse();
  }

  #refuse(): never {
    return fail(
      'wrong-key',
      `The state is damaged, or was sealed with a key that is not in ${this.ring.label}.`,
      {
        hint: 'Add the key from a backup, or from someone who shares the state. The file may hold one on each line.',
      },
    );
  }
}

function decrypt(bytes: Buffer, key: KeyObject | Buffer): string | undefined {
  const bodyStart = NONCE_BYTES + TAG_BYTES;
  try {
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, bodyStart));
    return Buffer.concat([decipher.update(bytes.subarray(bodyStart)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
