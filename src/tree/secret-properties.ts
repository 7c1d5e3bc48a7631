import {
  type Dict,
  identical,
  isDict,
  isList,
  isUnknown,
  type List,
  toJson,
  type Value,
} from '../document/index.ts';
import { type Property, propertyAt, type Schema } from '../resources/index.ts';
import {
  mergeSecrecy,
  partsOf,
  type Secrecy,
  secrecyAt,
  secrecyFromPaths,
  secrecyOfParts,
} from '../template/index.ts';
import { findProperties } from './properties.ts';

/** The properties that are secret whatever is given for them, such as a server's `admin_pass`. */
export function declaredSecrecy(schema: Schema, properties: Dict): Secrecy {
  const found = findProperties(schema, properties, ({ secret }) => secret);
  return secrecyFromPaths(found.map(({ path }) => path.map(String)));
}

/**
 * Carries secrecy marks over to properties that have been normalised, or had their names looked up. Both
 * steps can sort a list, and normalising renames old spellings.
 */
export function carrySecrecy(schema: Schema, before: Dict, secrecy: Secrecy, after: Dict): Secrecy {
  if (!secrecy) return false;
  const moved = [...before].map(([key, value]) => {
    const property = propertyAt(schema, key);
    const name = property?.renamedTo ?? key;
    return secrecyOfParts([[name, carryWithin(property, value, secrecyAt(secrecy, key), after.get(name))]]);
  });
  return moved.reduce(mergeSecrecy, false);
}

function carryWithin(
  property: Property | undefined,
  before: Value,
  secrecy: Secrecy,
  after: Value | undefined,
): Secrecy {
  if (after === undefined) return false;
  if (typeof secrecy === 'boolean' || !property) return secrecy;
  const { fields, items, unordered } = property;
  if (fields && isDict(before) && isDict(after)) return carrySecrecy(fields, before, secrecy, after);
  if (!isList(before) || !isList(after)) return secrecy;
  if (unordered) return carryAmongItems(items?.fields ?? {}, before, secrecy, after);
  return secrecyOfParts(
    before.map((item, index) => [index, carryWithin(items, item, secrecyAt(secrecy, index), after[index])]),
  );
}

/**
 * Carries secrecy marks over to a sorted list, whose items cannot be matched with the old ones. If a field
 * was secret in any item, it is secret in each, unless its value was only ever given in clear.
 */
function carryAmongItems(fields: Schema, before: List, secrecy: Secrecy, after: List): Secrecy {
  const secrecies = before.map((_, index) => secrecyAt(secrecy, index));
  const judge = (read: (item: Value) => Value, isSecret: (secrecy: Secrecy) => Secrecy) => {
    const plain = new Set(before.map((item) => toJson(read(item))));
    for (const [index, item] of before.entries())
      if (isSecret(secrecies[index] ?? false)) plain.delete(toJson(read(item)));
    return (item: Value): boolean => !plain.has(toJson(read(item)));
  };
  if (secrecies.includes(true) || !after.every(isDict)) {
    const isSecret = judge((item) => item, Boolean);
    return secrecyOfParts(after.map((item, index) => [index, isSecret(item)]));
  }

  const keys = new Set(secrecies.flatMap((one) => (typeof one === 'boolean' ? [] : [...one.keys()])));
  const judges = [...keys].map((key) => {
    const name = propertyAt(fields, key)?.renamedTo ?? key;
    const read = (item: Value): Value => partsOf(item).get(key) ?? partsOf(item).get(name) ?? null;
    return { name, isSecret: judge(read, (one) => secrecyAt(one, key)) };
  });
  const secrecyOfItem = (item: Value): Secrecy =>
    secrecyOfParts(judges.map(({ name, isSecret }) => [name, isSecret(item)]));
  return secrecyOfParts(after.map((item, index) => [index, secrecyOfItem(item)]));
}

/**
 * The parts of `value` that must be masked because they are secret in `other`, the other side of a change. A
 * password that has only now been hidden is thus masked in the old value too. List items match only if they
 * are unchanged.
 */
export function sharedSecrecy(value: Value, other: Value, secrecyOfOther: Secrecy): Secrecy {
  // A list or map that is not known yet does not say which of its parts will be secret.
  if (isUnknown(other) && (isList(value) || isDict(value))) return false;
  if (typeof secrecyOfOther === 'boolean') return secrecyOfOther;
  const [parts, others] = [partsOf(value), partsOf(other)];
  const hasShifted = isList(value) && parts.size !== others.size;
  return secrecyOfParts(
    [...secrecyOfOther].map(([key, secrecy]) => {
      const [part = null, otherPart = null] = [parts.get(key), others.get(key)];
      const isCounterpart = parts.has(key) && (!hasShifted || identical(part, otherPart));
      return [key, isCounterpart && sharedSecrecy(part, otherPart, secrecy)];
    }),
  );
}
