import { heldKey, isDict, isList, isUnknown, type Value } from '../../document/index.ts';

/** The part of an attribute that the rest of a `get_attr` names, or null if there is none. */
export function followPath(value: Value, path: readonly Value[]): Value {
  return path.reduce(step, value);
}

function step(value: Value, key: Value): Value {
  if (isUnknown(value)) return value;
  if (isUnknown(key)) return key;
  if (typeof key !== 'string' && typeof key !== 'bigint' && typeof key !== 'boolean') return null;
  if (isDict(value)) return value.get(heldKey(value, key)) ?? null;
  if (typeof key === 'string') return null;
  if (typeof value === 'string') return [...value].at(Number(key)) ?? null;
  return isList(value) ? (value.at(Number(key)) ?? null) : null;
}
