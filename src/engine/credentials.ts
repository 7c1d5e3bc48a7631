import { createHmac } from 'node:crypto';
import type { GuestCredentials } from '../resources/index.ts';
import { type ObjectRecord, pooledRandomBytes } from '../state/index.ts';
import { keyFromSeed } from './naming.ts';

/** Tells Hearth's credentials from Keystone's. In a credential, the record's key follows this prefix. */
const PREFIX = 'hearth-';
const CREDENTIAL = new RegExp(`^${PREFIX}([a-z2-7]{12})(?:-[0-9a-f]+)?$`);

export function newGuestSecret(): string {
  return pooledRandomBytes(32).toString('base64');
}

/**
 * The credentials of an object's guests. Each is derived separately, so that knowing one reveals no other.
 */
export function credentialsOf({ key, guestSecret }: ObjectRecord): GuestCredentials {
  const derive = (purpose: string): string =>
    createHmac('sha256', guestSecret).update(purpose).digest('hex').slice(0, 40);
  return {
    accessKey: PREFIX + key,
    secretKey: derive('secret key'),
    token: `${PREFIX}${key}-${derive('token')}`,
    signature: derive('signature'),
    password: derive('password'),
  };
}

/**
 * The record key inside an access key or token, if it has Hearth's form. The credential is not verified here.
 */
export function recordKeyIn(credential: string): string | undefined {
  return CREDENTIAL.exec(credential)?.[1];
}

/**
 * The key of the adopted record whose guests hold one of Heat's credentials. Such a credential names no record,
 * so the record is named after it.
 */
export function recordKeyFor(heatCredentialId: string): string {
  return keyFromSeed(`heat credential ${heatCredentialId}`);
}
