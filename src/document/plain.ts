import { keyText } from './print.ts';
import { isDict, isList, Opaque, type Value } from './value.ts';

/** Ordinary JavaScript data, as `JSON.parse` gives it. */
export type Plain = null | boolean | number | string | readonly Plain[] | PlainObject;
export type PlainObject = { readonly [key: string]: Plain | undefined };

/**
 * Converts a value to plain data, for output and API calls. Integers and floats merge, and keys become
 * strings.
 */
export function toPlain(value: Value): Plain {
  if (isList(value)) return value.map(toPlain);
  if (isDict(value))
    return Object.fromEntries([...value].map(([key, item]) => [keyText(key), toPlain(item)]));
  if (value instanceof Opaque) return value.text;
  return typeof value === 'bigint' ? Number(value) : value;
}

/** A value inside plain data. Without this mark, `fromPlain` would take the float 1.0 for the integer 1. */
export class Verbatim {
  constructor(readonly value: Value) {}
}

/**
 * Converts plain data to a value. A whole number becomes an integer. A `Dict` or a `Verbatim` is kept as it
 * is.
 */
export function fromPlain(data: unknown): Value {
  if (data === null || data === undefined) return null;
  if (data instanceof Verbatim) return data.value;
  if (typeof data === 'number') return Number.isInteger(data) ? BigInt(data) : data;
  if (typeof data !== 'object' || data instanceof Map || data instanceof Opaque) return data as Value;
  if (Array.isArray(data)) return data.map(fromPlain);
  const entries = Object.entries(data).filter(([, item]) => item !== undefined);
  return new Map(entries.map(([key, item]) => [key, fromPlain(item)]));
}
