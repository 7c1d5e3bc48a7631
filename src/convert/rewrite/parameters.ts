import { toText } from '../../document/index.ts';
import { parseNumber } from '../../template/index.ts';
import {
  type Collection,
  dataOf,
  isMerge,
  leaf,
  list,
  map,
  nameOf,
  type Pair,
  pair,
  pairsIn,
  renamed,
  type Tree,
  textIn,
} from '../text/tree.ts';
import type { RewriteContext } from './context.ts';

const TYPES = new Map([
  ['string', 'string'],
  ['number', 'number'],
  ['boolean', 'boolean'],
  ['json', 'json'],
  ['commadelimitedlist', 'comma_delimited_list'],
]);

/** Maps each CloudFormation constraint key to its HOT constraint and, for a range or length, to `min` or `max`. */
const CONSTRAINTS = new Map<string, readonly [kind: string, bound?: string]>([
  ['MinValue', ['range', 'min']],
  ['MaxValue', ['range', 'max']],
  ['MinLength', ['length', 'min']],
  ['MaxLength', ['length', 'max']],
  ['AllowedValues', ['allowed_values']],
  ['AllowedPattern', ['allowed_pattern']],
]);

const EXPLANATION = 'ConstraintDescription';

function isConstraintKey(name: string): boolean {
  return CONSTRAINTS.has(name) || name === EXPLANATION;
}

/** @param written The parameter's declaration, or one that it merges. */
export function convertParameter(
  parameter: Pair,
  context: RewriteContext,
  written: Tree = parameter.value,
): Tree {
  if (written.kind !== 'map') return written;
  const tree = withOwnConstraints(written);
  const own = (tree.entries as readonly Pair[]).filter((entry) => isConstraintKey(nameOf(entry)));
  const entries = (tree.entries as readonly Pair[]).flatMap((entry) => {
    if (isMerge(entry)) return { ...entry, value: convertParameter(parameter, context, entry.value) };
    if (entry === own[0]) return constraints(map(own, tree.span), parameter, context);
    return own.includes(entry) ? [] : plainField(entry, context);
  });
  return { ...tree, entries };
}

/**
 * Moves constraints that `<<` merges in into the parameter's own map. HOT holds all constraints under one
 * key, so a merge cannot add to them.
 */
function withOwnConstraints(tree: Collection): Collection {
  const merges = tree.entries.filter(isMerge);
  const hasOwn = tree.entries.some((entry) => isConstraintKey(nameOf(entry)));
  const clashes = merges.some(
    ({ value }) => value.kind === 'list' || (hasOwn && [...pairsIn(value).keys()].some(isConstraintKey)),
  );
  return clashes ? { ...tree, entries: [...pairsIn(tree).values()] } : tree;
}

function plainField(entry: Pair, { found }: RewriteContext): Pair {
  const name = nameOf(entry);
  const { span } = entry.value;
  const text = toText(dataOf(entry.value));
  if (/^(?:Default|Description|Label)$/.test(name)) return renamed(entry, name.toLowerCase());
  if (name === 'NoEcho') {
    const isBoolean = typeof dataOf(entry.value) === 'boolean';
    return renamed(entry, 'hidden', isBoolean ? entry.value : leaf(text.toLowerCase() === 'true', span));
  }
  const type = name === 'Type' ? TYPES.get(text.toLowerCase()) : undefined;
  if (type) return renamed(entry, 'type', leaf(type, span));
  const subject = name === 'Type' ? `parameter type "${text}"` : `key "${name}" for a parameter`;
  found.error('no-hot-form', `Heat has no ${subject}, in either format.`, { span: entry.key.span });
  return entry;
}

function constraints(keys: Tree, parameter: Pair, context: RewriteContext): Pair[] {
  const given = pairsIn(keys);
  const explanation = given.get(EXPLANATION);
  const byKind = new Map<string, Pair[]>();
  for (const [name, entry] of given) {
    const [kind, bound] = CONSTRAINTS.get(name) ?? [];
    if (kind)
      byKind.set(kind, [
        ...(byKind.get(kind) ?? []),
        renamed(entry, bound ?? kind, bound ? asNumber(entry.value) : entry.value),
      ]);
  }
  const items = [...byKind].map(([kind, entries]) => {
    const [first] = entries as [Pair];
    const { span } = first.key;
    const rule =
      nameOf(first) === kind
        ? first
        : pair(
            kind,
            map(
              entries.map(({ key, value }) => ({ key, value })),
              span,
              true,
            ),
          );
    return map([rule, ...(explanation ? [renamed(explanation, 'description')] : [])], span);
  });
  const [first] = items;
  if (first) return [pair('constraints', list(items, first.span, false))];
  if (explanation) context.keepAsComment(explanation, parameter, 'describes no constraint');
  return [];
}

function asNumber(tree: Tree): Tree {
  const number = parseNumber(textIn(tree) ?? '');
  return number === undefined ? tree : leaf(number, tree.span);
}

/** Converts each entry of `Mappings` to a json parameter whose default is the mapping. */
export function mappingsAsParameters(mappings: Tree, { mappings: names }: RewriteContext): Pair[] {
  return [...pairsIn(mappings)].map(([name, entry]) => {
    const { span } = entry.key;
    const fields = [pair('type', leaf('json', span)), pair('default', entry.value, span)];
    return renamed(entry, names.get(name) ?? name, map(fields, entry.value.span));
  });
}
