import { findType, type Property, type Schema } from '../../resources/index.ts';
import type { Names } from '../names.ts';
import {
  field,
  itemsIn,
  leaf,
  list,
  mapItems,
  mapPairs,
  mapValues,
  pairsIn,
  renamed,
  type Tree,
  textIn,
} from '../text/tree.ts';
import { asCall, rewriteCall } from './call.ts';

/** A server's deprecated attributes, each with the network whose first address it gave. */
const FIRST_ADDRESSES = new Map([
  ['first_private_address', 'private'],
  ['first_public_address', 'public'],
]);

/** The properties in which groups define their members. */
const MEMBER_PROPERTIES = ['resource_def', 'resource'];

/** Gives properties and attributes in a HOT template their current names. */
export function renameDeprecated(root: Tree, names: Names): Tree {
  return mapValues(root, (section, name) => {
    if (name === 'resources') return withCurrentAttributes(mapValues(section, withCurrentProperties), names);
    return name === 'outputs' ? withCurrentAttributes(section, names) : section;
  });
}

function withCurrentProperties(resource: Tree): Tree {
  const type = findType(textIn(field(resource, 'type')) ?? '');
  if (!type) return resource;
  const inMembers = (value: Tree, name: string): Tree =>
    MEMBER_PROPERTIES.includes(name) ? withCurrentProperties(value) : value;
  return mapValues(resource, (value, key) =>
    key === 'properties' ? mapValues(inRecord(value, type.properties), inMembers) : value,
  );
}

function inRecord(tree: Tree, schema: Schema): Tree {
  const given = pairsIn(tree);
  return mapPairs(tree, (entry, name) => {
    const property = Object.hasOwn(schema, name) ? schema[name] : undefined;
    const current = property?.renamedTo ?? name;
    return renamed(entry, given.has(current) ? name : current, inProperty(entry.value, property));
  });
}

function inProperty(tree: Tree, property: Property | undefined): Tree {
  if (property?.fields) return inRecord(tree, property.fields);
  return property?.items ? mapItems(tree, (item) => inProperty(item, property.items)) : tree;
}

function withCurrentAttributes(tree: Tree, names: Names): Tree {
  const call = asCall(tree);
  const [resource, attribute, ...path] = (call?.name === 'get_attr' && itemsIn(call.args)) || [];
  const network = FIRST_ADDRESSES.get(textIn(attribute) ?? '');
  if (call && resource && network && names.typeOf('resource', textIn(resource)) === 'OS::Nova::Server') {
    const { span } = call.args;
    const steps = ['networks', network, 0n].map((step) => leaf(step, span));
    return rewriteCall(call, call.name, list([resource, ...steps, ...path], span));
  }
  const inner = (value: Tree): Tree => withCurrentAttributes(value, names);
  return tree.kind === 'list' ? mapItems(tree, inner) : mapValues(tree, inner);
}
