import {
  EMPTY_DICT,
  isDict,
  isList,
  isNumber,
  isUnknown,
  type List,
  toText,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { holdsUnknown } from '../evaluation/measure.ts';
import type { ParameterType } from '../model.ts';

/** What a null property passes to a parameter of each type. The parameter's default does not apply. */
const EMPTY: Readonly<Record<ParameterType, Value>> = {
  string: '',
  number: 0n,
  boolean: false,
  comma_delimited_list: [],
  json: EMPTY_DICT,
};

/** Completes "it must be ...". */
export const PROPERTY_REQUIREMENTS: Readonly<Record<ParameterType, string>> = {
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
  comma_delimited_list: 'a list of strings',
  json: 'a map, a list or JSON text',
};

/**
 * What a template resource's property gives the nested template's parameter, or `undefined` if it cannot.
 * Properties are held to stricter rules than parameters are.
 */
export function propertyAsParameter(value: Value, type: ParameterType): Value | undefined {
  if (value === null) return EMPTY[type];
  if (isUnknown(value)) return value;
  switch (type) {
    case 'string':
      return typeof value === 'object' || typeof value === 'number' ? undefined : toText(value);
    case 'number':
      return value;
    case 'boolean':
      return /^(?:true|false)$/i.test(toText(value)) ? value : undefined;
    case 'comma_delimited_list':
      if (isList(value)) return commaSeparated(value);
      return typeof value === 'string' ? value : undefined;
    case 'json':
      return isNumber(value) || typeof value === 'boolean' ? undefined : value;
  }
}

/**
 * Heat passes a list as one comma-separated string, so an item with a comma arrives as two, and an unknown
 * item makes the length unknown.
 */
function commaSeparated(items: List): Value | undefined {
  const texts = isDict(items[0]) ? memberFields(items) : items;
  if (!texts?.every((item) => item === null || typeof item === 'string' || isUnknown(item))) return undefined;
  return holdsUnknown(items) ? UNKNOWN : texts.join(',');
}

/** Flattens a list of maps into the `.member.N.key=value` form that `Fn::MemberListToMap` reads. */
function memberFields(members: List): List | undefined {
  if (!members.every(isDict)) return holdsUnknown(members) ? [] : undefined;
  return members.flatMap((member, index) =>
    [...member].map(([key, value]) => `.member.${index}.${key}=${toText(value)}`),
  );
}
