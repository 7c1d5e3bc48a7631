import type { Plain, PlainObject } from '../document/index.ts';

/** Heat's `resource_data` is always a map. What a type keeps as a single value goes by `value`. */
export function toResourceData(data: Plain | undefined): PlainObject {
  if (data === undefined || data === null) return {};
  return isMap(data) ? data : { value: data };
}

/** @param fresh What the type would keep for a new object. It fills in whatever the export lacks. */
export function fromResourceData(given: PlainObject, fresh: Plain | undefined): Plain | undefined {
  if (fresh === undefined) return undefined;
  return isMap(fresh) ? { ...fresh, ...given } : (given.value ?? fresh);
}

function isMap(data: Plain): data is PlainObject {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
