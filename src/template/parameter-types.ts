import {
  Failure,
  isList,
  isNumber,
  isUnknown,
  parseJsonValue,
  toJson,
  toText,
  UNKNOWN,
  type Value,
} from '../document/index.ts';
import { holdsUnknown } from './evaluation/measure.ts';
import type { ParameterType } from './model.ts';
import { parseNumber } from './number.ts';

const TRUE_WORDS = ['1', 't', 'true', 'on', 'y', 'yes'];
const FALSE_WORDS = ['0', 'f', 'false', 'off', 'n', 'no'];

/** Completes "it must be ...". */
export const TYPE_REQUIREMENTS: Readonly<Record<ParameterType, string>> = {
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
  comma_delimited_list: 'a list, or a string of items with commas between them',
  json: 'a map, a list or JSON text',
};

/** What `get_param` gives for a value of this type, or `undefined` if it cannot be one. */
export function convert(value: Value, type: ParameterType): Value | undefined {
  if (isUnknown(value)) return value;
  switch (type) {
    case 'string':
      return asText(value);
    case 'number':
      if (typeof value === 'string') return parseNumber(value);
      return isNumber(value) || typeof value === 'boolean' ? value : undefined;
    case 'boolean': {
      const word = toText(value).trim().toLowerCase();
      return TRUE_WORDS.includes(word) || (FALSE_WORDS.includes(word) ? false : undefined);
    }
    case 'comma_delimited_list':
      if (typeof value === 'string') return value === '' ? [] : value.split(',');
      return isList(value) ? value.map(asText) : undefined;
    case 'json':
      return typeof value === 'string' && value !== '' ? decode(value) : value;
  }
}

function asText(value: Value): Value {
  if (isUnknown(value)) return value;
  return holdsUnknown(value) ? UNKNOWN : toText(value);
}

function decode(json: string): Value | undefined {
  try {
    return parseJsonValue(json);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** A converted value as `stack show` prints it. */
export function show(value: Value, type: ParameterType): string {
  if (type === 'json') return toJson(value);
  return isList(value) ? value.map(toText).join(',') : toText(value);
}
