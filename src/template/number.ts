/** Python refuses longer integers too: reading them takes quadratic time. */
const MAX_DIGITS = 4300;

const DIGITS = String.raw`\d+(?:_\d+)*`;
const INTEGER = new RegExp(`^[-+]?${DIGITS}$`);
const FLOAT = new RegExp(`^[-+]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[-+]?${DIGITS})?$`, 'i');

/** Python's `int(text)`. */
export function parseInteger(text: string): bigint | undefined {
  const digits = text.trim();
  return digits.length <= MAX_DIGITS && INTEGER.test(digits) ? BigInt(digits.replaceAll('_', '')) : undefined;
}

/** Python's `int(text)` or, failing that, its `float(text)`. */
export function parseNumber(text: string): bigint | number | undefined {
  const integer = parseInteger(text);
  if (integer !== undefined) return integer;
  const digits = text.trim();
  if (digits.length <= MAX_DIGITS && FLOAT.test(digits)) return Number(digits.replaceAll('_', ''));
  if (/^[-+]?inf(?:inity)?$/i.test(digits)) return digits.startsWith('-') ? -Infinity : Infinity;
  return /^[-+]?nan$/i.test(digits) ? Number.NaN : undefined;
}
