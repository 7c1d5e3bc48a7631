import { floorDivide } from '../numbers.ts';
import { spend } from '../runtime/budget.ts';
import { DAY, DateTime, padded, SECOND } from './values.ts';

export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

/** Directives that stand for several others, in the C locale. */
export const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

/** C's `strftime`, with GNU's flags for padding and capitals. An unknown directive is left as it is. */
export function formatDate(date: DateTime, format: string): string {
  spend(20 + format.length);
  const values = directives(date);
  return format.replace(/%([-_0^]?)([a-zA-Z%])/g, (whole, flag: string, letter: string) => {
    const shorthand = SHORTHANDS[letter];
    const text = shorthand ? formatDate(date, shorthand) : (values[letter] ?? whole);
    if (flag === '^') return text.toUpperCase();
    if (!flag || !/^ ?\d+$/.test(text)) return text;
    return flag === '-' ? String(Number(text)) : padded(Number(text), text.length, flag === '_' ? ' ' : '0');
  });
}

function directives(date: DateTime): Record<string, string> {
  const { year, month, day, hour, minute, second, microsecond } = date.fields;
  const [monthName = '', dayName = ''] = [MONTHS[month - 1], WEEKDAYS[date.weekday]];
  const fromSunday = (date.weekday + 1) % 7;
  const daysBefore = daysIntoYear(date);
  // An ISO week belongs to the year that has its Thursday.
  const thursday = date.plus(BigInt(3 - date.weekday) * DAY);
  return {
    '%': '%',
    a: dayName.slice(0, 3),
    A: dayName,
    b: monthName.slice(0, 3),
    B: monthName,
    C: String(Math.floor(year / 100)),
    d: padded(day),
    e: padded(day, 2, ' '),
    f: padded(microsecond, 6),
    g: padded(thursday.fields.year % 100),
    G: String(thursday.fields.year),
    H: padded(hour),
    I: padded(hour % 12 || 12),
    j: padded(daysBefore + 1, 3),
    k: padded(hour, 2, ' '),
    l: padded(hour % 12 || 12, 2, ' '),
    m: padded(month),
    M: padded(minute),
    n: '\n',
    p: hour < 12 ? 'AM' : 'PM',
    P: hour < 12 ? 'am' : 'pm',
    s: String(floorDivide(date.wall, SECOND)),
    S: padded(second),
    t: '\t',
    u: String(date.weekday + 1),
    U: padded(Math.floor((daysBefore + 7 - fromSunday) / 7)),
    V: padded(Math.floor(daysIntoYear(thursday) / 7) + 1),
    w: String(fromSunday),
    W: padded(Math.floor((daysBefore + 7 - date.weekday) / 7)),
    y: padded(year % 100),
    Y: String(year),
    z: date.offsetText.replaceAll(':', ''),
    Z: date.offset === 0n ? 'UTC' : '',
  };
}

function daysIntoYear(date: DateTime): number {
  return Number((date.wall - DateTime.of({ ...date.fields, month: 1, day: 1 }, 0n).wall) / DAY);
}
