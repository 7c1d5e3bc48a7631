import { compareText, fail, type Plain } from '../document/index.ts';
import {
  allTypes,
  findType,
  nounOf,
  type Property,
  type PropertyType,
  type ResourceType,
  type Schema,
  type Support,
  successorOf,
  suggestType,
} from '../resources/index.ts';
import { demandOf } from '../template/index.ts';
import { changeNotes, effectLabel, typeChangeNote, usualEffect } from './changes.ts';

/** These are printed as JSON, so their fields are public. */
export interface TypeSummary {
  readonly name: string;
  readonly deployable: boolean;
  readonly support: Support;
  readonly description: string;
  /** For a type of a retired service: what to use in its place. */
  readonly instead: string | undefined;
}

export interface TypeDetail extends TypeSummary {
  /** What holds for a change to any of its properties. */
  readonly changeNote: string | undefined;
  readonly properties: readonly PropertySummary[];
  readonly attributes: readonly { readonly name: string; readonly description: string | undefined }[];
}

export interface PropertySummary {
  readonly name: string;
  readonly type: PropertyType;
  readonly required: boolean;
  readonly default: Plain | undefined;
  readonly onChange: 'update' | 'replace' | 'refuse';
  /** What a change usually does, in a word or two. */
  readonly change: string;
  readonly support: Support;
  readonly renamedTo: string | undefined;
  readonly description: string | undefined;
  /** All that there is to say of it, the description included, as sentences. */
  readonly notes: string;
  /** The keys of a map, or of each map in a list. */
  readonly fields: readonly PropertySummary[];
}

export function listTypes(): TypeSummary[] {
  return allTypes()
    .map(summarise)
    .sort((left, right) => compareText(left.name, right.name));
}

export function describeType(name: string): TypeDetail {
  const type = findType(name);
  if (!type) {
    fail('unknown-type', `There is no resource type "${name}".`, { hint: suggestType(name) });
  }
  const attributes = Object.entries(type.attributes ?? {})
    .filter(([attribute]) => attribute !== 'show')
    .map(([attribute, { doc }]) => ({
      name: attribute,
      description: doc,
    }));
  return {
    ...summarise(type),
    changeNote: typeChangeNote(type),
    properties: summariseSchema(type.properties),
    attributes,
  };
}

function summarise({ type, kind, support = 'supported', doc }: ResourceType): TypeSummary {
  return {
    name: type,
    deployable: kind !== 'described',
    support,
    description: doc,
    instead: successorOf(type),
  };
}

function summariseSchema(schema: Schema): PropertySummary[] {
  return Object.entries(schema).map(([name, property]) => ({
    name,
    type: property.type,
    required: property.required ?? false,
    default: property.default,
    onChange: usualEffect(property).effect,
    change: effectLabel(usualEffect(property)),
    support: property.support ?? 'supported',
    renamedTo: property.renamedTo,
    description: property.doc,
    notes: notesOn(property, changeNotes(property)),
    fields: summariseSchema(property.fields ?? property.items?.fields ?? {}),
  }));
}

/** @param onChange The sentences about what a change does. */
export function notesOn(property: Property, onChange: readonly string[] = []): string {
  const { required, renamedTo, support = 'supported', lookup, constraints = [], undeployable } = property;
  if (property.unimplemented) return 'As in Heat, a template that gives it is refused.';
  if (renamedTo) return `An old name for "${renamedTo}".`;
  const demands = constraints.filter((one) => one.kind !== 'custom' || one.name !== lookup).map(demandOf);
  const notes = [
    required && 'Required.',
    property.doc,
    lookup && `Give the name or id of the ${nounOf(lookup)}.`,
    demands.length > 0 && `It must ${demands.join(' and ')}.`,
    property.default !== undefined && `Default: ${JSON.stringify(property.default)}.`,
    support !== 'supported' && `It is ${support}.`,
    undeployable && `It cannot be deployed. ${undeployable}`,
    ...onChange,
    property.history,
  ];
  return notes.filter(Boolean).join(' ');
}
