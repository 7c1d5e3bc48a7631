import { MASK, sliceText } from '../document/index.ts';
import type { Clock } from './clock.ts';
import { requestIdOf } from './faults.ts';
import type { Transport } from './transport.ts';

const MAX_BODY_LENGTH = 2000;

/** The keys whose values the debug log shows. All others are masked: a template can put a secret in any text. */
const SHOWN_KEYS = /(^|_)ids?$|Ref$|^(uuid|status|type|fields|limit|marker|version|device_owner)$|_state$/;

const SECRET_PATHS = /\/(auth\/tokens|payload)$/;

/** Logs each exchange. Headers, the bodies of a login and the payloads of secrets are left out. */
export function withDebug(transport: Transport, clock: Clock, log: (line: string) => void): Transport {
  return async (request) => {
    const url = new URL(request.url);
    const query = [...url.searchParams].map(([key, value]) => `${key}=${mask(key, value)}`).join('&');
    const line = `${request.method} ${url.origin}${url.pathname}${query && `?${query}`}`;
    const shown = (body: string | undefined): string =>
      SECRET_PATHS.test(url.pathname) ? '' : maskedBody(body);
    const started = clock.now();

    log(words('>', line, request.headers['openstack-api-version'], shown(request.body)));
    try {
      const response = await transport(request);
      const took = `${clock.now() - started} ms`;
      log(words('<', String(response.status), line, took, requestIdOf(response), shown(response.body)));
      return response;
    } catch (error) {
      log(words('< no answer to', line, `(${(error as Error).message})`));
      throw error;
    }
  };
}

function mask(key: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'string' ? mask(key, item) : item));
  return typeof value !== 'string' || value === '' || value === MASK || SHOWN_KEYS.test(key) ? value : MASK;
}

function maskedBody(body: string | undefined): string {
  if (!body) return '';
  try {
    const text = JSON.stringify(JSON.parse(body), function (key, value) {
      // Metadata is masked whole: users choose its keys, and one could match `SHOWN_KEYS`.
      if (key === 'metadata') return MASK;
      return Array.isArray(this) && typeof value === 'string' ? value : mask(key, value);
    });
    return text.length > MAX_BODY_LENGTH ? `${sliceText(text, 0, MAX_BODY_LENGTH)}…` : text;
  } catch {
    return `(${body.length} characters that are not JSON)`;
  }
}

function words(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}
