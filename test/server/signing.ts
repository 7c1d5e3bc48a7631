import { createHmac } from 'node:crypto';

export interface KeyPair {
  readonly access: string;
  readonly secret: string;
}

/** Amazon's signature, version 2. */
export function signatureOf(secret: string, verb: string, host: string, path: string, params: object) {
  const escaped = (text: string) =>
    encodeURIComponent(text).replace(
      /[!'()*]/g,
      (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  const query = Object.keys(params)
    .sort()
    .map((name) => `${escaped(name)}=${escaped(params[name])}`);
  return createHmac('sha256', secret)
    .update([verb, host, path, query.join('&')].join('\n'))
    .digest('base64');
}

/** With no key pair, it is not signed. */
export function signedUrl(origin: string, keys: KeyPair | undefined, given: object, method = 'GET') {
  const url = new URL('/v1/', origin);
  if (!keys) return `${url}?${new URLSearchParams({ ...given })}`;
  const params = {
    ...given,
    AWSAccessKeyId: keys.access,
    SignatureVersion: '2',
    SignatureMethod: 'HmacSHA256',
    Timestamp: new Date().toISOString(),
  };
  const Signature = signatureOf(keys.secret, method, url.host, url.pathname, params);
  return `${url}?${new URLSearchParams({ ...params, Signature })}`;
}

/** Takes an action of the CFN API at `origin`. A POST sends it as a form. */
export async function takeAction(origin: string, keys: KeyPair | undefined, given: object, method = 'POST') {
  const url = signedUrl(origin, keys, given, method);
  const [address, body] = method === 'POST' ? url.split('?') : [url];
  const response = await fetch(address, { method, body, headers: { connection: 'close' } });
  return { status: response.status, type: response.headers.get('content-type'), text: await response.text() };
}
