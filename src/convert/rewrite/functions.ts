import { itemsIn, leaf, map, mapItems, mapValues, pair, type Tree, textIn } from '../text/tree.ts';
import { hasFunction } from '../versions.ts';
import { asCall, replaceCall, rewriteCall, type WrittenCall } from './call.ts';
import type { RewriteContext } from './context.ts';
import { convertRef } from './ref.ts';
import { convertAttributePath, convertSelect } from './select.ts';

/** Converts one call to HOT. Its arguments have already been converted. */
type Rule = (call: WrittenCall, context: RewriteContext, inCondition: boolean) => Tree;

const FACADE_PARTS = new Map([
  ['Metadata', 'metadata'],
  ['DeletionPolicy', 'deletion_policy'],
  ['UpdatePolicy', 'update_policy'],
]);

const RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ['Ref', convertRef],
  ['Fn::Select', convertSelect],
  ['get_attr', convertAttributePath],
  ['Fn::FindInMap', findInMap],
  ['Fn::Replace', replace],
  ['Fn::Split', split],
  ['Fn::GetAZs', withoutHotForm],
  ['Fn::MemberListToMap', withoutHotForm],
  // Heat's Fn::Base64 returns its argument unchanged, so the call is dropped.
  ['Fn::Base64', (call) => replaceCall(call, call.args)],
  ['Fn::GetAtt', (call) => rewriteCall(call, 'get_attr')],
  ['Fn::Join', (call) => rewriteCall(call, 'list_join')],
  ['Fn::ResourceFacade', facade],
  ['Fn::If', conditional],
  ['Fn::Equals', (call) => rewriteCall(call, 'equals')],
  ['Fn::And', (call) => rewriteCall(call, 'and')],
  ['Fn::Or', (call) => rewriteCall(call, 'or')],
  ['Fn::Not', not],
]);

/** Converts every call in `tree`, the innermost first. */
export function convertValue(tree: Tree, context: RewriteContext, inCondition: boolean = false): Tree {
  const inner = (value: Tree): Tree => convertValue(value, context, inCondition);
  const call = asCall(tree);
  if (!call) return tree.kind === 'list' ? mapItems(tree, inner) : mapValues(tree, inner);

  const { name } = call;
  const { from } = context;
  if (!from.functions.has(name) && !(inCondition && from.conditionFunctions.has(name))) {
    checkData(call, context);
    return rewriteCall(call, name, inner(call.args));
  }
  const isBranch = name === 'Fn::If' || name === 'if';
  const args = isBranch
    ? mapItems(call.args, (item, index) => convertValue(item, context, index === 0))
    : inner(call.args);
  return (
    RULES.get(name)?.({ ...call, args, entry: { ...call.entry, value: args } }, context, inCondition) ??
    rewriteCall(call, name, args)
  );
}

/** Checks that a map which was plain data does not become a function call in the target version. */
function checkData({ name, entry }: WrittenCall, { from, to, found }: RewriteContext): void {
  const { span } = entry.key;
  if (to.functions.has(name)) {
    found.error(
      'becomes-function',
      `"${name}" is plain data here, and would be a function in HOT ${to.version}.`,
      {
        span,
        hint: 'Add a second key to the map, or move it into the default of a json parameter.',
      },
    );
  } else if (name.startsWith('Fn::')) {
    const message = `Heat has no function ${name} in ${from.versionKey} ${from.version}, so it stays as plain data.`;
    found.warn('left-unconverted', message, { span });
  }
}

function findInMap(call: WrittenCall, { mappings, found }: RewriteContext): Tree {
  const written = textIn(itemsIn(call.args)?.[0]);
  const name = mappings.get(written ?? '');
  const mayBeRenamed =
    written === undefined && [...mappings].some(([mapping, parameter]) => mapping !== parameter);
  if ((written !== undefined && name === undefined) || mayBeRenamed) {
    found.error('no-hot-form', 'This does not name one of the Mappings of this file outright.', {
      span: call.args.span,
    });
  }
  const renamedFirst = (item: Tree, index: number): Tree =>
    index === 0 && name !== undefined && name !== written ? leaf(name, item.span) : item;
  return rewriteCall(call, 'get_param', mapItems(call.args, renamedFirst));
}

function replace(call: WrittenCall, context: RewriteContext): Tree {
  const [params, template, ...others] = itemsIn(call.args) ?? [];
  if (!params || !template || others.length > 0) return malformed(call, context, 'a map and a string');
  return rewriteCall(
    call,
    'str_replace',
    map([pair('params', params), pair('template', template)], call.args.span),
  );
}

function split(call: WrittenCall, context: RewriteContext): Tree {
  if (hasFunction(context.to, call.name)) return withoutHotForm(call, context);
  context.requires((version) => hasFunction(version, 'str_split'), call.name, call.entry.key.span);
  return rewriteCall(call, 'str_split');
}

function facade(call: WrittenCall): Tree {
  const part = FACADE_PARTS.get(textIn(call.args) ?? '');
  return rewriteCall(call, 'resource_facade', part ? leaf(part, call.args.span) : call.args);
}

function conditional(call: WrittenCall, context: RewriteContext): Tree {
  context.requires((version) => hasFunction(version, 'if'), call.name, call.entry.key.span);
  return rewriteCall(call, 'if');
}

function not(call: WrittenCall, context: RewriteContext): Tree {
  const [condition, ...others] = itemsIn(call.args) ?? [];
  return condition && others.length === 0
    ? rewriteCall(call, 'not', condition)
    : malformed(call, context, 'one condition');
}

/** Handles a CloudFormation function that has no HOT equivalent, and that only the first HOT version accepts. */
function withoutHotForm(call: WrittenCall, context: RewriteContext): Tree {
  const { name, entry } = call;
  const { span } = entry.key;
  context.requires((version) => hasFunction(version, name), name, span);
  if (hasFunction(context.to, name)) {
    context.found.warn(
      'left-unconverted',
      `${name} is left as it is, which needs HOT ${context.to.version}.`,
      {
        span,
        hint: 'To move to a newer version, take the value from a parameter.',
      },
    );
  }
  return rewriteCall(call, name);
}

function malformed(call: WrittenCall, { found }: RewriteContext, wanted: string): Tree {
  found.error('bad-arguments', `The function ${call.name} needs a list of ${wanted}.`, {
    span: call.entry.key.span,
  });
  return call.tree;
}
