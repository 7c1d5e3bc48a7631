import { isDeepStrictEqual } from 'node:util';
import { containsUnknown, type Dict } from '../document/index.ts';
import { type StackInputs, secrecyFromPaths, secretPathsOf } from '../template/index.ts';
import { toAddress } from './address.ts';
import { type Format4Record, fromFormat4 } from './format-4.ts';
import type { NestedStackRecord, ObjectRecord, ResourceRecord } from './record.ts';
import type { StoredNestedStack, StoredObject, StoredRecord } from './stored-record.ts';
import { decodeValue, encodeValue, type StoredValue } from './stored-value.ts';

/** `never` if the record has a field that its stored form does not list, so that the codec stops compiling. */
type Covering<Stored, Record> = keyof Record extends keyof Stored ? Stored : never;

export function encodeRecord(
  record: ResourceRecord,
): Covering<StoredObject, ObjectRecord> | Covering<StoredNestedStack, NestedStackRecord> {
  const converted = { properties: encodeValue(record.properties), secrecy: secretPathsOf(record.secrecy) };
  if (record.kind === 'stack') return { ...record, ...converted };
  return { ...record, ...converted, attempts: record.attempts.map(encodeValue) };
}

/** A record of format 4 is converted as it is read, and is stored as format 5 when a run next changes it. */
export function decodeRecord(data: StoredRecord | Format4Record): ResourceRecord {
  const stored = 'phase' in data ? data : fromFormat4(data);
  const converted = {
    address: toAddress(stored.address),
    properties: decodeValue(stored.properties) as Dict,
    secrecy: secrecyFromPaths(stored.secrecy),
  };
  if (stored.kind === 'stack') return { ...stored, ...converted };
  return { ...stored, ...converted, attempts: stored.attempts.map(decodeValue) as Dict[] };
}

export type StoredInputs = Omit<StackInputs, 'files' | 'parameters'> & {
  readonly files: readonly [string, string][];
  readonly parameters: StoredValue;
};

export function encodeInputs(inputs: StackInputs): StoredInputs {
  return { ...inputs, files: [...inputs.files], parameters: encodeValue(inputs.parameters) };
}

export function decodeInputs(data: StoredInputs): StackInputs {
  return { ...data, files: new Map(data.files), parameters: decodeValue(data.parameters) as Dict };
}

/** Compares the stored forms, which keep the order of a map's keys. A parameter's text can show that order. */
export function areSameInputs(inputs: StackInputs, stored: StackInputs | undefined): boolean {
  if (stored === undefined || containsUnknown(inputs.parameters)) return false;
  return isDeepStrictEqual(encodeInputs(inputs), encodeInputs(stored));
}
