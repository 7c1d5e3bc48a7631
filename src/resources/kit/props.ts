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
 * What a string that is not known yet reads as, in the hooks that run before anything is created
 * (`check`, `judge`, `claims`, `needs`). An unknown number reads as `NaN`.
 */
export const LATER = UNKNOWN.text;

/** Normalised properties as handlers take them. This is the one crossing from values to plain data. */
export function toProps<S extends Schema>(schema: S, values: Dict): Props<S> {
  const props: Record<string, unknown> = {};
  for (const [key, value] of values) {
    const property = propertyAt(schema, key);
    if (property) props[String(key)] = convert(property, value);
  }
  return props as Props<S>;
}

/** Whether every unknown in `value` has a stand-in, so that `toProps` gives what its type says. */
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

/** Keys come from users, so `constructor` must not find anything. */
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
