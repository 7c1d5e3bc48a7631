import type { Contributions } from './contributions.ts';
import type { PropertyType } from './property.ts';
import type { Attribute } from './type.ts';

type Readable = Readonly<Record<string, unknown>>;
type FieldFacts<P> = readonly [
  type: PropertyType,
  doc: string,
  changesWith?: readonly (keyof P & string)[] | undefined,
  contributions?: Contributions<P, Readable, undefined>,
];

/** The fields that services change with no request from the stack. */
const VOLATILE_FIELDS = ['status', 'serial', 'dns_assignment', 'password_expires_at', 'consumers'];

/** Attributes that are the fields of the same names in the service's view of the object. */
export function fieldAttributes<P>(
  fields: Readonly<Record<string, FieldFacts<P>>>,
): Record<string, Attribute<P, Readable, undefined>> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, [type, doc, changesWith, contributions]]) => [
      name,
      {
        type,
        doc,
        changesWith,
        contributions,
        isVolatile: VOLATILE_FIELDS.includes(name),
        live: (live: Readable) => live[name] ?? null,
      },
    ]),
  );
}

/** Makes the attribute `show` secret, for a type whose objects contain a secret. */
export const SECRET_SHOW = { secret: true, support: 'hidden', isVolatile: true } as const;
