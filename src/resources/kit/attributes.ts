import type { PropertyType } from './property.ts';
import type { Attribute } from './type.ts';

type FieldFacts<P> = readonly [type: PropertyType, doc: string, changesWith?: readonly (keyof P & string)[]];
type Readable = Readonly<Record<string, unknown>>;

/** Attributes that are the fields of the same names in the service's view of the object. */
export function fieldAttributes<P>(
  fields: Readonly<Record<string, FieldFacts<P>>>,
): Record<string, Attribute<P, Readable, undefined>> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, [type, doc, changesWith]]) => [
      name,
      { type, doc, changesWith, live: (live: Readable) => live[name] ?? null },
    ]),
  );
}

/** For a type whose `show` would give a secret away. */
export const SECRET_SHOW = { secret: true, support: 'hidden' } as const;
