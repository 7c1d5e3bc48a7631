import { floatText } from '../../document/index.ts';
import { magnitude, roundScaled } from '../numbers.ts';
import { checkBytes, spend } from '../runtime/budget.ts';
import { pythonText, toFloat } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import { describe, type Item, isNumeric } from '../runtime/item.ts';
import { formatDate } from '../time/format.ts';
import { DateTime } from '../time/values.ts';

const SPEC =
  /^(?:(?<fill>.)?(?<align>[<>=^]))?(?<sign>[-+ ])?(?<alternate>#)?(?<zero>0)?(?<width>\d+)?(?<group>[,_])?(?:\.(?<precision>\d+))?(?<type>[bcdeEfFgGnosxX%])?$/su;

type Spec = Readonly<
  Partial<
    Record<
      'fill' | 'align' | 'sign' | 'alternate' | 'zero' | 'width' | 'group' | 'precision' | 'type',
      string
    >
  >
>;

const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, n: 10, x: 16, X: 16 };

/** Python's `format(item, spec)`: what follows the colon in `{0:>8.2f}`. */
export function formatWith(item: Item, specText: string): string {
  if (specText === '') return pythonText(item);
  if (item instanceof DateTime) return formatDate(item, specText);
  const spec: Spec | undefined = SPEC.exec(specText)?.groups;
  checkBytes(Number(spec?.width ?? 0));
  return (spec && formatItem(item, spec)) ?? refuse(`YAQL cannot format ${describe(item)} as "${specText}".`);
}

function formatItem(item: Item, spec: Spec): string | undefined {
  if (typeof item === 'string') return formatString(item, spec);
  const number = typeof item === 'boolean' ? BigInt(item) : item;
  if (!isNumeric(number) || (spec.type === 'n' && spec.group)) return undefined;
  const isWhole = typeof number === 'bigint' && !/[efg%]/i.test(spec.type ?? '');
  return isWhole ? formatInteger(number, spec) : formatFloat(toFloat(number), spec);
}

function formatString(text: string, spec: Spec): string | undefined {
  const { sign, alternate, group, align, precision, type = 's' } = spec;
  if (sign || alternate || group || align === '=' || type !== 's') return undefined;
  const kept = precision ? [...text].slice(0, Number(precision)).join('') : text;
  return pad('', kept, { ...spec, align: align ?? '<' });
}

function formatInteger(value: bigint, spec: Spec): string | undefined {
  const { type = 'd', alternate, group } = spec;
  if (spec.precision) return undefined;
  if (type === 'c') {
    const isCharacter = value >= 0n && value <= 0x10ffffn && !spec.sign && !alternate && !group;
    return isCharacter ? pad('', String.fromCodePoint(Number(value)), spec) : undefined;
  }
  const radix = RADIXES[type];
  if (!radix || (group === ',' && radix !== 10)) return undefined;
  const digits = magnitude(value).toString(radix);
  const prefix = signOf(value < 0n, spec) + (alternate && radix !== 10 ? `0${type}` : '');
  return padNumber(prefix, type === 'X' ? digits.toUpperCase() : digits, '', spec, radix === 10 ? 3 : 4);
}

function formatFloat(value: number, spec: Spec): string | undefined {
  const { type = '' } = spec;
  if (/[bcdosxX]/.test(type)) return undefined;
  checkBytes(Number(spec.precision ?? 0));
  spend(20 + Number(spec.precision ?? 0));
  const size = Math.abs(type === '%' ? value * 100 : value);
  let text = Number.isFinite(size) ? floatDigits(size, spec) : floatText(size);
  if (spec.alternate && !text.includes('.')) text = text.replace(/^\d+/, '$&.');
  if (/[EFG]/.test(type)) text = text.toUpperCase();
  const whole = /^\d*/.exec(text)?.[0] ?? '';
  const tail = text.slice(whole.length) + (type === '%' ? '%' : '');
  return padNumber(signOf(value < 0 || Object.is(value, -0), spec), whole, tail, spec, 3);
}

function floatDigits(size: number, { type, precision, alternate }: Spec): string {
  if (!type && !precision) return floatText(size);
  const places = Number(precision ?? 6);
  if (type === 'e' || type === 'E') return scientific(size, places);
  if (type === 'f' || type === 'F' || type === '%') return fixed(size, places);

  // The `g` format counts significant digits, and uses an exponent only for very large or very small numbers.
  const significant = Math.max(places, 1);
  const exponent = exponentOf(size, significant - 1);
  const isFixed = exponent >= -4 && exponent < (type ? significant : significant - 1);
  const text = isFixed ? fixed(size, significant - 1 - exponent) : scientific(size, significant - 1);
  if (alternate) return text;
  const trimmed = text.replace(/(?:\.0*|(\.\d*[1-9])0*)(?=e|$)/, '$1');
  return type || /[.e]/.test(trimmed) ? trimmed : `${trimmed}.0`;
}

function withPoint(digits: bigint, places: number): string {
  const text = String(digits).padStart(places + 1, '0');
  return places === 0 ? text : `${text.slice(0, -places)}.${text.slice(-places)}`;
}

function fixed(size: number, places: number): string {
  return withPoint(roundScaled(size, places), places);
}

/** The power of ten of the first digit, once the number is rounded to `places` more digits. */
function exponentOf(size: number, places: number): number {
  return Number(size.toExponential(Math.min(places, 100)).split('e')[1]);
}

function scientific(size: number, places: number): string {
  const exponent = exponentOf(size, places);
  const power = `${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
  return `${withPoint(roundScaled(size, places - exponent), places)}e${power}`;
}

function signOf(isNegative: boolean, { sign = '-' }: Spec): string {
  return isNegative ? '-' : sign.replace('-', '');
}

function padNumber(prefix: string, digits: string, tail: string, spec: Spec, groupSize: number): string {
  const { group, zero, fill = zero, align = zero && '=' } = spec;
  if (!group || digits === '') return pad(prefix, digits + tail, spec);
  // Zeros that pad a number get group separators, as its own digits do.
  const room = fill === '0' && align === '=' ? Number(spec.width ?? 0) - prefix.length - tail.length : 0;
  const padded = digits.padStart(room - Math.floor((room - 1) / (groupSize + 1)), '0');
  const grouped = Array.from(padded, (digit, index) =>
    index > 0 && (padded.length - index) % groupSize === 0 ? group + digit : digit,
  );
  return pad(prefix, grouped.join('') + tail, spec);
}

function pad(
  prefix: string,
  body: string,
  { zero, fill = zero ?? ' ', align = zero ? '=' : '>', width }: Spec,
): string {
  const room = Math.max(0, Number(width ?? 0) - prefix.length - [...body].length);
  if (align === '=') return prefix + fill.repeat(room) + body;
  const before = { '<': 0, '^': Math.floor(room / 2) }[align] ?? room;
  return fill.repeat(before) + prefix + body + fill.repeat(room - before);
}
