import { MAX_INTEGER_DIGITS } from '../limits.ts';

/** The types that YAML 1.1 gives to unquoted text, as PyYAML applies them: `y` and `1e3` are strings. */
export type ImplicitTag = 'null' | 'bool' | 'int' | 'float' | 'timestamp' | 'merge' | 'value' | 'str';

const WORDS = new Map<string, ImplicitTag>([
  ['', 'null'],
  ['~', 'null'],
  ['<<', 'merge'],
  ['=', 'value'],
]);
const BOOLEANS = new Map(
  Object.entries({ yes: true, true: true, on: true, no: false, false: false, off: false }),
);
for (const word of ['null', ...BOOLEANS.keys()]) {
  const capitalised = word.charAt(0).toUpperCase() + word.slice(1);
  for (const spelling of [word, capitalised, word.toUpperCase()]) {
    WORDS.set(spelling, word === 'null' ? 'null' : 'bool');
  }
}

const INTEGER = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const DECIMAL = /^(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?$/;
const BASE_60_FLOAT = /^[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_AND_TIME =
  /^\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?$/;

export function implicitTag(text: string): ImplicitTag {
  if (!/^[-+.\d]/.test(text)) return (text.length <= 5 && WORDS.get(text)) || 'str';
  if (INTEGER.test(text)) return 'int';
  if (DECIMAL.test(text) || BASE_60_FLOAT.test(text) || NOT_FINITE.test(text)) return 'float';
  return DATE.test(text) || DATE_AND_TIME.test(text) ? 'timestamp' : 'str';
}

export function readBoolean(text: string): boolean | undefined {
  return BOOLEANS.get(text.toLowerCase());
}

export function readInteger(text: string): bigint | undefined {
  if (text.length > MAX_INTEGER_DIGITS || !INTEGER.test(text)) return undefined;
  const digits = text.replace(/^[-+]|_/g, '');
  if (digits === '0b' || digits === '0x') return undefined;
  const places = digits.replace(/^0(?=\d)/, '0o').split(':');
  const size = places.reduce((total, place) => total * 60n + BigInt(place), 0n);
  return text.startsWith('-') ? -size : size;
}

export function readFloat(text: string): number | undefined {
  const digits = text.replace(/^[-+]|_/g, '').toLowerCase();
  if (/^\.?nan$/.test(digits)) return Number.NaN;
  const places = digits.replace(/^\.?inf$/, 'Infinity').split(':');
  const size = places.reduce((total, place) => total * 60 + Number(place), 0);
  if (digits === '' || Number.isNaN(size)) return undefined;
  return text.startsWith('-') ? -size : size;
}
