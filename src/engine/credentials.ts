import { createHmac, randomBytes } from 'node:crypto';
import type { GuestCredentials } from '../resources/index.ts';
import type { ObjectRecord } from '../state/index.ts';

/** It tells Hearth's credentials from Keystone's. The record's key follows it. */
const PREFIX = 'hearth-';
const CREDENTIAL = new RegExp(`^${PREFIX}([a-z2-7]{12})(?:-[0-9a-f]+)?$`);

export function newGuestSecret(): string {
  return randomBytes(32).toString('base64');
}

/** Each is derived apart, so that holding one gives none of the others away. */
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

/** The key of the record that an access key or a token claims to be of, if it has the form of Hearth's. */
export function recordKeyIn(credential: string): string | undefined {
  return CREDENTIAL.exec(credential)?.[1];
}
