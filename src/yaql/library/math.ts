import { randomBytes } from 'node:crypto';
import { bitLength, floorDivide, floorMod, magnitude, roundScaled, toFraction } from '../numbers.ts';
import { checkBytes, spend } from '../runtime/budget.ts';
import { toFloat } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import type { Overload } from '../runtime/scope.ts';
import {
  count,
  func,
  integer,
  integerOrFlag,
  maybe,
  numeric,
  optional,
  typed,
} from '../runtime/signature.ts';

const BITWISE: Readonly<Record<string, (left: bigint, right: bigint) => bigint>> = {
  bitwiseAnd: (left, right) => left & right,
  bitwiseOr: (left, right) => left | right,
  bitwiseXor: (left, right) => left ^ right,
};

/** No float has a digit further than this from the point. */
const FLOAT_PLACES = 1100;

export const math: readonly Overload[] = [
  func('abs', { op: numeric }, ({ op }) => (typeof op === 'bigint' ? magnitude(op) : Math.abs(op))),
  func('sign', { num: numeric }, ({ num }) => BigInt(num > 0) - BigInt(num < 0)),
  func('round', { number: numeric, ndigits: optional(count, 0) }, ({ number, ndigits }) =>
    round(number, ndigits),
  ),
  func('pow', { a: numeric, b: numeric, c: maybe(numeric) }, ({ a, b, c }) => {
    if (c === null) return power(a, b);
    if (typeof a === 'bigint' && typeof b === 'bigint' && typeof c === 'bigint' && c !== 0n)
      return modularPower(a, b, c);
    return refuse("With three arguments, YAQL's pow() takes integers, and the last cannot be zero.");
  }),
  func(
    'hex',
    { num: typed('integer', (item) => typeof item === 'bigint') },
    ({ num }) => `${num < 0n ? '-' : ''}0x${magnitude(num).toString(16)}`,
  ),

  func('random', {}, () => Math.random()),
  func('random', { from: integer, to: integer }, ({ from, to }) => {
    if (from > to) refuse("YAQL's random() takes the smaller bound first.");
    const bytes = randomBytes(Math.ceil(bitLength(to - from) / 8) + 8);
    return from + (BigInt(`0x${bytes.toString('hex')}`) % (to - from + 1n));
  }),

  ...Object.entries(BITWISE).map(([name, combine]) =>
    func(name, { left: integerOrFlag, right: integerOrFlag }, ({ left, right }) => {
      const result = combine(BigInt(left), BigInt(right));
      return typeof left === 'boolean' && typeof right === 'boolean' ? Boolean(result) : result;
    }),
  ),
  func('bitwiseNot', { arg: integer }, ({ arg }) => ~arg),
  func('shiftBitsLeft', { value: integer, bitsNumber: count }, ({ value, bitsNumber }) => {
    if (value !== 0n) checkBytes(bitsNumber / 8);
    return value << shift(bitsNumber);
  }),
  func(
    'shiftBitsRight',
    { value: integer, bitsNumber: count },
    ({ value, bitsNumber }) => value >> shift(bitsNumber),
  ),
];

function shift(bits: number): bigint {
  return bits < 0 ? refuse('YAQL cannot shift by a negative number of bits.') : BigInt(bits);
}

/** Python's `round`: a tie goes to the even digit, and a float stays a float. */
function round(value: bigint | number, places: number): bigint | number {
  if (typeof value === 'bigint') {
    if (places >= 0) return value;
    return -places > bitLength(value) ? 0n : roundScaled(value, places) * 10n ** BigInt(-places);
  }
  if (!Number.isFinite(value) || value === 0 || places > FLOAT_PLACES) return value;
  const bounded = Math.max(places, -FLOAT_PLACES);
  spend(Math.abs(bounded));
  return Math.sign(value) * Number(`${roundScaled(Math.abs(value), bounded)}e${-bounded}`);
}

function power(base: bigint | number, exponent: bigint | number): bigint | number {
  if (typeof base === 'bigint' && typeof exponent === 'bigint' && exponent >= 0n) {
    if (magnitude(base) <= 1n) return exponent === 0n ? 1n : base ** (2n + (exponent % 2n));
    const bytes = ((bitLength(base) - 1) * Number(exponent)) / 8;
    checkBytes(bytes);
    spend(bytes / 4);
    return base ** exponent;
  }
  const [x, y] = [toFloat(base), toFloat(exponent)];
  const result = floatPower(x, y);
  const isUndefined = Number.isFinite(x) && Number.isFinite(y) && !Number.isFinite(result);
  return isUndefined ? refuse("The result of YAQL's pow() is not a finite real number.") : result;
}

/** JavaScript's `**` can miss the last digit, as in `10 ** -5`, so whole powers are worked out exactly. */
function floatPower(base: number, exponent: number): number {
  if (base === 1) return 1;
  const rough = base ** exponent;
  const isOrdinary = Number.isFinite(base) && Number.isFinite(rough) && rough !== 0;
  if (!isOrdinary || base === 0 || !Number.isInteger(exponent) || Math.abs(exponent) > FLOAT_PLACES)
    return rough;

  spend(50 + Math.abs(exponent));
  const [top = 1n, bottom = 1n] = toFraction(base).map((part) => part ** BigInt(Math.abs(exponent)));
  const scale = 10n ** BigInt(FLOAT_PLACES);
  return Number(`${exponent < 0 ? (bottom * scale) / top : (top * scale) / bottom}e-${FLOAT_PLACES}`);
}

function modularPower(base: bigint, exponent: bigint, modulus: bigint): bigint {
  spend(bitLength(exponent) * (1 + bitLength(modulus) / 256) ** 2);
  const factor = floorMod(exponent < 0n ? inverse(base, magnitude(modulus)) : base, modulus);
  let result = 1n;
  for (const bit of magnitude(exponent).toString(2)) {
    result = floorMod(result * result * (bit === '1' ? factor : 1n), modulus);
  }
  return result;
}

/** The modular inverse, by the extended Euclidean algorithm. */
function inverse(value: bigint, modulus: bigint): bigint {
  spend(bitLength(modulus) * (1 + bitLength(modulus) / 1024));
  let [divisor, rest, result, next] = [floorMod(value, modulus), modulus, 1n, 0n];
  while (rest !== 0n) {
    const quotient = floorDivide(divisor, rest);
    [divisor, rest, result, next] = [rest, divisor - quotient * rest, next, result - quotient * next];
  }
  return divisor === 1n ? result : refuse("The base of YAQL's pow() has no inverse for this modulus.");
}
