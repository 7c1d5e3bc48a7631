import { createHash, createHmac } from 'node:crypto';
import { unescape as unescapePath } from 'node:querystring';
import { compareText } from '../../document/index.ts';
import { type GuestCall, isSameSecret } from './admission.ts';

/** Amazon's request signatures. os-collect-config uses version 2, and heat-cfntools version 4. */

export interface Signature {
  readonly accessKey: string;
  isSignedWith(secretKey: string): boolean;
}

const VERSION_4 = /^AWS4-HMAC-SHA256 Credential=([^/]+)\/([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)$/;

export function readSignature(call: GuestCall, parameters: URLSearchParams): Signature {
  const [, accessKey, scope = '', signedHeaders = '', signature = ''] =
    VERSION_4.exec(call.headers.authorization ?? '') ?? [];
  if (accessKey) {
    const isSignedWith = (secret: string): boolean =>
      isSameSecret(signature, signVersion4(call, scope, signedHeaders, secret));
    return { accessKey, isSignedWith };
  }
  // Clients differ on whether the port is part of the host, and a proxy may have changed the header.
  const urls = [call.url, new URL(call.publicUrl ?? call.url)];
  const hosts = [...urls.flatMap(({ host, hostname }) => [host, hostname]), call.headers.host ?? ''];
  // Heat signs the path of a URL before it escapes the colons of the ARN there.
  const paths = [call.url.pathname, unescapePath(call.url.pathname)];
  const targets = hosts.flatMap((host) => paths.map((path) => [call.method, host, path]));
  return {
    accessKey: parameters.get('AWSAccessKeyId') ?? '',
    isSignedWith: (secret) =>
      targets.some((target) =>
        isSameSecret(parameters.get('Signature') ?? '', signVersion2(target, parameters, secret)),
      ),
  };
}

/** @param target The request's method, host and path. */
function signVersion2(target: readonly string[], parameters: URLSearchParams, secret: string): string {
  const signed = [...parameters].filter(([name]) => name !== 'Signature');
  const text = [...target, canonicalQuery(signed)].join('\n');
  return createHmac('sha256', secret).update(text).digest('base64');
}

function signVersion4(call: GuestCall, scope: string, signedHeaders: string, secret: string): string {
  const { method, url, query, headers, text } = call;
  const hash = (data: string): string => createHash('sha256').update(data).digest('hex');
  const headerLines = signedHeaders.split(';').map((name) => `${name}:${String(headers[name]).trim()}\n`);
  const request = [
    method,
    url.pathname,
    canonicalQuery([...query]),
    headerLines.join(''),
    signedHeaders,
    hash(text),
  ];
  const statement = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash(request.join('\n'))].join('\n');
  return [...scope.split('/'), statement]
    .reduce((key, part) => createHmac('sha256', key).update(part).digest(), Buffer.from(`AWS4${secret}`))
    .toString('hex');
}

function canonicalQuery(pairs: readonly [string, string][]): string {
  const escaped = (text: string): string =>
    encodeURIComponent(text).replace(
      /[!'()*]/g,
      (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  return pairs
    .toSorted(([left], [right]) => compareText(left, right))
    .map((pair) => pair.map(escaped).join('='))
    .join('&');
}
