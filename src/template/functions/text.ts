import { createHash } from 'node:crypto';
import {
  isDict,
  isList,
  isNumber,
  isTruthy,
  isUnknown,
  type List,
  toJson,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { checkSize, holdsUnknown, measure } from '../evaluation/measure.ts';
import { UnknownCollection } from '../evaluation/path.ts';
import { ITEM_SIZE } from '../limits.ts';
import { parseInteger } from '../number.ts';
import { argumentList, type Call, refuse, type TemplateFunction, wrongType } from './function.ts';

/** A list or map as the later HOT versions write it into a string. */
export function embeddedJson(value: Value, call: Call): string {
  call.spend(measure(value).size);
  return toJson(value, { sortKeys: true });
}

/** Warns if an argument that must be a string will be a list or a map once its resource exists. */
export function warnOfCollection(value: Value, call: Call): void {
  if (!(value instanceof UnknownCollection)) return;
  call.warn(
    'half-written-select',
    `This needs a string, and will be given a ${value.kind}.`,
    'Pick one item of it, with one more Fn::Select.',
  );
}

function join(delimiter: Value, lists: List, call: Call, embedsJson: boolean): Value {
  if (typeof delimiter !== 'string' && !isUnknown(delimiter))
    wrongType('a string as its delimiter', delimiter);
  const items = lists.flatMap((list) => {
    if (isUnknown(list)) return [UNKNOWN];
    return isList(list) ? list : wrongType('a list of items to join', list);
  });
  const texts = items.map((item) => {
    if (!embedsJson) warnOfCollection(item, call);
    if (item === null || typeof item === 'string' || isUnknown(item)) return item ?? '';
    if (!embedsJson || !(isList(item) || isDict(item))) return wrongType('strings to join', item);
    return holdsUnknown(item) ? UNKNOWN : embeddedJson(item, call);
  });
  if (isUnknown(delimiter) || texts.some(isUnknown)) return UNKNOWN;
  const size = texts.reduce((total, text) => total + measure(text).size + delimiter.length, 0);
  checkSize(size);
  call.spend(size);
  return texts.join(delimiter);
}

export const joinOne: TemplateFunction = {
  usage: '[DELIMITER, [STRING, ...]]',
  check: (written) => void argumentList(written, 2),
  apply(args, call) {
    const [delimiter = null, list = null] = args as List;
    return join(delimiter, list === null ? [] : [list], call, false);
  },
};

export const joinMany: TemplateFunction = {
  usage: '[DELIMITER, [ITEM, ...], ...]',
  omittedIsNull: true,
  check: (written) => void argumentList(written, 2, Infinity),
  apply(args, call) {
    const [delimiter = null, ...lists] = args as List;
    return join(delimiter, lists.filter(isTruthy), call, true);
  },
};

/** A null delimiter splits at runs of white space, as in Python. */
function split(delimiter: Value, text: Value, call: Call): List {
  if (typeof text !== 'string') return wrongType('a string to split', text);
  if (delimiter !== null && typeof delimiter !== 'string')
    return wrongType('a string as its delimiter', delimiter);
  if (delimiter === '') return refuse('needs a delimiter that is not empty');
  const parts = delimiter === null ? text.split(/\s+/).filter(Boolean) : text.split(delimiter);
  call.spend(text.length + parts.length * ITEM_SIZE);
  return parts;
}

/** Python's `int(value)`. */
export function toIndex(value: Value): number | undefined {
  const number = typeof value === 'string' ? parseInteger(value) : value;
  const isNumeric = isNumber(number) || typeof number === 'boolean';
  return isNumeric && Number.isFinite(Number(number)) ? Math.trunc(Number(number)) : undefined;
}

export const strSplit: TemplateFunction = {
  usage: '[DELIMITER, STRING], or [DELIMITER, STRING, INDEX]',
  check(written) {
    if (typeof written === 'string' || isDict(written)) wrongType('a list of arguments', written);
  },
  apply(args, call) {
    if (isUnknown(args)) return UNKNOWN;
    const [delimiter = null, text = null, index] = argumentList(args, 2, Infinity);
    if (text === null) return null;
    if (isUnknown(delimiter) || isUnknown(text) || isUnknown(index)) return UNKNOWN;
    const parts = split(delimiter, text, call);
    if (index === undefined) return parts;
    const position = toIndex(index) ?? wrongType('an integer as its index', index);
    return (
      parts.at(position) ??
      refuse('has an index that is beyond the parts of the string', { cause: 'split-index' })
    );
  },
};

export const cfnSplit: TemplateFunction = {
  usage: '[DELIMITER, STRING]',
  omittedIsNull: true,
  check: (written) => void argumentList(written, 2),
  apply(args, call) {
    const [delimiter = null, text = null] = args as List;
    if (isUnknown(delimiter) || isUnknown(text)) return UNKNOWN;
    return delimiter === null ? wrongType('a string as its delimiter', null) : split(delimiter, text, call);
  },
};

/**
 * `Fn::Base64` returns its argument unchanged, as in Heat. User data is encoded later, when it is sent to
 * Nova.
 */
export const base64: TemplateFunction = {
  usage: 'STRING',
  apply: (text) => (typeof text === 'string' || isUnknown(text) ? text : wrongType('a string', text)),
};

/** Maps Python's names for the digest algorithms to OpenSSL's. */
const ALGORITHMS: ReadonlyMap<string, string> = new Map([
  ...['md5', 'md5-sha1', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'ripemd160', 'sm3'].map(
    (name) => [name, name] as const,
  ),
  ...['sha512_224', 'sha512_256', 'sha3_224', 'sha3_256', 'sha3_384', 'sha3_512'].map(
    (name) => [name, name.replace('_', '-')] as const,
  ),
  ['blake2b', 'blake2b512'],
  ['blake2s', 'blake2s256'],
]);

export const digest: TemplateFunction = {
  usage: '[ALGORITHM, STRING]',
  apply(args, call) {
    if (isUnknown(args)) return UNKNOWN;
    const [name = null, text = null] = argumentList(args, 2);
    if (isUnknown(name)) return UNKNOWN;
    const algorithm = typeof name === 'string' ? ALGORITHMS.get(name.toLowerCase()) : undefined;
    if (!algorithm) return refuse(`needs one of the algorithms ${[...ALGORITHMS.keys()].join(', ')}`);
    if (isUnknown(text)) return UNKNOWN;
    if (typeof text !== 'string') return wrongType('a string to digest', text);
    if (/[\u0100-\uffff]/.test(text)) return refuse('can only digest Latin-1 text');
    call.spend(text.length);
    return createHash(algorithm).update(text, 'latin1').digest('hex');
  },
};
