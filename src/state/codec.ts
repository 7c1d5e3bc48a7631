import { type Dict, isDict, isList, Opaque, type Scalar, type Value } from '../document/index.ts';
import type { StackInputs } from '../template/index.ts';
import type { ResourceRecord } from './record.ts';

/** A value as JSON, with nothing lost: integers and floats stay apart, and keys keep their types and order. */
type Encoded =
  null | boolean | string | Encoded[] | { int: string } | { float: string } | { map: [Encoded, Encoded][] };

export type EncodedResource = Omit<ResourceRecord, 'properties' | 'attempts'> & {
  readonly properties: Encoded;
  readonly attempts: readonly Encoded[];
};

export type EncodedInputs = Omit<StackInputs, 'files' | 'parameters'> & {
  readonly files: readonly [string, string][];
  readonly parameters: Encoded;
};

export function encodeResource(record: ResourceRecord): EncodedResource {
  return { ...record, properties: encode(record.properties), attempts: record.attempts.map(encode) };
}

export function decodeResource(data: EncodedResource): ResourceRecord {
  return {
    ...data,
    properties: decode(data.properties) as Dict,
    attempts: data.attempts.map(decode) as Dict[],
  };
}

export function encodeInputs(inputs: StackInputs): EncodedInputs {
  return { ...inputs, files: [...inputs.files], parameters: encode(inputs.parameters) };
}

export function decodeInputs(data: EncodedInputs): StackInputs {
  return { ...data, files: new Map(data.files), parameters: decode(data.parameters) as Dict };
}

/** `item` as JSON, given the keys that hold values. */
export function encodeFields<T extends object>(item: T, keys: readonly (keyof T)[]): object {
  return { ...item, ...Object.fromEntries(keys.map((key) => [key, encode((item[key] ?? null) as Value)])) };
}

export function decodeFields<T extends object>(
  data: Record<keyof T, unknown>,
  keys: readonly (keyof T)[],
): T {
  return { ...data, ...Object.fromEntries(keys.map((key) => [key, decode(data[key] as Encoded)])) } as T;
}

function encode(value: Value): Encoded {
  if (isList(value)) return value.map(encode);
  if (isDict(value)) return { map: [...value].map(([key, item]) => [encode(key), encode(item)]) };
  if (value instanceof Opaque) throw new Error(`Only settled values can be stored, not ${value.text}`);
  if (typeof value === 'bigint') return { int: String(value) };
  if (typeof value === 'number') return { float: Object.is(value, -0) ? '-0' : String(value) };
  return value;
}

function decode(data: Encoded): Value {
  if (data === null || typeof data !== 'object') return data;
  if (Array.isArray(data)) return data.map(decode);
  if ('int' in data) return BigInt(data.int);
  if ('float' in data) return Number(data.float);
  return new Map(data.map.map(([key, item]) => [decode(key) as Scalar, decode(item)]));
}
