import { createHash } from 'node:crypto';
import { fail } from '../../document/index.ts';
import type { Call } from '../route.ts';

/**
 * The data that Keystone needs to check a signature of version 2 or 4. Only Keystone knows the secret key.
 */
export function claimOf({ method, url, headers, text }: Call, parameters: URLSearchParams): object {
  // Refuse what the signature would not cover: Keystone checks only one value of a repeated name, and version
  // 4 does not sign the query of a POST.
  const hasRepeats = new Set(parameters.keys()).size < parameters.size;
  if (hasRepeats || (method === 'POST' && url.search !== '' && !parameters.has('SignatureVersion')))
    fail('forbidden', 'The signature does not cover all that the request says.');

  const { Signature, ...params } = Object.fromEntries(parameters);
  const inHeader = (pattern: RegExp): string | undefined => pattern.exec(headers.authorization ?? '')?.[1];
  const signature = Signature ?? params['X-Amz-Signature'] ?? inHeader(/Signature=(\w+)/);
  const access =
    params.AWSAccessKeyId ?? params['X-Amz-Credential']?.split('/')[0] ?? inHeader(/Credential=([^/]+)/);
  if (!signature) fail('unsigned-request', 'The request is not signed.');
  if (!access) fail('forbidden', 'The request names no access key.');
  // Keystone looks headers up as they are usually spelt.
  const capitalised = (name: string): string => name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  return {
    access,
    signature,
    host: url.host,
    verb: method,
    path: url.pathname,
    params,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [capitalised(name), value])),
    body_hash: createHash('sha256').update(text).digest('hex'),
  };
}
