import { asciiDigits } from '../numbers.ts';
import { spend } from '../runtime/budget.ts';
import { isTrue, toFloat, yaqlText } from '../runtime/convert.ts';
import { refuse } from '../runtime/errors.ts';
import {
  describe,
  type Item,
  ItemSet,
  isCollection,
  isNumeric,
  isSequence,
  Mapping,
} from '../runtime/item.ts';
import { Regex } from '../runtime/regex.ts';
import type { Overload } from '../runtime/scope.ts';
import { anything, func } from '../runtime/signature.ts';
import { DateTime, TimeSpan } from '../time/values.ts';

const DIGITS = String.raw`\d+(?:_\d+)*`;
const INTEGER = new RegExp(`^[-+]?${DIGITS}$`);
const FLOAT = new RegExp(`^[-+]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[-+]?${DIGITS})?$`, 'i');

/** Functions that test for a type or convert to one. */
export const types: readonly Overload[] = [
  func('isBoolean', { value: anything }, ({ value }) => typeof value === 'boolean'),
  func('isInteger', { value: anything }, ({ value }) => typeof value === 'bigint'),
  func('isNumber', { value: anything }, ({ value }) => isNumeric(value)),
  func('isString', { arg: anything }, ({ arg }) => typeof arg === 'string'),
  func('isList', { arg: anything }, ({ arg }) => isSequence(arg)),
  func('isDict', { arg: anything }, ({ arg }) => arg instanceof Mapping),
  func('isSet', { arg: anything }, ({ arg }) => arg instanceof ItemSet),
  func('isIterable', { value: anything }, ({ value }) => isCollection(value)),
  func('isRegex', { value: anything }, ({ value }) => value instanceof Regex),
  func('isDatetime', { value: anything }, ({ value }) => value instanceof DateTime),
  func('isTimespan', { value: anything }, ({ value }) => value instanceof TimeSpan),

  func('bool', { value: anything }, ({ value }) => isTrue(value)),
  func('str', { value: anything }, ({ value }) => yaqlText(value)),
  func('int', { value: anything }, ({ value }) => readInteger(value) ?? cannotRead(value, 'an integer')),
  func('float', { value: anything }, ({ value }) => readFloat(value) ?? cannotRead(value, 'a number')),
];

function readInteger(item: Item): bigint | undefined {
  if (item === null || typeof item === 'boolean' || typeof item === 'bigint') return BigInt(item ?? 0);
  if (typeof item === 'number') return Number.isFinite(item) ? BigInt(Math.trunc(item)) : undefined;
  if (typeof item !== 'string') return undefined;
  const text = numberText(item);
  return INTEGER.test(text) ? BigInt(text.replaceAll('_', '')) : undefined;
}

function readFloat(item: Item): number | undefined {
  if (item === null || typeof item === 'boolean') return Number(item);
  if (isNumeric(item)) return toFloat(item);
  if (typeof item !== 'string') return undefined;
  const text = numberText(item);
  if (/^[-+]?(?:nan|inf|infinity)$/i.test(text)) return Number(text.replace(/inf.*/i, 'Infinity'));
  return FLOAT.test(text) ? Number(text.replaceAll('_', '')) : undefined;
}

function numberText(text: string): string {
  spend(text.length / 2);
  return asciiDigits(text.trim());
}

function cannotRead(item: Item, wanted: string): never {
  return refuse(`The YAQL expression has ${describe(item)} that cannot be read as ${wanted}.`);
}
