import { isDict, isList, Opaque, type Scalar, type Value } from '../document/index.ts';

/** A value as JSON, with nothing lost: integers and floats stay apart, and keys keep their types and order. */
export type StoredValue =
  | null
  | boolean
  | string
  | StoredValue[]
  | { int: string }
  | { float: string }
  | { map: [StoredValue, StoredValue][] };

/**
 * Prepares `item` for storage as JSON, by encoding the fields that hold a `Value`. `keys` names those fields.
 */
export function encodeFields<T extends object>(
  item: T,
  keys: readonly (keyof T)[],
): Record<keyof T, unknown> {
  return {
    ...item,
    ...Object.fromEntries(keys.map((key) => [key, encodeValue((item[key] ?? null) as Value)])),
  };
}

export function decodeFields<T extends object>(
  data: Record<keyof T, unknown>,
  keys: readonly (keyof T)[],
): T {
  return {
    ...data,
    ...Object.fromEntries(keys.map((key) => [key, decodeValue(data[key] as StoredValue)])),
  } as T;
}

export function encodeValue(value: Value): StoredValue {
  if (isList(value)) return value.map(encodeValue);
  if (isDict(value)) return { map: [...value].map(([key, item]) => [encodeValue(key), encodeValue(item)]) };
  if (value instanceof Opaque) throw new Error(`Only settled values can be stored, not ${value.text}`);
  if (typeof value === 'bigint') return { int: String(value) };
  if (typeof value === 'number') return { float: Object.is(value, -0) ? '-0' : String(value) };
  return value;
}

export function decodeValue(data: StoredValue): Value {
  if (data === null || typeof data !== 'object') return data;
  if (Array.isArray(data)) return data.map(decodeValue);
  if ('int' in data) return BigInt(data.int);
  if ('float' in data) return Number(data.float);
  return new Map(data.map.map(([key, item]) => [decodeValue(key) as Scalar, decodeValue(item)]));
}
