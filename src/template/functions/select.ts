import {
  Failure,
  isDict,
  isList,
  isScalar,
  isUnknown,
  type List,
  parseJsonValue,
  UNKNOWN,
  type Unknown,
  type Value,
} from '../../document/index.ts';
import { followPath, partOf, UnknownCollection } from '../evaluation/path.ts';
import { argumentList, type Call, quoted, refuse, type TemplateFunction, wrongType } from './function.ts';
import { toIndex } from './text.ts';

/** `Fn::Select`. A missing item gives "", so that selects can be nested over an attribute that is still empty. */
export const select: TemplateFunction = {
  usage: '[INDEX, LIST], or [KEY, MAP]',
  check(written) {
    if (typeof written !== 'string' || written.length !== 2) argumentList(written, 2);
  },
  apply(args, call) {
    const [index = null, given = null] = argumentList(args, 2);
    const collection = typeof given === 'string' && given !== '' ? decode(given, call) : given;
    if (collection === null || given === '') return '';
    if (isUnknown(collection)) return selectLater(index, collection, call);
    if (!isList(collection) && !isDict(collection))
      return wrongType('a list or a map to select from', collection);
    if (isUnknown(index)) return UNKNOWN;

    const found = isList(collection)
      ? collection.at(toIndex(index) ?? wrongType('an integer to select from a list', index))
      : collection.get(typeof index === 'string' ? index : wrongType('a string to select from a map', index));
    return found === undefined ? '' : found;
  },
};

function selectLater(index: Value, collection: Unknown, call: Call): Value {
  if (collection instanceof UnknownCollection && collection.kind === 'map' && typeof index === 'bigint') {
    call.warn(
      'half-written-select',
      'This selects by position, and will be given a map.',
      'Select from the map by a key, such as the name of a network, first.',
    );
    return UNKNOWN;
  }
  const part = partOf(collection);
  return part instanceof UnknownCollection ? new UnknownCollection(part.kind, part.item, call.span) : part;
}

function decode(json: string, call: Call): Value {
  call.spend(json.length);
  try {
    return parseJsonValue(json);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return refuse('needs a list or a map to select from, not a string that is not JSON');
  }
}

export const findInMap: TemplateFunction = {
  usage: '[MAPPING, KEY, KEY]',
  check(written) {
    if (typeof written !== 'string' || written.length !== 3) argumentList(written, 3);
  },
  apply(args, call) {
    let value = call.mappings;
    for (const key of argumentList(args, 3)) {
      if (isUnknown(key)) return UNKNOWN;
      const isThere = isDict(value) ? isScalar(key) && value.has(key) : followPath(value, [key]) !== null;
      if (!isThere) return refuse(`does not find ${quoted(key, call)} in the Mappings`);
      value = followPath(value, [key]);
    }
    return value;
  },
};

export const memberListToMap: TemplateFunction = {
  usage: '[KEY_FIELD, VALUE_FIELD, [".member.0.FIELD=TEXT", ...]]',
  check(written) {
    for (const field of argumentList(written, 3).slice(0, 2)) {
      if (typeof field !== 'string') wrongType('strings as the names of its fields', field);
    }
  },
  apply(args, call) {
    const [keyField, valueField, lines = null] = args as List;
    if (isUnknown(lines) || (isList(lines) && lines.some(isUnknown))) return UNKNOWN;
    if (!isList(lines)) return wrongType('a list of members', lines);
    call.spend(lines.length);
    const pairs = membersIn(lines).map((fields) => [fields.get(keyField), fields.get(valueField)]);
    return new Map(pairs.filter((pair): pair is [string, string] => !pair.includes(undefined)));
  },
};

/** Each member's fields, in the order of the members' numbers. */
function membersIn(lines: List): ReadonlyMap<Value | undefined, string>[] {
  const members = new Map<number, Map<Value | undefined, string>>();
  for (const line of lines) {
    if (typeof line !== 'string' || !line.includes('=')) return refuse('needs members of the form NAME=TEXT');
    const [, number, field, text = ''] = /^\.member\.(\d+)\.([^=]*)=(.*)$/s.exec(line) ?? [];
    if (number === undefined) continue;
    const fields = members.get(Number(number)) ?? new Map<Value | undefined, string>();
    members.set(Number(number), fields.set(field, text));
  }
  return [...members].sort(([left], [right]) => left - right).map(([, fields]) => fields);
}
