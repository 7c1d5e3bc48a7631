import {
  Diagnostics,
  type Dict,
  EMPTY_DICT,
  fail,
  isDict,
  isList,
  parseJsonValue,
  toText,
  type Value,
} from '../document/index.ts';
import type { Call } from './route.ts';

export function badRequest(message: string): never {
  return fail('bad-request', message);
}

/** The JSON object in the body, with integers and floats kept apart. An empty body is an empty object. */
export function bodyOf({ text }: Call): Dict {
  const body =
    text.trim() === '' ? EMPTY_DICT : (new Diagnostics().attempt(() => parseJsonValue(text)) ?? null);
  return isDict(body) ? body : badRequest('The body must be a JSON object.');
}

export function mapIn(body: Dict, key: string): Dict {
  const value = body.get(key) ?? EMPTY_DICT;
  return isDict(value) ? value : badRequest(`"${key}" must be a map.`);
}

/** Clients send an empty map or list for what they were not given. */
export function isEmpty(value: Value = null): boolean {
  return value === null || (isDict(value) ? value.size : isList(value) && value.length) === 0;
}

export function textIn(body: Dict, key: string): string | undefined {
  const value = body.get(key) ?? undefined;
  return value === undefined || typeof value === 'string' ? value : badRequest(`"${key}" must be a string.`);
}

/** Reads a value of the body or the query. */
export function asBoolean(name: string, value: Value | undefined): boolean | undefined {
  if (value === undefined || value === null) return undefined;
  const text = toText(value).toLowerCase();
  return text === 'true' || (text !== 'false' && badRequest(`"${name}" must be true or false.`));
}

export function asCount(name: string, value: Value | undefined): number | undefined {
  if (value === undefined || value === null) return undefined;
  const text = toText(value);
  return /^\d{1,9}$/.test(text) ? Number(text) : badRequest(`"${name}" must be a whole number, 0 or more.`);
}

export function flag({ query }: Call, name: string, byDefault = false): boolean {
  return asBoolean(name, query.get(name)) ?? byDefault;
}

export function count({ query }: Call, name: string): number | undefined {
  return asCount(name, query.get(name));
}
