/**
 * The one value model. Heat and reclass are Python programs, so their data has Python's shape:
 * a `bigint` is an integer and a `number` is a float (`1` is not `1.0`), and a `Dict` keeps its
 * keys in order and does not turn them into strings.
 */
export type Value = Scalar | Opaque | List | Dict;
export type Scalar = null | boolean | bigint | number | string;
export type List = readonly Value[];
export type Dict = ReadonlyMap<Scalar, Value>;

/** A leaf value that a higher layer defines. It prints as `text` and equals only itself. */
export abstract class Opaque {
  abstract readonly text: string;

  /** The value's text inside a list or a map. */
  get repr(): string {
    return this.text;
  }

  /** The value's YAML form, if that is not a string. Lines after the first start with `indent`. */
  yaml?(indent: string): string;

  equals(other: Opaque): boolean {
    return this === other;
  }
}

/** A placeholder for a value that depends on something not yet created. It may be anywhere inside a value. */
export class Unknown extends Opaque {
  readonly text = '(known later)';
}

export const UNKNOWN = new Unknown();

export const EMPTY_DICT: Dict = new Map();

export function isList(value: Value | undefined): value is List {
  return Array.isArray(value);
}

export function isDict(value: Value | undefined): value is Dict {
  return value instanceof Map;
}

export function isScalar(value: Value): value is Scalar {
  return value === null || typeof value !== 'object';
}

export function isNumber(value: Value | undefined): value is bigint | number {
  return typeof value === 'bigint' || typeof value === 'number';
}

export function isUnknown(value: Value | undefined): value is Unknown {
  return value instanceof Unknown;
}

export function containsUnknown(value: Value | undefined): boolean {
  if (isList(value)) return value.some(containsUnknown);
  if (isDict(value)) return [...value.values()].some(containsUnknown);
  return isUnknown(value);
}

export function dict(entries: Readonly<Record<string, Value>>): Dict {
  return new Map(Object.entries(entries));
}

/** Python's `bool(value)`. */
export function isTruthy(value: Value): boolean {
  if (isList(value)) return value.length > 0;
  if (isDict(value)) return value.size > 0;
  return Number.isNaN(value) || Boolean(value);
}

/** Python's `==`: `1`, `1.0` and `true` are equal, and the order of keys does not count. */
export function equals(left: Value, right: Value): boolean {
  return deepEquals(left, right, scalarsEqual);
}

/** As `equals`, but `1`, `1.0` and `true` all differ. This is the test for "has it changed?". */
export function identical(left: Value, right: Value): boolean {
  return deepEquals(left, right, Object.is);
}

function scalarsEqual(left: Scalar, right: Scalar): boolean {
  if (left === null || right === null || typeof left === 'string' || typeof right === 'string') {
    return left === right;
  }
  // biome-ignore lint/suspicious/noDoubleEquals: only `==` compares a bigint with a float exactly.
  return left == right;
}

function deepEquals(left: Value, right: Value, same: (left: Scalar, right: Scalar) => boolean): boolean {
  if (isScalar(left)) return isScalar(right) && same(left, right);
  if (isList(left)) {
    if (!isList(right) || left.length !== right.length) return false;
    return left.every((item, index) => deepEquals(item, right[index] ?? null, same));
  }
  if (isDict(left)) {
    if (!isDict(right) || left.size !== right.size) return false;
    for (const [key, item] of left) {
      const other = right.get(key);
      if (other === undefined || !deepEquals(item, other, same)) return false;
    }
    return true;
  }
  return right instanceof Opaque && left.equals(right);
}

/** The key under which `map` holds `key`. Python takes `1`, `1.0` and `true` for the same key. */
export function heldKey(map: ReadonlyMap<Scalar, unknown>, key: Scalar): Scalar {
  if (key === null || typeof key === 'string' || map.has(key)) return key;
  const number = Number(key);
  if (!Number.isInteger(number)) return key;
  const spellings = [number, BigInt(number), number === 1];
  return spellings.find((other) => scalarsEqual(other, key) && map.has(other)) ?? key;
}

/** What to call a value's type in a message, with its article. */
export function describeType(value: Value): string {
  if (value === null) return 'null';
  if (isList(value)) return 'a list';
  if (isDict(value)) return 'a map';
  if (value instanceof Opaque) return value.text;
  return typeof value === 'bigint' ? 'an integer' : `a ${typeof value}`;
}

/** Python's order for strings: by code point, whatever the locale. */
export function compareText(left: string, right: string): number {
  const shorter = Math.min(left.length, right.length);
  let index = 0;
  while (index < shorter && left.charCodeAt(index) === right.charCodeAt(index)) index++;
  if (index === shorter) return left.length - right.length;
  return (left.codePointAt(index) as number) - (right.codePointAt(index) as number);
}
