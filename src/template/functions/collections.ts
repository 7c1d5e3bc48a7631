import {
  compareKeys,
  type Dict,
  EMPTY_DICT,
  equals,
  heldKey,
  isDict,
  isList,
  isScalar,
  isTruthy,
  isUnknown,
  type List,
  type Scalar,
  UNKNOWN,
  type Value,
} from '../../document/index.ts';
import { checkSize, holdsUnknown, measure } from '../evaluation/measure.ts';
import {
  argumentList,
  type Call,
  checkMap,
  quoted,
  refuse,
  type TemplateFunction,
  wrongType,
} from './function.ts';

/** A text that two values share if Python takes them for equal, so that lists compare in linear time. */
function fingerprint(value: Value): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (isList(value)) return `[${value.map(fingerprint)}]`;
  if (isDict(value)) {
    const entries = [...value].sort(([left], [right]) => compareKeys(left, right));
    return `{${entries.map(fingerprint)}}`;
  }
  const isWhole = typeof value === 'boolean' || (typeof value === 'number' && Number.isInteger(value));
  return String(isWhole ? BigInt(value) : value);
}

function concatenate(lists: Value, call: Call): List | undefined {
  if (isUnknown(lists)) return undefined;
  if (!isList(lists)) return wrongType('a list of lists', lists);
  for (const list of lists) {
    if (list !== null && !isList(list) && !isUnknown(list)) wrongType('lists to join together', list);
  }
  if (lists.some(isUnknown)) return undefined;
  checkSize(measure(lists).size);
  const items = lists.flatMap((list) => list ?? []);
  call.spend(items.length);
  return items;
}

export const listConcat: TemplateFunction = {
  usage: '[LIST, ...]',
  apply: (lists, call) => concatenate(lists, call) ?? UNKNOWN,
};

export const listConcatUnique: TemplateFunction = {
  usage: '[LIST, ...]',
  apply(lists, call) {
    const items = concatenate(lists, call);
    if (!items || holdsUnknown(items)) return UNKNOWN;
    call.spend(measure(items).size);
    const firsts = new Map<string, Value>();
    for (const item of items) {
      const key = fingerprint(item);
      if (!firsts.has(key)) firsts.set(key, item);
    }
    return [...firsts.values()];
  },
};

export const filter: TemplateFunction = {
  usage: '[[UNWANTED, ...], LIST]',
  omittedIsNull: true,
  check: (written) => void argumentList(written, 2),
  apply(args, call) {
    const [unwanted = null, items = null] = args as List;
    if (!isTruthy(items)) return items;
    if (!isList(items)) return isUnknown(items) ? UNKNOWN : wrongType('a list to filter', items);
    if (!isTruthy(unwanted)) return items;
    if (!isList(unwanted) && !isUnknown(unwanted)) return wrongType('a list of values to remove', unwanted);
    if (isUnknown(unwanted) || holdsUnknown(args)) return UNKNOWN;
    call.spend(measure(args).size);
    const removed = new Set(unwanted.map(fingerprint));
    return items.filter((item) => !removed.has(fingerprint(item)));
  },
};

export const contains: TemplateFunction = {
  usage: '[VALUE, LIST]',
  omittedIsNull: true,
  check: (written) => void argumentList(written, 2),
  apply(args, call) {
    const [wanted = null, within = null] = args as List;
    if (isUnknown(within)) return UNKNOWN;
    if (typeof within !== 'string' && !isList(within)) return wrongType('a list to look in', within);
    if (holdsUnknown(wanted)) return UNKNOWN;
    call.spend(measure(within).size);
    if (isList(within))
      return within.some((item) => equals(item, wanted)) || (holdsUnknown(within) && UNKNOWN);
    return typeof wanted === 'string'
      ? within.includes(wanted)
      : wrongType('a string to look for in a string', wanted);
  },
};

export const isEqual: TemplateFunction = {
  usage: '[VALUE, VALUE]',
  check: (written) => void argumentList(written, 2),
  apply(args, call) {
    const [left = null, right = null] = args as List;
    call.spend(Math.min(measure(left).size, measure(right).size));
    return holdsUnknown(args) ? UNKNOWN : equals(left, right);
  },
};

export const mapMerge: TemplateFunction = {
  usage: '[MAP, ...]',
  apply(maps, call) {
    if (isUnknown(maps)) return UNKNOWN;
    if (maps === '') return EMPTY_DICT;
    if (!isList(maps)) return wrongType('a list of maps', maps);
    const merged = new Map<Scalar, Value>();
    for (const map of maps) {
      if (map === null || isUnknown(map)) continue;
      if (!isDict(map)) return wrongType('maps to merge', map);
      call.spend(map.size);
      for (const [key, item] of map) merged.set(heldKey(merged, key), item);
    }
    return maps.some(isUnknown) ? UNKNOWN : merged;
  },
};

export const mapReplace: TemplateFunction = {
  usage: '[MAP, {keys: {OLD: NEW, ...}, values: {OLD: NEW, ...}}]',
  apply(args, call) {
    if (isUnknown(args)) return UNKNOWN;
    const [map, replacements] = argumentList(args, 2).map(mapOrUnknown);
    if (!replacements) return UNKNOWN;
    if ([...replacements.keys()].some((key) => key !== 'keys' && key !== 'values')) {
      refuse('can have only "keys" and "values" in its second argument');
    }
    const keys = mapOrUnknown(replacements.get('keys') ?? null);
    const values = mapOrUnknown(replacements.get('values') ?? null);
    if (!map || !keys || !values) return UNKNOWN;
    call.spend(map.size);
    return replaceEntries(map, keys, values, call);
  },
};

function mapOrUnknown(value: Value): Dict | undefined {
  if (value === null) return EMPTY_DICT;
  checkMap(value, 'each argument');
  return isDict(value) ? value : undefined;
}

function replaceEntries(map: Dict, keys: Dict, values: Dict, call: Call): Value {
  const replaced = new Map<Scalar, Value>();
  for (const [key, item] of map) {
    const newKey = keys.get(heldKey(keys, key)) ?? key;
    if (isUnknown(newKey)) return UNKNOWN;
    if (!isScalar(newKey)) return wrongType('a string as each new key', newKey);
    if (newKey !== key && (map.has(newKey) || replaced.has(newKey))) {
      refuse(`would give two entries the key ${quoted(newKey, call)}`);
    }
    replaced.set(newKey, replaceValue(item, values));
  }
  return replaced;
}

function replaceValue(item: Value, values: Dict): Value {
  if (isUnknown(item) && values.size > 0) return UNKNOWN;
  const replacement = isScalar(item) ? values.get(heldKey(values, item)) : undefined;
  return replacement === undefined ? item : replacement;
}
