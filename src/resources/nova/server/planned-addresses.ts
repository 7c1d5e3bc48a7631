import { identical, isDict, isList, UNKNOWN, type Value } from '../../../document/index.ts';
import type { PlannedChanges } from '../../kit/index.ts';
import type { ServerProps } from './schema.ts';

const ADDRESSING = ['fixed_ips', 'no_fixed_ips', 'value_specs'];

/** An attribute that shows a server's addresses, once its ports, subnets and networks have been updated. */
export function addressesAfterUpdates(
  value: Value,
  { networks = [] }: ServerProps,
  changesOf: PlannedChanges,
): Value {
  const isReaddressed = (port: string): boolean => ADDRESSING.some((key) => changesOf(port).has(key));
  if (networks.some(({ port }) => port && isReaddressed(port))) return UNKNOWN;
  return withUpdatedUnknown(withNewNames(value, changesOf), changesOf);
}

/**
 * Marks as unknown each subnet and network in `addresses` that the plan updates. The addresses beside them
 * stay known.
 */
function withUpdatedUnknown(value: Value, changesOf: PlannedChanges): Value {
  if (isList(value)) return value.map((item) => withUpdatedUnknown(item, changesOf));
  if (!isDict(value)) return value;
  const id = value.get('id');
  if (typeof id === 'string' && changesOf(id).size > 0) return UNKNOWN;
  return new Map([...value].map(([key, part]) => [key, withUpdatedUnknown(part, changesOf)]));
}

/**
 * Renames the keys of renamed networks. Each network's addresses are listed twice: under its id, and under
 * its name.
 */
function withNewNames(value: Value, changesOf: PlannedChanges): Value {
  if (!isDict(value)) return value;
  const newKeys = new Map<unknown, string>();
  for (const [id, addresses] of value) {
    const name = changesOf(String(id)).get('name');
    if (name === undefined) continue;
    const [oldName] = [...value].find(([key, other]) => key !== id && identical(other, addresses)) ?? [];
    if (typeof name !== 'string' || oldName === undefined || value.has(name)) return UNKNOWN;
    newKeys.set(oldName, name);
  }
  return new Map([...value].map(([key, addresses]) => [newKeys.get(key) ?? key, addresses]));
}
