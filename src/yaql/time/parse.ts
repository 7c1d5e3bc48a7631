import { spend } from '../runtime/budget.ts';
import { refuse } from '../runtime/errors.ts';
import { Regex } from '../runtime/regex.ts';
import { MONTHS, SHORTHANDS, WEEKDAYS } from './format.ts';
import { DAY, DateTime, HOUR, MINUTE } from './values.ts';

/** The text found for each directive's letter. */
type Parts = Readonly<Record<string, string | undefined>>;

const names = (words: readonly string[]): string =>
  [...words, ...words.map((word) => word.slice(0, 3))].join('|');

const DIRECTIVES: Readonly<Record<string, string>> = {
  a: names(WEEKDAYS),
  b: names(MONTHS),
  d: '3[01]|[12]\\d|0[1-9]|[1-9]',
  f: '\\d{1,6}',
  H: '2[0-3]|[01]?\\d',
  I: '1[0-2]|0?[1-9]',
  j: '\\d{1,3}',
  m: '1[0-2]|0?[1-9]',
  M: '[0-5]?\\d',
  p: 'am|pm',
  S: '[0-5]?\\d',
  y: '\\d\\d',
  Y: '\\d{4}',
  z: '[-+]\\d\\d:?[0-5]\\d|Z',
  Z: 'UTC|GMT',
};
const SYNONYMS: Readonly<Record<string, string>> = { A: 'a', B: 'b', e: 'd' };

function directive(letter: string): string {
  const name = SYNONYMS[letter] ?? letter;
  const pattern = DIRECTIVES[name] ?? refuse(`YAQL cannot read a date with the directive %${letter}.`);
  return `(?P<${name}>${pattern})`;
}

/** Python's `strptime`. */
export function parseDateAs(text: string, format: string): DateTime {
  const source = format
    .replace(/%(.)/g, (whole, letter: string) => SHORTHANDS[letter] ?? whole)
    .replace(/%(.?)|\s+|\W/gsu, (piece, letter: string | undefined) => {
      if (letter !== undefined) return letter === '%' ? '%' : directive(letter);
      return piece.trim() ? `\\${piece}` : '\\s+';
    });
  const { pattern } = new Regex(source, 'ia');
  const match = pattern.fullMatch(text) ?? refuse(`A string does not fit the date format "${format}".`);
  const parts = Array.from(pattern.groupNames, ([name, index]) => [name, match.groups[index - 1]?.text]);
  return assemble(Object.fromEntries(parts));
}

const TIME = [
  String.raw`(?<H>\d\d?)(?::?(?<M>\d\d)(?::?(?<S>\d\d)(?:[.,](?<f>\d{1,6})\d*)?)?)?`,
  String.raw`(?: ?(?<p>am|pm))?(?: ?(?:UTC|GMT|(?<z>Z|[-+]\d\d(?::?\d\d)?)))?`,
].join('');
const [WEEKDAY, MONTH] = [`(?:(?:${names(WEEKDAYS)}),? )?`, `(?<b>${names(MONTHS)})`];
const COMMON_FORMS = [
  String.raw`(?<Y>\d{4})[-/.](?<m>\d\d?)[-/.](?<d>\d\d?)(?:[T ]${TIME})?`,
  String.raw`(?<Y>\d{4})(?<m>\d\d)(?<d>\d\d)(?:[T ]?${TIME})?`,
  String.raw`(?<m>0?\d|1[0-2])[-/.](?<d>\d\d?)[-/.](?<Y>\d{4})(?: ${TIME})?`,
  String.raw`(?<d>\d\d)[-/.](?<m>\d\d?)[-/.](?<Y>\d{4})(?: ${TIME})?`,
  String.raw`${WEEKDAY}(?<d>\d\d?)[- ]${MONTH},?[- ](?<Y>\d{4})(?:,? ${TIME})?`,
  String.raw`${WEEKDAY}${MONTH} (?<d>\d\d?)(?:st|nd|rd|th)?,? (?<Y>\d{4})(?:,? ${TIME})?`,
  String.raw`${WEEKDAY}${MONTH} (?<d>\d\d?) ${TIME} (?<Y>\d{4})`,
].map((form) => new RegExp(`^${form}$`, 'i'));

/** A whole date in one of the common forms. Heat also guesses at partial ones, filling in from today. */
export function parseDate(text: string): DateTime {
  spend(20);
  const tidy = text.trim().replace(/\s+/g, ' ');
  const parts = COMMON_FORMS.map((form) => form.exec(tidy)?.groups).find(Boolean);
  if (parts) return assemble(parts);
  return refuse(
    'YAQL cannot read a string as a date.',
    'Use ISO 8601, or give a format as the second argument.',
  );
}

function assemble(parts: Parts): DateTime {
  const hour = Number(parts.I ?? parts.H ?? 0);
  const isAfternoon = parts.p?.toLowerCase() === 'pm';
  const monthName = parts.b?.toLowerCase();
  const shortYear = parts.y && Number(parts.y) + (Number(parts.y) < 69 ? 2000 : 1900);
  const date = DateTime.of(
    {
      year: Number(parts.Y ?? shortYear ?? 1900),
      month: monthName
        ? MONTHS.findIndex((name) => name.toLowerCase().startsWith(monthName)) + 1
        : Number(parts.m ?? 1),
      day: Number(parts.d ?? 1),
      hour: parts.I || parts.p ? (hour % 12) + (isAfternoon ? 12 : 0) : hour,
      minute: Number(parts.M ?? 0),
      second: Number(parts.S ?? 0),
      microsecond: Number((parts.f ?? '').padEnd(6, '0')),
    },
    offsetOf(parts.z ?? 'Z'),
  );
  if (!parts.j) return date;
  return DateTime.of({ ...date.fields, month: 1, day: 1 }, date.offset).plus((BigInt(parts.j) - 1n) * DAY);
}

function offsetOf(zone: string): bigint {
  const [hours = '0', minutes = '0'] = zone.match(/\d\d/g) ?? [];
  const size = BigInt(hours) * HOUR + BigInt(minutes) * MINUTE;
  return zone.startsWith('-') ? -size : size;
}
