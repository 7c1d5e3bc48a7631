import { SPACES } from '../../regex/index.ts';
import { checkBytes, checked, spend } from '../runtime/budget.ts';
import { yaqlText } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import { type Collection, mutable } from '../runtime/item.ts';
import type { Overload } from '../runtime/scope.ts';
import {
  collection,
  count,
  flag,
  func,
  funcOrMethod,
  mapping,
  maybe,
  method,
  nullable,
  optional,
  rest,
  text as string,
} from '../runtime/signature.ts';

const SPACE = new RegExp(`[${SPACES}]`);
const WORD = new RegExp(`[^${SPACES}]+`, 'g');

const DIGITS = '0123456789';
const LOWERCASE = 'abcdefghijklmnopqrstuvwxyz';
const LETTERS = LOWERCASE + LOWERCASE.toUpperCase();
const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';
const WHITESPACE = ' \t\n\r\v\f';
const ALPHABETS = {
  digits: DIGITS,
  hexdigits: `${DIGITS}abcdefABCDEF`,
  asciiLowercase: LOWERCASE,
  asciiUppercase: LOWERCASE.toUpperCase(),
  asciiLetters: LETTERS,
  letters: LETTERS,
  octdigits: '01234567',
  punctuation: PUNCTUATION,
  printable: DIGITS + LETTERS + PUNCTUATION + WHITESPACE,
  lowercase: LOWERCASE,
  uppercase: LOWERCASE.toUpperCase(),
  whitespace: WHITESPACE,
};

const chars = maybe(string);
const unlimited = optional(count, -1);

/** Positions and lengths count code points, as Python's do. */
export const strings: readonly Overload[] = [
  funcOrMethod('len', { string }, ({ string }) => BigInt(codePoints(string).length)),
  method('toUpper', { string }, ({ string }) => string.toUpperCase()),
  method('toLower', { string }, ({ string }) => string.toLowerCase()),
  method('toCharArray', { string }, ({ string }) => codePoints(string)),
  method('startsWith', { string, prefixes: rest(string) }, ({ string, prefixes }) =>
    prefixes.some((prefix) => string.startsWith(prefix)),
  ),
  method('endsWith', { string, suffixes: rest(string) }, ({ string, suffixes }) =>
    suffixes.some((suffix) => string.endsWith(suffix)),
  ),
  func(
    'characters',
    Object.fromEntries(Object.keys(ALPHABETS).map((name) => [name, maybe(flag)])),
    (wanted) => [
      ...new Set(
        Object.entries(ALPHABETS).flatMap(([name, alphabet]) => (wanted[name] ? [...alphabet] : [])),
      ),
    ],
  ),

  func('concat', { first: string, others: rest(string) }, ({ first, others }) =>
    join([first, ...others], ''),
  ),
  method('join', { sequence: collection, separator: string }, ({ sequence, separator }) =>
    join(sequence, separator),
  ),
  method('join', { separator: string, sequence: collection }, ({ sequence, separator }) =>
    join(sequence, separator),
  ),
  method('split', { string, separator: chars, maxSplits: unlimited }, ({ string, separator, maxSplits }) =>
    mutable(split(string, separator, maxSplits)),
  ),
  method(
    'rightSplit',
    { string, separator: chars, maxSplits: unlimited },
    ({ string, separator, maxSplits }) =>
      mutable(
        split(reversed(string), separator && reversed(separator), maxSplits)
          .map(reversed)
          .reverse(),
      ),
  ),

  method('trim', { string, chars }, ({ string, chars }) => trim(string, chars)),
  method('trimLeft', { string, chars }, ({ string, chars }) => trimStart(string, chars)),
  method('trimRight', { string, chars }, ({ string, chars }) => trimEnd(string, chars)),
  funcOrMethod(
    'norm',
    { string: nullable(string), chars },
    ({ string, chars }) => trim(string ?? '', chars) || null,
  ),
  funcOrMethod(
    'isEmpty',
    { string: nullable(string), trim: optional(flag, true), chars },
    ({ string, trim: trims, chars }) => !(trims ? trim(string ?? '', chars) : string),
  ),

  method(
    'replace',
    { string, old: string, new: string, count: unlimited },
    ({ string, old, new: fresh, count }) => replace(string, old, fresh, count),
  ),
  method('replace', { string, replacements: mapping, count: unlimited }, ({ string, replacements, count }) =>
    replacements.entries.reduce(
      (text, [old, fresh]) => replace(text, yaqlText(old), yaqlText(fresh), count),
      string,
    ),
  ),
  method('substring', { string, start: count, length: unlimited }, ({ string, start, length }) => {
    const all = codePoints(string);
    const from = start < 0 ? start + all.length : start;
    return all.slice(from, from + (length < 0 ? all.length : length)).join('');
  }),
  ...(['indexOf', 'lastIndexOf'] as const).map((name) =>
    method(
      name,
      { string, sub: string, start: optional(count, 0), length: optional(count) },
      ({ string, sub, start, length }) => BigInt(find(codePoints(string), name, sub, start, length)),
    ),
  ),
];

function codePoints(text: string): string[] {
  spend(text.length / 8);
  return [...text];
}

function reversed(text: string): string {
  return codePoints(text).reverse().join('');
}

function join(items: Collection, separator: string): string {
  const parts = Array.from(items, yaqlText);
  checkBytes(parts.reduce((total, part) => total + separator.length + part.length, -separator.length));
  return parts.join(separator);
}

/** Without a separator, any run of white space is one. A negative `most` sets no limit. */
function split(text: string, separator: string | null, most: number): string[] {
  if (separator === '') refuse('YAQL cannot split on an empty separator.', 'Use toCharArray().');
  spend(text.length / 8);
  if (separator === null) {
    const words = [...text.matchAll(WORD)];
    const kept = words.slice(0, most < 0 ? undefined : most + 1);
    return kept.map((word, index) => (index === most ? text.slice(word.index) : word[0]));
  }
  const parts = text.split(separator);
  return most < 0 || most >= parts.length
    ? parts
    : [...parts.slice(0, most), parts.slice(most).join(separator)];
}

function trimStart(text: string, unwanted: string | null): string {
  const set = new Set(codePoints(unwanted ?? ''));
  const all = codePoints(text);
  const start = all.findIndex((char) => !(unwanted === null ? SPACE.test(char) : set.has(char)));
  return start < 0 ? '' : all.slice(start).join('');
}

function trimEnd(text: string, unwanted: string | null): string {
  return reversed(trimStart(reversed(text), unwanted));
}

function trim(text: string, unwanted: string | null): string {
  return trimEnd(trimStart(text, unwanted), unwanted);
}

/** An empty `old` is found before each character and at the end. */
function replace(text: string, old: string, fresh: string, most: number): string {
  const parts = old === '' ? ['', ...text, ''] : text.split(old);
  spend(parts.length / 8);
  const kept = most < 0 ? [] : parts.splice(most + 1);
  checkBytes((parts.length - 1) * fresh.length);
  return checked([parts.join(fresh), ...kept].join(old));
}

function find(
  all: readonly string[],
  which: 'indexOf' | 'lastIndexOf',
  sub: string,
  start: number,
  length?: number,
): number {
  if (start > all.length) return -1;
  const from = start < 0 && length !== undefined ? start + all.length : start;
  const part = all.slice(from, length === undefined || length < 0 ? undefined : from + length).join('');
  spend((part.length * sub.length) / 1000);
  const offset = part[which](sub);
  if (offset < 0) return -1;
  return (from < 0 ? Math.max(0, from + all.length) : from) + codePoints(part.slice(0, offset)).length;
}
