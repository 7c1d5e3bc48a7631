import type { HeatCredential } from '../../../state/index.ts';
import type { HeatValues } from '../../kit/index.ts';

/** Finds, in what Heat reports of a resource, the credentials that its guests and alarms hold. */

export function heatKeyPair(id: unknown, secretKey: unknown): HeatCredential | undefined {
  return isText(id) && isText(secretKey) ? { id, secretKey } : undefined;
}

export function heatUser(id: unknown, { userProjectId }: HeatValues): HeatCredential | undefined {
  return isText(id) && userProjectId ? { id, projectId: userProjectId } : undefined;
}

/** The key pair that signs a resource's URLs. Heat may have given out many URLs, each with a time in it. */
export function heatUrlSigner(url: unknown, { resourceData }: HeatValues): HeatCredential | undefined {
  const keyPair = heatKeyPair(resourceData?.access_key, resourceData?.secret_key);
  const query = URL.canParse(String(url)) ? new URL(String(url)).searchParams : undefined;
  const [id, signature] = [query?.get('AWSAccessKeyId'), query?.get('Signature')];
  return keyPair ?? (id && signature ? { id, signature } : undefined);
}

/** The address of the API that one of Heat's URLs leads to, in the form of `Notes.listener`. */
export function listenerIn(url: unknown): string | undefined {
  return isText(url) ? url.replace(/\/v1(\/.*)?$/, '') : undefined;
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}
