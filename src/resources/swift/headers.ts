import type { PlainObject } from '../../document/index.ts';
import { asTexts } from '../kit/index.ts';

export type Headers = Readonly<Record<string, string>>;

export function prefixed(prefix: string, map: PlainObject): Headers {
  return Object.fromEntries(
    Object.entries(asTexts(map)).map(([key, text]) => [prefix + key.toLowerCase(), text]),
  );
}

/** Why these headers cannot be sent, if they cannot. */
export function whyUnsendable(headers: Headers): string | undefined {
  const entries = Object.entries(headers);
  if (entries.some(([name]) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name)))
    return 'A key becomes the name of an HTTP header, so it can have no space, colon or letter outside ASCII.';
  return entries.some(([, text]) => /\p{Cc}/u.test(text))
    ? 'A value goes in an HTTP header, so it can have no line break or other control character.'
    : undefined;
}

/** HTTP carries bytes, which Swift reads as UTF-8. */
export function encoded(headers: Headers): Headers {
  return Object.fromEntries(
    Object.entries(headers).map(([name, text]) => [name, Buffer.from(text).toString('latin1')]),
  );
}
