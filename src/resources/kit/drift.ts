import type { Plain } from '../../document/index.ts';
import type { Fields } from './collection.ts';

/** A property whose value in the cloud is not what was last applied. */
export interface Deviation {
  readonly property: string;
  readonly expected: Plain;
  readonly actual: Plain;
}

/** Neutron adds the addresses that a port gives itself, so these lists may hold more than was asked for. */
const GROWING = /fixed_ips$/;

/**
 * The fields of `live` that do not show what is `wanted`. What was not asked for is the cloud's to fill in,
 * and what the cloud does not show cannot be compared.
 * @param nameOf Names the property that a field stands for.
 */
export function deviations(
  wanted: Fields,
  live: object,
  nameOf: (field: string) => string = (field) => field,
): Deviation[] {
  return Object.entries(live)
    .filter(([field, actual]) => Object.hasOwn(wanted, field) && !shows(actual, wanted[field], field))
    .map(([field, actual]) => ({ property: nameOf(field), expected: wanted[field] as Plain, actual }));
}

/** Templates say `network` where the APIs say `network_id`. */
export function propertyOf(props: unknown, field: string): string {
  const bare = field.replace(/_id$/, '');
  return Object.hasOwn(props as object, bare) ? bare : field;
}

/** The drift of a type that puts entries into another object. Entries that others put there are not drift. */
export function missingEntries(
  property: string,
  wanted: readonly string[],
  present: readonly string[],
): Deviation[] {
  return deviations(
    { [property]: wanted },
    { [property]: wanted.filter((entry) => present.includes(entry)) },
  );
}

function shows(actual: unknown, wanted: unknown, field: string): boolean {
  if (wanted === undefined) return true;
  if (Array.isArray(wanted)) return showsList(Array.isArray(actual) ? actual : [], wanted, field);
  if (wanted !== null && typeof wanted === 'object') {
    const entries = new Map(Object.entries(actual ?? {}));
    return Object.entries(wanted).every(([key, item]) => shows(entries.get(key), item, key));
  }
  // Services turn 1 into "1", "True" into true, and nothing into "".
  const [shown, asked] = [String(actual ?? ''), String(wanted ?? '')];
  const isFlag = typeof actual === 'boolean' || typeof wanted === 'boolean';
  return isFlag ? shown.toLowerCase() === asked.toLowerCase() : shown === asked;
}

/** Services keep neither the order of a list nor its repeats. */
function showsList(actual: readonly unknown[], wanted: readonly unknown[], field: string): boolean {
  const isShown = (item: unknown): boolean => actual.some((shown) => shows(shown, item, ''));
  const isWanted = (shown: unknown): boolean => wanted.some((item) => shows(shown, item, ''));
  return wanted.every(isShown) && (GROWING.test(field) || actual.every(isWanted));
}
