import { type Dict, fail } from '../document/index.ts';
import {
  type AnyProps,
  type Claim,
  findType,
  type GuestChannel,
  haveKnownShape,
  type Instance,
  isReservedName,
  type NestedType,
  type ObjectType,
  templateResource,
  toProps,
} from '../resources/index.ts';
import { formsOf, isExternal, type ResourceRecord, TEMPLATE_TYPE } from '../state/index.ts';

export type DeployableType = ObjectType | NestedType;

export function typeNamed(name: string): DeployableType {
  const type = name === TEMPLATE_TYPE ? templateResource : findType(name);
  if (type && type.kind !== 'described') return type;
  if (!isReservedName(name)) {
    fail('missing-plugin', `The stack holds an object of the type ${name}, whose plug-in is not loaded.`, {
      hint: 'Nothing is lost.',
      remedy: { action: 'load-plugin' },
      facts: { type: name },
    });
  }
  return fail('state-too-new', `The state holds a ${name}, which this release cannot manage.`, {
    hint: 'Upgrade Hearth.',
  });
}

/** The type of the record's object, or `undefined` if the record is a nested stack's. */
export function objectTypeOf(record: Pick<ResourceRecord, 'type'>): ObjectType | undefined {
  const type = typeNamed(record.type);
  return type.kind === 'object' ? type : undefined;
}

export function propsOf(type: DeployableType, properties: Dict): AnyProps {
  return toProps(type.properties, properties);
}

/** The properties as a type's planning hooks take them, or `undefined` if unknown values hide their shape. */
export function knownProps(type: DeployableType, properties: Dict): AnyProps | undefined {
  return haveKnownShape(type.properties, properties) ? propsOf(type, properties) : undefined;
}

/** A record as its type's handlers see it. */
export function instanceOf(
  type: ObjectType,
  record: ResourceRecord,
  properties: Dict = record.properties,
): Instance<AnyProps, unknown> {
  return {
    id: record.phase.id ?? '',
    props: propsOf(type, properties),
    data: record.data,
    forms: formsOf(record).map((form) => propsOf(type, form)),
  };
}

export function claimsOf(record: ResourceRecord): Claim<AnyProps>[] {
  const type = objectTypeOf(record);
  if (!type?.planning?.claims || isExternal(record)) return [];
  return formsOf(record).flatMap((form) => type.planning?.claims?.(propsOf(type, form)) ?? []);
}

export function holdsData(record: ResourceRecord): boolean {
  const type = objectTypeOf(record);
  return type?.deletion?.holdsData?.(propsOf(type, record.properties)) ?? false;
}

export function usesChannel(record: ResourceRecord, ...wanted: GuestChannel[]): boolean {
  const type = objectTypeOf(record);
  const uses = type?.guest?.channels?.(propsOf(type, record.properties)) ?? [];
  return uses.some(({ channel }) => wanted.includes(channel));
}

/** Whether the template chooses the ids of this type's objects, as it does a key pair's. */
export function hasChosenId(type: string): boolean {
  return Boolean(objectTypeOf({ type })?.naming?.provides?.nameIsId);
}
