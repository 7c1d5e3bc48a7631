import { isList, toPlain } from '../document/index.ts';
import { PROJECT_FIELDS, STACK_FIELDS, TARGET_FIELDS } from '../project/index.ts';
import {
  allTypes,
  type Property,
  type PropertyType,
  type ResourceType,
  type Schema,
} from '../resources/index.ts';
import { DIALECTS, isRemoved } from '../template/index.ts';
// Not from the index, which would load the engine and the sandbox.
import { CASE_FIELDS, TEST_FILE_FIELDS } from '../testing/schema.ts';
import { changeNotes } from './changes.ts';

type JsonSchema = Readonly<Record<string, unknown>>;

const DRAFT = 'http://json-schema.org/draft-07/schema#';
const CALL = { $ref: '#/definitions/call' };
const MAP = { type: ['object', 'null'] };

/** What Heat turns into each type. */
const TAKEN_FOR: Readonly<Record<PropertyType, readonly string[] | undefined>> = {
  string: ['string', 'integer', 'boolean'],
  integer: ['number', 'string', 'boolean'],
  number: ['number', 'string', 'boolean'],
  boolean: ['boolean', 'string'],
  list: ['array'],
  map: ['object'],
  any: undefined,
};

/** For editors. It knows less than `validate`, and takes anything for a type that is not built in. */
export function templateSchema(): JsonSchema {
  const hot = DIALECTS.filter(({ family }) => family === 'hot');
  const functions = DIALECTS.flatMap((dialect) =>
    [...dialect.functions].filter(([, meaning]) => !isRemoved(meaning)),
  );
  const types = allTypes();
  const parameter = {
    type: 'object',
    required: ['type'],
    additionalProperties: false,
    properties: {
      type: { enum: ['string', 'number', 'boolean', 'comma_delimited_list', 'json'] },
      ...anything('label', 'description', 'default', 'hidden', 'immutable', 'constraints', 'tags'),
    },
  };
  const hotKeys = anything(
    'metadata',
    'depends_on',
    'deletion_policy',
    'update_policy',
    'external_id',
    'condition',
    'description',
  );
  const cfnKeys = anything(
    'Metadata',
    'DependsOn',
    'DeletionPolicy',
    'UpdatePolicy',
    'Condition',
    'Description',
  );
  return {
    $schema: DRAFT,
    title: 'A Heat template',
    type: 'object',
    properties: {
      heat_template_version: {
        enum: hot.flatMap(({ version, release }) => (release ? [version, release] : version)),
      },
      ...anything('description', 'parameter_groups', 'conditions'),
      parameters: { ...MAP, additionalProperties: parameter },
      resources: { ...MAP, additionalProperties: resourceSchema(types, 'type', 'properties', hotKeys) },
      outputs: {
        ...MAP,
        additionalProperties: { properties: anything('value', 'description', 'condition') },
      },
      Resources: { ...MAP, additionalProperties: resourceSchema(types, 'Type', 'Properties', cfnKeys) },
    },
    definitions: {
      call: {
        type: 'object',
        minProperties: 1,
        maxProperties: 1,
        properties: anything(...functions.map(([name]) => name)),
        additionalProperties: false,
      },
      ...Object.fromEntries(
        types.map(({ type, properties, open }) => [
          type,
          open?.properties ? {} : orCall({ ...MAP, ...fieldsSchema(properties, orCall) }),
        ]),
      ),
    },
  };
}

export function projectSchema(): JsonSchema {
  const stacks = mapOf(STACK_FIELDS);
  const root = mapOf(PROJECT_FIELDS, { stacks, targets: mapOf(TARGET_FIELDS, { stacks }) });
  return { $schema: DRAFT, title: 'A Hearth project', ...root };
}

export function testSchema(): JsonSchema {
  return {
    $schema: DRAFT,
    title: 'Tests of a template',
    ...mapOf(TEST_FILE_FIELDS, { cases: mapOf(CASE_FIELDS) }),
  };
}

/** @param entries For each of these fields, which are maps with any keys, the schema of every value. */
function mapOf(fields: Schema, entries: Record<string, JsonSchema> = {}): JsonSchema {
  const { properties, ...rest } = fieldsSchema(fields, (schema) => schema);
  const refined = Object.entries(entries).map(([key, additionalProperties]) => [
    key,
    { ...properties[key], additionalProperties },
  ]);
  return { ...MAP, ...rest, properties: { ...properties, ...Object.fromEntries(refined) } };
}

function resourceSchema(
  types: readonly ResourceType[],
  typeKey: string,
  propertiesKey: string,
  others: JsonSchema,
): JsonSchema {
  const listed = types
    .filter(({ support }) => support !== 'hidden')
    .map(({ type, doc }) => ({ const: type, description: doc }));
  return {
    type: 'object',
    required: [typeKey],
    additionalProperties: false,
    properties: { [typeKey]: { anyOf: [...listed, { type: 'string' }] }, [propertiesKey]: {}, ...others },
    allOf: types.map(({ type }) => ({
      if: { required: [typeKey], properties: { [typeKey]: { const: type } } },
      // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword.
      then: { properties: { [propertiesKey]: { $ref: `#/definitions/${type}` } } },
    })),
  };
}

type Widen = (schema: JsonSchema) => JsonSchema;

function fieldsSchema(fields: Schema, widen: Widen): JsonSchema & { properties: Record<string, JsonSchema> } {
  const entries = Object.entries(fields).filter(([, { unimplemented }]) => !unimplemented);
  const renamed = new Set(entries.map(([, { renamedTo }]) => renamedTo));
  return {
    properties: Object.fromEntries(
      entries.map(([name, property]) => [name, propertySchema(property, widen)]),
    ),
    required: entries
      .filter(([name, { required, default: given }]) => required && given === undefined && !renamed.has(name))
      .map(([name]) => name),
    additionalProperties: false,
  };
}

function propertySchema(property: Property, widen: Widen): JsonSchema {
  const { type, doc, items, fields, constraints = [], support = 'supported' } = property;
  const allowed = type === 'string' ? constraints.find((one) => one.kind === 'values')?.allowed : undefined;
  const literal = {
    type: TAKEN_FOR[type] && [...TAKEN_FOR[type], 'null'],
    // Heat compares a value as text, so numbers among these are only offered.
    ...(isList(allowed) && {
      [allowed.some((one) => /^\d/.test(String(one))) ? 'examples' : 'enum']: [...allowed.map(toPlain), null],
    }),
    ...(items && { items: propertySchema(items, widen) }),
    ...(fields && fieldsSchema(fields, widen)),
  };
  return {
    description: [doc, ...changeNotes(property)].filter(Boolean).join(' ') || undefined,
    default: property.default,
    deprecated: support !== 'supported' || undefined,
    ...widen(literal),
  };
}

function orCall(literal: JsonSchema): JsonSchema {
  return { anyOf: [literal, CALL] };
}

function anything(...keys: string[]): JsonSchema {
  return Object.fromEntries(keys.map((key) => [key, {}]));
}
