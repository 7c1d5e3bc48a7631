import {
  type FilePosition,
  fromPlain,
  identical,
  type Plain,
  type PlainObject,
  type Scalar,
  type Span,
  spanData,
  toPlain,
  type Value,
} from '../document/index.ts';
import { propertyAt } from '../resources/index.ts';
import { mergeSecrecy, type Secrecy, secrecyAt, secretParts } from '../template/index.ts';
import type { Desired } from '../tree/index.ts';
import { masked, maskedEntries, type Secrets, sharedSecrecy, typeNamed, withNames } from '../tree/index.ts';
import type { Difference } from './decide.ts';
import type { Step } from './plan.ts';
import { type Target, withType } from './target.ts';

export interface PropertyChange {
  readonly name: string;
  readonly before: Plain;
  readonly after: Plain;
  readonly effect: 'create' | Difference['effect'];
  readonly certain: boolean;
  readonly note: string | undefined;
  readonly source: FilePosition | undefined;
}

type Shown = Omit<Difference, 'effect' | 'note'> &
  Pick<PropertyChange, 'effect'> & { readonly note?: string | undefined };

export function propertyChanges(
  { action, target, record, differences }: Step,
  secrets: Secrets,
): PropertyChange[] {
  if (!target) return [];
  const desired = withType(target);
  const written = { ...desired, ...target.written };
  const changes =
    action === 'create' || action === 'import'
      ? [
          ...chosenProperties(written)
            .filter(([key]) => !differences.some((one) => one.key === key))
            .map(([key, after]) => ({
              key: String(key),
              before: null,
              after,
              effect: 'create' as const,
              certain: true,
              note: undefined,
            })),
          ...differences,
        ]
      : differences;

  const wanted = action === 'create' || action === 'import' ? written : desired;
  const ofWanted = secrets.secrecyOfDesired(wanted);
  const ofRecord = record ? secrets.secrecyOf(record) : false;

  return changes.map(({ key, before, after, effect, certain, note, secrecyInCloud }: Shown) => {
    const own =
      secrecyInCloud === undefined
        ? { before: secrecyAt(ofRecord, key), after: secrecyAt(ofWanted, key) }
        : {
            before: mergeSecrecy(secrecyInCloud, secrets.findIn(before)),
            after: mergeSecrecy(secrecyInCloud, secrecyAt(ofWanted, key)),
          };
    const ofBefore = mergeSecrecy(own.before, sharedSecrecy(before, after, own.after));
    const ofAfter = mergeSecrecy(own.after, sharedSecrecy(after, before, own.before));
    const shown = (value: Value, secrecy: Secrecy, names: Readonly<Record<string, string>> = {}): Plain =>
      toPlain(withNames(desired.type.properties, key, masked(value, secrecy), names));
    // If only a part of the value is masked, a change in that part would not show, so a note says so.
    const changesSecret =
      typeof ofBefore !== 'boolean' && !identical(secretParts(before, ofBefore), secretParts(after, ofAfter));
    const secretNote = changesSecret && `a secret in it ${certain ? 'changes' : 'may change'}`;
    return {
      name: key,
      before: shown(before, ofBefore, record?.names),
      after: shown(after, ofAfter, action === 'create' ? {} : desired.names),
      effect,
      certain,
      note: [note, secretNote].filter(Boolean).join('; ') || undefined,
      source: placeOf(target.propertySpans.get(key)),
    };
  });
}

/** All the properties that an object has and is to have, changed or not. A nested stack's are with its members. */
export function wholeProperties(
  { target, record }: Step,
  secrets: Secrets,
): { readonly before: PlainObject | null; readonly after: PlainObject | null } {
  const ofRecord = record ? secrets.secrecyOf(record) : false;
  const before = record?.kind === 'object' && { ...record, typeName: record.type, secrecy: ofRecord };
  const after = target?.isNested === false && target;
  const shown = (own: Side, other: Side | false): PlainObject => {
    const { properties, secrecy, names, typeName } = own;
    const shared = other
      ? sharedSecrecy(properties, other.properties, other.secrecy)
      : secrets.findIn(properties);
    const schema = typeNamed(typeName).properties;
    const entries = [...maskedEntries(properties, mergeSecrecy(secrecy, shared))];
    return Object.fromEntries(
      entries.map(([key, value]) => [key, toPlain(withNames(schema, String(key), value, names))]),
    );
  };
  return { before: before ? shown(before, after) : null, after: after ? shown(after, before) : null };
}

type Side = Pick<Target, 'typeName' | 'properties' | 'secrecy' | 'names'>;

/**
 * The properties that differ from their defaults. Listing the defaults too would bury what the template says.
 */
function chosenProperties({ type, properties }: Pick<Desired, 'type' | 'properties'>): [Scalar, Value][] {
  return [...properties].filter(
    ([key, value]) => !identical(value, fromPlain(propertyAt(type.properties, key)?.default)),
  );
}

/** The members of a group share their spans. */
const places = new WeakMap<Span, FilePosition>();

export function placeOf(span: Span | undefined): FilePosition | undefined {
  if (span && !places.has(span)) places.set(span, spanData(span));
  return span && places.get(span);
}
