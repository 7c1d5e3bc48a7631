import type { Plain, PlainObject } from '../document/index.ts';

/**
 * A record's `data` as Heat's `resource_data`, which is always a map. A single value gets the key `value`.
 */
export function toResourceData(data: Plain | undefined): PlainObject {
  if (data === undefined || data === null) return {};
  return isMap(data) ? data : { value: data };
}

/**
 * A record's `data` from Heat's `resource_data`.
 * @param fresh The `data` of a new object of the type. It fills in whatever the export lacks. A type that
 * has none keeps nothing of Heat's.
 */
export function fromResourceData(given: PlainObject, fresh: Plain | undefined): Plain | undefined {
  if (fresh === undefined) return undefined;
  return isMap(fresh) ? { ...fresh, ...given } : (given.value ?? fresh);
}

function isMap(data: Plain): data is PlainObject {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
