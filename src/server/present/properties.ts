import { type Dict, isDict, isList, isUnknown, toText, type Value } from '../../document/index.ts';
import { MASK, type Secrets } from '../../plan/index.ts';

/** Properties with their secrets masked, and null for what only a run can tell. */
export function shownProperties(properties: Dict, secretKeys: Iterable<string>, secrets: Secrets): Dict {
  const hidden = new Set(secretKeys);
  const isSecret = (key: Value, value: Value): boolean => hidden.has(toText(key)) || secrets.appearIn(value);
  return new Map([...properties].map(([key, value]) => [key, isSecret(key, value) ? MASK : known(value)]));
}

function known(value: Value): Value {
  if (isList(value)) return value.map(known);
  if (isDict(value)) return new Map([...value].map(([key, item]) => [key, known(item)]));
  return isUnknown(value) ? null : value;
}
