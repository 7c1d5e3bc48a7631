import { fromPlain, type Plain, toPlain } from '../document/index.ts';
import { type Deviation, propertyAt, type ResourceRecord } from '../resources/index.ts';
import { typeNamed } from './instance.ts';
import { withNames } from './names.ts';
import { MASK, type Secrets } from './secrets.ts';

/** What has been changed in the cloud, by the key of the record. */
export type Drift = ReadonlyMap<string, readonly Deviation[]>;

/** A field that has no property of its name may have come from any of them, and so from a secret one. */
export function maySpillSecret(record: ResourceRecord, { property }: Deviation): boolean {
  const isOwn = propertyAt(typeNamed(record.type).properties, property) !== undefined;
  return isOwn ? record.secretKeys.includes(property) : record.secretKeys.length > 0;
}

/** As people may see it: with names for ids, and no secret. */
export function shownDeviation(record: ResourceRecord, deviation: Deviation, secrets: Secrets): Deviation {
  const { property, expected, actual } = deviation;
  if (maySpillSecret(record, deviation) || secrets.appearIn(fromPlain([expected, actual])))
    return { property, expected: MASK, actual: MASK };
  const shown = (data: Plain): Plain =>
    toPlain(withNames(typeNamed(record.type).properties, property, fromPlain(data), record.names));
  return { property, expected: shown(expected), actual: shown(actual) };
}
