import { isDeepStrictEqual } from 'node:util';
import { type Fields, type ObjectType, type Property, Reference, type Schema } from '../resources/index.ts';

/** The template's own project owns what it makes, so a captured resource never names one. */
const PROJECT_KEY = 'tenant_id';

/** The fields that every service has, and that a user would miss. */
const LABELS: Fields = { name: '', description: '', tags: [] };

export interface Reading {
  readonly properties: Fields;
  /** The fields that are set, and that no property can hold. */
  readonly unwritten: readonly string[];
}

/**
 * An object's properties, by the rule that drift follows: a property shows in the field of its name, or of its
 * name and `_id`. Defaults are left out, and each id becomes a `Reference`.
 * @param exceptions The properties that do not follow the rule.
 */
export function readProperties(type: ObjectType, live: Fields, exceptions: Fields): Reading {
  const { properties: schema, capture: { usual = {} } = {} } = type;
  const isSet = (field: string, value: unknown): boolean =>
    !isEmpty(value) && !isDeepStrictEqual(value, usual[field]);
  const shown = Object.keys(schema).flatMap((key) => {
    const value = fieldFor(key, live);
    return key !== PROJECT_KEY && isSet(key, value) ? [[key, value]] : [];
  });
  const given: Record<string, unknown> = { ...Object.fromEntries(shown), ...exceptions };

  const unwritten = Object.keys({ ...LABELS, ...usual }).filter(
    (field) =>
      !Object.hasOwn(schema, field) && !Object.hasOwn(exceptions, field) && isSet(field, live[field]),
  );
  // Several of Neutron's types take a description only in `value_specs`.
  if (!Object.hasOwn(schema, 'value_specs') || !unwritten.includes('description'))
    return { properties: written(schema, given), unwritten };
  const value_specs = { ...(given.value_specs as Fields), description: live.description };
  return {
    properties: written(schema, { ...given, value_specs }),
    unwritten: unwritten.filter((field) => field !== 'description'),
  };
}

/** Replaces each `Reference` within `data`. */
export function mapReferences(data: unknown, replace: (reference: Reference) => unknown): unknown {
  if (data instanceof Reference) return replace(data);
  if (Array.isArray(data)) return data.map((item) => mapReferences(item, replace));
  if (data === null || typeof data !== 'object') return data;
  return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, mapReferences(item, replace)]));
}

export function referencesIn(data: unknown): Reference[] {
  const found: Reference[] = [];
  mapReferences(data, (reference) => found.push(reference));
  return found;
}

function fieldFor(key: string, fields: Fields): unknown {
  return Object.hasOwn(fields, key) ? fields[key] : fields[`${key}_id`];
}

/** The fields that the schema has a place for, with the name first and the rest in the schema's order. */
function written(schema: Schema, fields: Fields): Fields {
  const rank = (key: string): number =>
    Number(key !== 'name') + Number(key !== 'name' && key !== 'description');
  const entries = Object.entries(schema)
    .sort(([left], [right]) => rank(left) - rank(right))
    .flatMap(([key, property]) => {
      const value = fieldFor(key, fields);
      return isWritable(property) && !isDefault(property, value) ? [[key, converted(property, value)]] : [];
    });
  return Object.fromEntries(entries);
}

function isWritable({ support, renamedTo, undeployable, secret }: Property): boolean {
  return (support ?? 'supported') === 'supported' && !renamedTo && !undeployable && !secret;
}

function isDefault(property: Property, value: unknown): boolean {
  if (value === undefined || isDeepStrictEqual(value, property.default)) return true;
  return property.nullIsEmpty ? false : value === null || value === '';
}

function converted({ lookup, items, fields }: Property, value: unknown): unknown {
  if (lookup && typeof value === 'string') return new Reference(lookup, value);
  if (items && Array.isArray(value)) return value.map((item) => converted(items, item));
  return fields ? written(fields, value as Fields) : value;
}

function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null || value === '') return true;
  return typeof value === 'object' && Object.keys(value).length === 0;
}
