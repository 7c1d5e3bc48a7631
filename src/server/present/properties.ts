import { type Dict, isDict, isList, isUnknown, type Value } from '../../document/index.ts';
import type { Secrecy } from '../../template/index.ts';
import { maskedEntries } from '../../tree/index.ts';

/** Properties with their secrets masked, and null for what only a run can tell. */
export function shownProperties(properties: Dict, secrecy: Secrecy): Value {
  return known(maskedEntries(properties, secrecy));
}

function known(value: Value): Value {
  if (isList(value)) return value.map(known);
  if (isDict(value)) return new Map([...value].map(([key, item]) => [key, known(item)]));
  return isUnknown(value) ? null : value;
}
