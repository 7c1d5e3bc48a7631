import {
  PARAMETER_TYPE_FOR,
  type Property,
  type PropertyType,
  type ResourceType,
  type Schema,
} from '../../resources/index.ts';
import type { Constraint, ParameterType } from '../../template/index.ts';
import { cfnConstraints, PARAMETER_TYPES } from './validation.ts';

/** A type as the API shows it, whether it is built in or one of the operator's templates. */
export type ShownType = Pick<ResourceType, 'doc' | 'support' | 'properties' | 'attributes'>;

const SHOW = { type: 'map', doc: 'All that the cloud says of the object.' } as const;

function hotTypeOf(type: PropertyType): ParameterType {
  return PARAMETER_TYPE_FOR[type] ?? 'json';
}

export function typeSchema(name: string, type: ShownType, withDescription: boolean): object {
  return {
    resource_type: name,
    properties: mapOf(propertiesOf(type), (_, property) => propertySchema(property)),
    attributes: mapOf(attributesOf(type), (_, { doc = '', type }) => ({ description: doc, type })),
    support_status: {
      status: (type.support ?? 'supported').toUpperCase(),
      message: null,
      version: null,
      previous_status: null,
    },
    description: withDescription ? type.doc : undefined,
  };
}

/** A template with one resource of the type, a parameter for each property and an output for each attribute. */
export function hotSkeleton(name: string, type: ShownType): object {
  const resource = resourceName(name);
  const parameter = ({ type, doc, default: given, constraints = [] }: Property): object => ({
    type: hotTypeOf(type),
    description: doc,
    default: given,
    constraints: constraints.length > 0 ? constraints.map(constraintSchema) : undefined,
  });
  return {
    heat_template_version: '2016-10-14',
    description: `Initial template of ${resource}`,
    parameters: mapOf(propertiesOf(type), (_, property) => parameter(property)),
    resources: {
      [resource]: { type: name, properties: mapOf(propertiesOf(type), (key) => ({ get_param: key })) },
    },
    outputs: {
      ...mapOf(attributesOf(type), (key, { doc }) => ({
        description: doc,
        value: { get_attr: [resource, key] },
      })),
      'OS::stack_id': { value: { get_resource: resource } },
    },
  };
}

export function cfnSkeleton(name: string, type: ShownType): object {
  const resource = resourceName(name);
  const parameter = ({ type, doc, default: given, constraints = [] }: Property): object => ({
    Type: PARAMETER_TYPES[hotTypeOf(type)],
    Description: doc,
    Default: given,
    ...cfnConstraints(constraints.filter(({ kind }) => kind !== 'custom')),
  });
  const reference = (key: string, { type }: Property): object =>
    type === 'list' ? { 'Fn::Split': [',', { Ref: key }] } : { Ref: key };
  return {
    HeatTemplateFormatVersion: '2012-12-12',
    Description: `Initial template of ${resource}`,
    Parameters: mapOf(propertiesOf(type), (_, property) => parameter(property)),
    Resources: { [resource]: { Type: name, Properties: mapOf(propertiesOf(type), reference) } },
    Outputs: {
      ...mapOf(attributesOf(type), (key, { doc }) => ({
        Description: doc,
        Value: { 'Fn::GetAtt': [resource, key] },
      })),
      'OS::stack_id': { Value: { Ref: resource } },
    },
  };
}

function resourceName(type: string): string {
  return type.split('::').at(-1) ?? type;
}

function mapOf<T>(entries: readonly [string, T][], describe: (key: string, item: T) => object): object {
  return Object.fromEntries(entries.map(([key, item]) => [key, describe(key, item)]));
}

function propertiesOf({ properties }: ShownType): [string, Property][] {
  return Object.entries(properties).filter(
    ([, { support, unimplemented }]) => support !== 'hidden' && !unimplemented,
  );
}

function attributesOf({
  attributes,
}: ShownType): [string, Pick<Property, 'doc'> & { type?: PropertyType }][] {
  const listed = Object.entries(attributes ?? {}).filter(([, { support }]) => support !== 'hidden');
  return [...listed, ['show', SHOW]];
}

function propertySchema(property: Property): object {
  const { type, doc, items, fields, constraints = [], required = false, onChange } = property;
  const inner: Schema | undefined = fields ?? (items && { '*': items });
  return {
    type,
    description: doc,
    default: property.default,
    schema: inner && mapOf(Object.entries(inner), (_, field) => propertySchema(field)),
    constraints: constraints.length > 0 ? constraints.map(constraintSchema) : undefined,
    required,
    update_allowed: onChange === 'update',
    immutable: onChange === 'refuse',
  };
}

function constraintSchema(constraint: Constraint): object {
  const { description } = constraint;
  switch (constraint.kind) {
    case 'range':
    case 'length':
      return { [constraint.kind]: { min: constraint.min, max: constraint.max }, description };
    case 'modulo':
      return { modulo: { step: constraint.step, offset: constraint.offset }, description };
    case 'values':
      return { allowed_values: constraint.allowed, description };
    case 'pattern':
      return { allowed_pattern: constraint.pattern, description };
    case 'custom':
      return { custom_constraint: constraint.name, description };
  }
}
