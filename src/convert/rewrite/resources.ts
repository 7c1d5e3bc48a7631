import { field, leaf, mapPairs, mapValues, type Pair, renamed, type Tree, textIn } from '../text/tree.ts';
import type { RewriteContext } from './context.ts';
import { convertValue } from './functions.ts';

export const INCLUDE = '__include__';

const RESOURCE_KEYS = new Map([
  ['Type', 'type'],
  ['Properties', 'properties'],
  ['Metadata', 'metadata'],
  ['DependsOn', 'depends_on'],
  ['DeletionPolicy', 'deletion_policy'],
  ['UpdatePolicy', 'update_policy'],
  ['Description', 'description'],
  ['Condition', 'condition'],
]);

const OUTPUT_KEYS = new Map([
  ['Value', 'value'],
  ['Description', 'description'],
  ['Condition', 'condition'],
]);

export function convertResource(resource: Pair, context: RewriteContext): Tree {
  const isCfn = context.from.family === 'cfn';
  const isInclude = textIn(field(resource.value, 'Type')) === 'FileInclude';
  return mapPairs(resource.value, (entry, name) => {
    if (name === INCLUDE) return convertInclude(entry, context);
    if (isInclude && name === 'SubKey') return { ...entry, value: convertSubKey(entry.value) };
    const key = isCfn ? RESOURCE_KEYS.get(name) : name;
    const converted = convertField(entry, key ?? name, context);
    if (isInclude && name === 'Parameters') return renamed(converted, 'parameters');
    if (key || isInclude) return converted;
    context.keepAsComment(converted, resource, 'means nothing in a resource');
    return [];
  });
}

export function convertOutput(output: Pair, context: RewriteContext): Tree {
  return mapPairs(output.value, (entry, name) => {
    if (name === INCLUDE) return convertInclude(entry, context);
    const key = context.from.family === 'cfn' ? OUTPUT_KEYS.get(name) : name;
    if (key) return convertField(entry, key, context);
    // A key that CloudFormation ignores, such as `value`, may mean something in HOT.
    context.keepAsComment(convertField(entry, name, context), output, 'means nothing in an output');
    return [];
  });
}

function convertField(entry: Pair, key: string, context: RewriteContext): Pair {
  if (key === 'condition')
    context.requires(({ features }) => features.has('conditions'), 'a condition', entry.key.span);
  return renamed(entry, key, convertValue(entry.value, context, key === 'condition'));
}

/** Converts merge.py's `__include__`, assuming that the included file is converted too. */
export function convertInclude(include: Pair, context: RewriteContext): Pair {
  const value = mapValues(include.value, (setting, name) => {
    if (name === 'subkey') return convertSubKey(setting);
    return name === 'params' ? mapValues(setting, (param) => convertValue(param, context)) : setting;
  });
  return { ...include, value };
}

/**
 * Converts an include's `subkey`: a dotted path to a section, a name and one of its keys in the included
 * template.
 */
function convertSubKey(subKey: Tree): Tree {
  const [section = '', ...steps] = textIn(subKey)?.split('.') ?? [];
  if (!/^(?:Parameters|Resources|Outputs)$/.test(section)) return subKey;
  const inner = steps.map((step, index) =>
    index === 1 ? (RESOURCE_KEYS.get(step) ?? OUTPUT_KEYS.get(step) ?? step) : step,
  );
  return leaf([section.toLowerCase(), ...inner].join('.'), subKey.span);
}
