import {
  field,
  leaf,
  map,
  mapPairs,
  mapValues,
  type Pair,
  pairsIn,
  renamed,
  type Tree,
} from '../text/tree.ts';
import type { RewriteContext } from './context.ts';
import { convertValue } from './functions.ts';
import { convertParameter, mappingsAsParameters } from './parameters.ts';
import { convertInclude, convertOutput, convertResource, INCLUDE } from './resources.ts';

/**
 * Converts a template to the context's target version. What that version cannot express is reported to the
 * context.
 */
export function convertTemplate(root: Tree, context: RewriteContext): Tree {
  const isCfn = context.from.family === 'cfn';
  if (isCfn) nameMappings(root, context);
  return mapPairs(root, (section, name) => {
    if (name === context.from.versionKey) return version(section, context);
    if (name === INCLUDE) return convertInclude(section, context);
    return isCfn ? cfnSection(section, name, root, context) : body(section, name, context);
  });
}

function version(section: Pair, { from, to }: RewriteContext): Pair {
  if (from === to) return section;
  return renamed(section, to.versionKey, { ...leaf(to.version, section.value.span), isBare: true });
}

/** Chooses a parameter name for each mapping: its own name, unless that is taken. */
function nameMappings(root: Tree, { mappings }: RewriteContext): void {
  const namesIn = (section: string): string[] => [...pairsIn(field(root, section)).keys()];
  const used = new Set([...namesIn('Parameters'), ...namesIn('Resources')]);
  const others = new Set(namesIn('Mappings'));
  for (const mapping of others) {
    let name = mapping;
    while (used.has(name) || (name !== mapping && others.has(name))) name += 'Mapping';
    used.add(name);
    mappings.set(mapping, name);
  }
}

function cfnSection(section: Pair, name: string, root: Tree, context: RewriteContext): Pair | Pair[] {
  switch (name) {
    case 'Parameters':
      return parameters(section, eachDefinition(section.value, convertParameter, context), root, context);
    case 'Mappings':
      if (field(root, 'Parameters') || context.mappings.size === 0) return [];
      return parameters(section, map([], section.value.span), root, context);
    case 'Description':
    case 'Conditions':
    case 'Resources':
    case 'Outputs':
      return body(section, name.toLowerCase(), context);
    default:
      context.found.error('no-hot-form', `A CloudFormation template for Heat has no section "${name}".`, {
        span: section.key.span,
      });
      return section;
  }
}

function parameters(section: Pair, declared: Tree, root: Tree, context: RewriteContext): Pair {
  const mappings = field(root, 'Mappings');
  const added = mappings ? mappingsAsParameters(mappings, context) : [];
  if (added.length === 0) return renamed(section, 'parameters', declared);
  const holder = declared.kind === 'map' && declared.entries.length > 0 ? declared : map([], declared.span);
  return renamed(section, 'parameters', { ...holder, entries: [...holder.entries, ...added] });
}

function body(section: Pair, name: string, context: RewriteContext): Pair {
  const { key, value } = section;
  switch (name) {
    case 'resources':
      return renamed(section, name, eachDefinition(value, convertResource, context));
    case 'outputs':
      return renamed(section, name, eachDefinition(value, convertOutput, context));
    case 'conditions':
      context.requires(({ features }) => features.has('conditions'), 'conditions', key.span);
      return renamed(
        section,
        name,
        mapValues(value, (condition) => convertValue(condition, context, true)),
      );
    default:
      return renamed(section, name);
  }
}

function eachDefinition(
  section: Tree,
  convert: (definition: Pair, context: RewriteContext) => Tree,
  context: RewriteContext,
): Tree {
  return mapPairs(section, (entry, name) =>
    name === INCLUDE ? convertInclude(entry, context) : { ...entry, value: convert(entry, context) },
  );
}
