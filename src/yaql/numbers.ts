/** Exact arithmetic that Python has and JavaScript lacks. */

export type Fraction = readonly [numerator: bigint, denominator: bigint];

export function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function bitLength(value: bigint): number {
  const hex = magnitude(value).toString(16);
  return 4 * (hex.length - 1) + 32 - Math.clz32(Number.parseInt(hex.charAt(0), 16));
}

/** The remainder with the sign of the divisor. */
export function floorMod(dividend: bigint, divisor: bigint): bigint {
  return ((dividend % divisor) + divisor) % divisor;
}

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return (dividend - floorMod(dividend, divisor)) / divisor;
}

/** The nearest integer to a fraction with a positive denominator. A tie goes to the even one. */
export function roundFraction([numerator, denominator]: Fraction): bigint {
  const floor = floorDivide(numerator, denominator);
  const excess = 2n * (numerator - floor * denominator) - denominator;
  return excess > 0n || (excess === 0n && floor % 2n !== 0n) ? floor + 1n : floor;
}

/** A finite number's exact value. */
export function toFraction(value: bigint | number): Fraction {
  if (typeof value === 'bigint') return [value, 1n];
  let scaled = value;
  let doublings = 0;
  for (; Number.isFinite(scaled) && !Number.isInteger(scaled); doublings++) scaled *= 2;
  return [BigInt(scaled), 1n << BigInt(doublings)];
}

/** The nearest integer to `value` times ten to the power `places`. */
export function roundScaled(value: bigint | number, places: number): bigint {
  const [numerator, denominator] = toFraction(value);
  const scale = 10n ** BigInt(Math.abs(places));
  return roundFraction(places < 0 ? [numerator, denominator * scale] : [numerator * scale, denominator]);
}

/** Python reads the digits of every script. Unicode keeps each script's ten together and in order. */
export function asciiDigits(text: string): string {
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    const code = digit.codePointAt(0) ?? 0;
    let zero = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((code - zero) % 10);
  });
}
