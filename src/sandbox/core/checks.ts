import type { Metadata } from '../rows/metadata.ts';
import { refuse } from './http.ts';

/** Validates a request's field and returns the value to store, or refuses with a 400. */
export type Check<T> = (value: unknown, field: string) => T;

type Fields = Readonly<Record<string, Check<unknown>>>;
export type Checked<F extends Fields> = { [K in keyof F]?: ReturnType<F[K]> };

export function invalid(field: string, reason: string): never {
  return refuse(400, `Invalid input for ${field}: ${reason}.`);
}

export const anything: Check<unknown> = (value) => value;

export function textUpTo(max: number, min = 0): Check<string> {
  return (value, field) => {
    if (typeof value !== 'string') return invalid(field, 'it must be a string');
    const length = value.length > max ? [...value].length : value.length;
    if (length < min || length > max) invalid(field, `it must have ${min} to ${max} characters`);
    return value;
  };
}

export const text = textUpTo(255);

export function matching(pattern: RegExp, what: string): Check<string> {
  return (value, field) =>
    typeof value === 'string' && pattern.test(value) ? value : invalid(field, `it must be ${what}`);
}

export const UUID = /^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i;
export const uuid = matching(UUID, 'a UUID');

export const flag: Check<boolean> = (value, field) => {
  if (/^(true|1)$/i.test(String(value))) return true;
  if (/^(false|0)$/i.test(String(value))) return false;
  return refuse(400, `Invalid input for ${field}: it must be a boolean.`, 'InvalidInput');
};

export function integer(min: number, max = 2 ** 31 - 1): Check<number> {
  return (value, field) => {
    const number = /^-?\d+$/.test(String(value)) ? Number(value) : Number.NaN;
    return number >= min && number <= max
      ? number
      : invalid(field, `it must be an integer, ${min} to ${max}`);
  };
}

export function oneOf<const T extends string>(...choices: T[]): Check<T> {
  return (value, field) =>
    choices.includes(value as T) ? (value as T) : invalid(field, `it must be one of ${choices.join(', ')}`);
}

export function nullable<T>(check: Check<T>): Check<T | null> {
  return (value, field) => (value === null ? null : check(value, field));
}

export function listOf<T>(check: Check<T>, max = Number.POSITIVE_INFINITY): Check<T[]> {
  return (value, field) => {
    if (!Array.isArray(value)) return invalid(field, 'it must be a list');
    if (value.length > max) invalid(field, `it must have at most ${max} items`);
    return value.map((item) => check(item, field));
  };
}

export const dictionary: Check<Record<string, unknown>> = (value, field) =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? (value as Record<string, unknown>)
    : invalid(field, 'it must be an object');

export const metadata: Check<Metadata> = (value, field) =>
  Object.fromEntries(
    Object.entries(dictionary(value, field)).map(([key, item]) => [
      textUpTo(255, 1)(key, field),
      text(item, key),
    ]),
  );

/** A check for an object that has no fields but these. */
export function shape<F extends Fields, Needed extends keyof F & string = never>(
  fields: F,
  ...required: Needed[]
): Check<Checked<F> & { [K in Needed]: ReturnType<F[K]> }> {
  return (value, field) => {
    const given = dictionary(value, field);
    const result: Record<string, unknown> = {};
    for (const [key, item] of Object.entries(given)) {
      const check = Object.hasOwn(fields, key) ? fields[key] : undefined;
      if (!check) return invalid(field, `the attribute '${key}' is unknown or cannot be set here`);
      result[key] = check(item, key);
    }
    for (const key of required) if (!(key in given)) invalid(field, `the attribute '${key}' is required`);
    return result as never;
  };
}

/** What a body such as `{"server": {...}}` holds under `key`. */
export function unwrap<T>(body: unknown, key: string, check: Check<T>): T {
  return check(dictionary(body, 'the request body')[key], key);
}

/** Refuses the fields that came with a later microversion than the request's. */
export function refuseNewer(given: object, version: number, since: Readonly<Record<string, number>>): void {
  for (const [field, first] of Object.entries(since))
    if (field in given && version < first) invalid(field, `it needs a microversion of .${first} or later`);
}
