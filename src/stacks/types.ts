import { compareText, fail, type Plain } from '../document/index.ts';
import {
  allTypes,
  findType,
  type PropertyType,
  type ResourceType,
  type Schema,
  type Support,
  suggestType,
} from '../resources/index.ts';

/** These are printed as JSON, so their fields are public. */
export interface TypeSummary {
  readonly name: string;
  readonly deployable: boolean;
  readonly support: Support;
  readonly description: string;
}

export interface TypeDetail extends TypeSummary {
  readonly properties: readonly PropertySummary[];
  readonly attributes: readonly { readonly name: string; readonly description: string | undefined }[];
}

export interface PropertySummary {
  readonly name: string;
  readonly type: PropertyType;
  readonly required: boolean;
  readonly default: Plain | undefined;
  readonly onChange: 'update' | 'replace' | 'refuse';
  readonly support: Support;
  readonly renamedTo: string | undefined;
  readonly description: string | undefined;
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
  const attributes = Object.entries(type.attributes ?? {}).map(([attribute, { doc }]) => ({
    name: attribute,
    description: doc,
  }));
  return { ...summarise(type), properties: summariseSchema(type.properties), attributes };
}

function summarise({ type, kind, support = 'supported', doc }: ResourceType): TypeSummary {
  return { name: type, deployable: kind !== 'described', support, description: doc };
}

function summariseSchema(schema: Schema): PropertySummary[] {
  return Object.entries(schema).map(([name, property]) => ({
    name,
    type: property.type,
    required: property.required ?? false,
    default: property.default,
    onChange: property.onChange ?? 'replace',
    support: property.support ?? 'supported',
    renamedTo: property.renamedTo,
    description: property.doc,
    fields: summariseSchema(property.fields ?? property.items?.fields ?? {}),
  }));
}
