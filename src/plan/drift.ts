import { fromPlain, identical, isDict, type Plain, toPlain } from '../document/index.ts';
import { type ChangeEffect, type Deviation, type ObjectType, propertyAt } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { mergeSecrecy, type Secrecy, secrecyAt, secrecyOfParts } from '../template/index.ts';
import { masked, propsOf, type Secrets, typeNamed, withNames } from '../tree/index.ts';

/** The changes that were made in the cloud behind Hearth's back, by record key. */
export type Drift = ReadonlyMap<string, readonly Deviation[]>;

/**
 * The secrecy of both sides of a deviation. A field that has no property of its name may have come from any of
 * them. Only a map that the type compares as it was written keeps its marks: the cloud may reorder a list.
 */
export function secrecyOfDeviation(record: ResourceRecord, { property, expected }: Deviation): Secrecy {
  const secrecy = record.secrecy;
  if (!propertyAt(typeNamed(record.type).properties, property)) return secrecy !== false;
  const own = secrecyAt(secrecy, property);
  const written = record.properties.get(property);
  if (typeof own === 'boolean' || !isDict(written) || !identical(fromPlain(expected), written))
    return own !== false;
  return secrecyOfParts([...own.keys()].map((key) => [key, true]));
}

/** A deviation for display: with names in place of ids, and with secrets masked. */
export function shownDeviation(record: ResourceRecord, deviation: Deviation, secrets: Secrets): Deviation {
  const { property, expected, actual } = deviation;
  const quoted = mergeSecrecy(secrets.findIn(fromPlain(expected)), secrets.findIn(fromPlain(actual)));
  const secrecy = mergeSecrecy(secrecyOfDeviation(record, deviation), quoted);
  const shown = (data: Plain): Plain =>
    toPlain(
      withNames(typeNamed(record.type).properties, property, masked(fromPlain(data), secrecy), record.names),
    );
  return { property, expected: shown(expected), actual: shown(actual) };
}

/** What it takes to put a property that has drifted back to what was applied. */
export function judgeRepair(
  type: ObjectType,
  record: ResourceRecord,
  key: string,
  live: unknown,
): ChangeEffect {
  const props = propsOf(type, record.properties);
  const property = propertyAt(type.properties, key);
  const judged = type.planning?.judge?.(key, props, props, live) ?? property?.whenChanged;
  return judged ?? { effect: property ? (property.onChange ?? 'replace') : 'update' };
}
