import {
  type Dict,
  isDict,
  isList,
  isUnknown,
  type Scalar,
  toPlain,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import type { Property, Props, Schema } from './property.ts';

/**
 * The placeholder for a string that is not known yet, in the handlers that run before anything is created
 * (`check`, `judge`, `claims`, `needs`). An unknown number reads as `NaN`.
 */
export const LATER = UNKNOWN.text;

/** Converts normalised properties to the plain data that handlers take. No other code makes this conversion. */
export function toProps<S extends Schema>(schema: S, values: Dict): Props<S> {
  const props: Record<string, unknown> = {};
  for (const [key, value] of values) {
    const property = propertyAt(schema, key);
    if (property) props[String(key)] = convert(property, value);
  }
  return props as Props<S>;
}

/**
 * Whether every unknown in `value` has a placeholder such as `LATER`, so that `toProps` gives the declared
 * type.
 */
export function hasKnownShape(property: Property, value: Value): boolean {
  const { type, items, fields } = property;
  if (isUnknown(value)) return type !== 'boolean' && type !== 'list' && type !== 'map';
  if (items && isList(value)) return value.every((item) => hasKnownShape(items, item));
  return !fields || !isDict(value) || haveKnownShape(fields, value);
}

export function haveKnownShape(schema: Schema, values: Dict): boolean {
  return [...values].every(([key, value]) => {
    const property = propertyAt(schema, key);
    return !property || hasKnownShape(property, value);
  });
}

/** Looks up a property. Keys come from users, so `constructor` must not find anything. */
export function propertyAt(schema: Schema, key: Scalar): Property | undefined {
  return typeof key === 'string' && Object.hasOwn(schema, key) ? schema[key] : undefined;
}

function convert(property: Property, value: Value): unknown {
  const { type, items, fields, exact } = property;
  if (exact) return value;
  if (isUnknown(value)) return type === 'string' ? LATER : Number.NaN;
  if (items && isList(value)) return value.map((item) => convert(items, item));
  return fields && isDict(value) ? toProps(fields, value) : toPlain(value);
}
