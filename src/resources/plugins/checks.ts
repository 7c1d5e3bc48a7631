import { didYouMean } from '../../document/index.ts';
import type { Property, Schema } from '../kit/index.ts';
import { isReservedName } from '../registry.ts';
import type * as Public from './public.ts';

export type Definition = Public.Definition<Public.Schema, unknown>;

const NEEDED_HANDLERS = ['create', 'find', 'read', 'delete'] as const;
const DEFINITION_KEYS = [
  ...NEEDED_HANDLERS,
  ...['type', 'doc', 'properties', 'attributes', 'finish', 'update', 'holdsData'],
];
const PROPERTY_KEYS = [
  ...['type', 'items', 'fields'],
  ...['doc', 'required', 'default', 'onChange', 'constraints', 'secret'],
];
const ATTRIBUTE_KEYS = ['doc', 'secret', 'live'];

/**
 * Checks a definition at load time, since a plug-in may be plain JavaScript. It also refuses the keys that
 * only built-in types may use.
 */
export function checkDefinition(definition: Definition): void {
  const { type, doc, attributes = {} } = definition;
  const properties = definition.properties as unknown as Schema;
  requireThat(/^\w+(::\w+)+$/.test(type), `The name "${type}" must be of the form Acme::Mail::Box.`);
  requireThat(!isReservedName(type), `The name "${type}" must not begin with OS:: or AWS::.`);
  checkKeys(definition, DEFINITION_KEYS, type);
  requireThat(typeof doc === 'string', `${type} needs "doc".`);
  requireThat(properties, `${type} needs "properties".`);
  for (const handler of NEEDED_HANDLERS)
    requireThat(typeof definition[handler] === 'function', `${type} needs the handler "${handler}".`);

  for (const [name, property] of Object.entries(properties)) {
    checkProperty(property, `The property "${name}" of ${type}`);
    requireThat(
      property.onChange !== 'update' || definition.update,
      `${type} needs the handler "update", since "${name}" changes in place.`,
    );
  }
  for (const [name, attribute] of Object.entries(attributes)) {
    const subject = `The attribute "${name}" of ${type}`;
    requireThat(name !== 'show', `${subject} is one that every type has already.`);
    checkKeys(attribute, ATTRIBUTE_KEYS, subject);
    requireThat(typeof attribute.live === 'function', `${subject} needs "live".`);
  }
}

function checkProperty(property: Property, subject: string): void {
  requireThat(property?.type, `${subject} must be made with the kit's "p".`);
  checkKeys(property, PROPERTY_KEYS, subject);
  requireThat(
    ['update', 'replace', 'refuse', undefined].includes(property.onChange),
    `${subject} must have "update", "replace" or "refuse" as its onChange.`,
  );
  if (property.items) checkProperty(property.items, subject);
  for (const field of Object.values(property.fields ?? {})) checkProperty(field, subject);
}

function checkKeys(object: object, known: readonly string[], subject: string): void {
  for (const key of Object.keys(object))
    requireThat(
      known.includes(key),
      `${subject} cannot have "${key}". ${didYouMean(key, known) ?? ''}`.trim(),
    );
}

function requireThat(condition: unknown, message: string): void {
  if (!condition) throw new Error(message);
}
