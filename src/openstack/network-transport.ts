import ipaddr from 'ipaddr.js';
import type { Dispatcher } from 'undici';
import { fail } from '../document/index.ts';
import { secureContextFor } from './certificates.ts';
import type { ConnectionSettings } from './connection-settings.ts';
import type { HttpRequest, Transport } from './transport.ts';

const CONNECT_TIMEOUT_SECONDS = 10;
const MAX_RESPONSE_BYTES = 256 * 2 ** 20;

/** Keeps connections alive, and follows no redirect: a token goes only where the catalog says. */
export async function networkTransport(settings: ConnectionSettings): Promise<Transport> {
  // undici is slow to import, and neither the sandbox nor an offline command needs it.
  const { EnvHttpProxyAgent, request } = await import('undici');
  const secureContext = secureContextFor(settings);
  const timeout = Math.ceil(settings.timeoutSeconds * 1000);
  const proxies = { httpProxy: proxyUrl(settings.httpProxy), httpsProxy: proxyUrl(settings.httpsProxy) };
  const { noProxy = '' } = settings;

  function dispatcherFor({ protocol, hostname }: URL): Dispatcher {
    const isSecure = protocol === 'https:' || proxies.httpProxy.startsWith('https:');
    const connect = {
      timeout: Math.min(timeout, CONNECT_TIMEOUT_SECONDS * 1000),
      rejectUnauthorized: !settings.insecure,
      ...(isSecure && { secureContext: secureContext() }),
    };
    return new EnvHttpProxyAgent({
      ...proxies,
      noProxy: isInRanges(hostname, noProxy) ? '*' : noProxy,
      // Most proxies allow a tunnel only to port 443.
      proxyTunnel: false,
      headersTimeout: timeout,
      bodyTimeout: timeout,
      maxResponseSize: settings.maxResponseBytes ?? MAX_RESPONSE_BYTES,
      connect,
      requestTls: connect,
      proxyTls: connect,
    }).compose(abortUnlessAllowed);
  }

  const byOrigin = new Map<string, Dispatcher>();
  return async ({ url, service, maySend, ...options }) => {
    const target = new URL(url);
    const dispatcher = byOrigin.get(target.origin) ?? dispatcherFor(target);
    byOrigin.set(target.origin, dispatcher);
    const { statusCode, headers, body } = await request(url, { ...options, dispatcher, opaque: maySend });
    return {
      status: statusCode,
      headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
      body: await body.text(),
    };
  };
}

/** Whether `NO_PROXY` has a range, such as 10.0.0.0/8, that holds the address. undici reads only its names. */
function isInRanges(hostname: string, noProxy: string): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  if (!ipaddr.isValid(host)) return false;
  const address = ipaddr.parse(host);
  return noProxy
    .split(/[,\s]+/)
    .filter((entry) => ipaddr.isValidCIDR(entry))
    .map((entry) => ipaddr.parseCIDR(entry))
    .some((range) => range[0].kind() === address.kind() && address.match(range));
}

/**
 * Aborts a request whose `maySend` says no. undici calls `onRequestStart` in the same event-loop turn in
 * which it writes to the socket, so nothing can change between the check and the write.
 */
const abortUnlessAllowed: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
  const maySend = (options as Dispatcher.RequestOptions<HttpRequest['maySend']>).opaque;
  const start = handler.onRequestStart?.bind(handler);
  handler.onRequestStart = (controller, context) => {
    start?.(controller, context);
    if (maySend?.() === false) controller.abort(new Error('it was held back'));
  };
  return dispatch(options, handler);
};

/** A proxy's URL, or "" for none. Given `undefined`, undici would read this process's own proxy variables. */
function proxyUrl(text: string | undefined): string {
  if (!text) return '';
  const url = text.includes('://') ? text : `http://${text}`;
  if (URL.canParse(url) && /^(https?|socks5):/.test(url)) return url;
  return fail('invalid-cloud-settings', 'The proxy in HTTP_PROXY or HTTPS_PROXY is not a usable URL.', {
    hint: 'Write it as http://host:port.',
  });
}
