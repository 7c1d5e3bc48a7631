import { generateKeyPair } from 'node:crypto';
import { promisify } from 'node:util';

export interface SshKey {
  /** One line for `authorized_keys`. */
  readonly publicKey: string;
  readonly privateKey: string;
}

/** The kind of key that Nova used to generate, which every guest and SSH client reads: RSA, in PEM. */
export async function generateSshKey(): Promise<SshKey> {
  const { publicKey, privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  const { e = '', n = '' } = publicKey.export({ format: 'jwk' });
  const blob = Buffer.concat([Buffer.from('ssh-rsa'), positive(e), positive(n)].map(withLength));
  return {
    publicKey: `ssh-rsa ${blob.toString('base64')} Generated-by-Hearth`,
    privateKey: privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
  };
}

/** SSH's integers are signed, so one whose top bit is set needs a leading zero. */
function positive(base64url: string): Buffer {
  const bytes = Buffer.from(base64url, 'base64url');
  return bytes.readInt8() < 0 ? Buffer.concat([Buffer.of(0), bytes]) : bytes;
}

function withLength(bytes: Buffer): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}
