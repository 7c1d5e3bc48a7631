import { findType } from '../../resources/index.ts';
import { isPerMember } from '../groups.ts';
import { field, itemsIn, leaf, list, map, pair, type Tree, textIn } from '../text/tree.ts';
import { hasFunction } from '../versions.ts';
import { asCall, newCall, replaceCall, rewriteCall, type WrittenCall } from './call.ts';
import type { RewriteContext } from './context.ts';

const SELECT = 'Fn::Select';

/** A YAQL expression that does what `Fn::Select` does with a list, a map or an empty value. */
const SELECT_IN_YAQL =
  "let(of => $.data.of, at => $.data.at) -> switch(not $of => '', isDict($of) => $of.get($at, ''), " +
  "int($at) < len($of) and int($at) >= -len($of) => $of[int($at)], true => '')";

export function convertSelect(call: WrittenCall, context: RewriteContext): Tree {
  const [index, collection, ...others] = itemsIn(call.args) ?? [];
  if (!index || !collection || others.length > 0) {
    context.found.error('bad-arguments', `The function ${SELECT} needs a list of an index and a list.`, {
      span: call.entry.key.span,
    });
    return call.tree;
  }
  const inner = asCall(collection);
  const isComputed = inner && (context.to.functions.has(inner.name) || inner.name === 'Merge::Map');
  const folded = isComputed ? asPath(call, index, inner, context) : asItem(call, index, collection);
  return folded ?? unfolded(call, index, collection, context);
}

/**
 * Keeps the meaning of a `get_attr` path into a group. From HOT 2014-10-16 the path is followed in each
 * member, where it used to be followed in the list of all members.
 */
export function convertAttributePath(call: WrittenCall, context: RewriteContext): Tree {
  const { from, to, names } = context;
  const args = itemsIn(call.args) ?? [];
  const [resource, attribute] = args.map(textIn);
  const meaningMoves = from.version < '2014-10-16' && to !== from && args.length > 2;
  if (!meaningMoves || !isPerMember(names.typeOf('resource', resource), attribute))
    return rewriteCall(call, call.name);

  const { span } = call.args;
  const selectIn = (collection: Tree, index: Tree): Tree => {
    const select = asCall(newCall(SELECT, list([index, collection], span))) as WrittenCall;
    return unfolded(select, index, collection, context);
  };
  return replaceCall(call, args.slice(2).reduce(selectIn, newCall(call.name, list(args.slice(0, 2), span))));
}

function asItem(call: WrittenCall, index: Tree, collection: Tree): Tree | undefined {
  if (index.kind !== 'scalar') return undefined;
  const [key, position] = [textIn(index), positionIn(index)];
  const nothing = leaf('', call.tree.span);
  if (collection.kind === 'map' && key !== undefined)
    return replaceCall(call, field(collection, key) ?? nothing);
  if (collection.kind !== 'list' || position === undefined) return undefined;
  return replaceCall(call, itemsIn(collection)?.at(Number(position)) ?? nothing);
}

function asPath(
  call: WrittenCall,
  index: Tree,
  inner: WrittenCall,
  context: RewriteContext,
): Tree | undefined {
  const steps = itemsIn(inner.args) ?? [inner.args];
  const step = nextStep(inner.name, steps, index, context);
  return step && rewriteCall(call, inner.name, list([...steps, step], call.args.span));
}

/** The argument to append to a call of `name` so that it selects `index` itself, or `undefined` if it cannot. */
function nextStep(
  name: string,
  steps: readonly Tree[],
  index: Tree,
  context: RewriteContext,
): Tree | undefined {
  if (name === 'get_attr') return attributeStep(steps, index, context);
  if (name === 'str_split') return steps.length === 2 ? asNumber(index) : undefined;
  if (name !== 'get_param') return undefined;
  const parameter = textIn(steps[0]);
  if (steps.length > 1) return index;
  // On a string parameter, a path would index the characters, whereas Fn::Select parses the string as JSON.
  const isCollection = /^(?:json|comma_?delimited_?list)$/i.test(
    context.names.typeOf('parameter', parameter) ?? '',
  );
  return isCollection && !context.names.isSubstituted(parameter ?? '') ? index : undefined;
}

/** `get_attr` takes only an integer for a list and only a string for a map, where `Fn::Select` takes "0" for both. */
function attributeStep(steps: readonly Tree[], index: Tree, { names }: RewriteContext): Tree | undefined {
  const type = names.typeOf('resource', textIn(steps[0]));
  const attribute = textIn(steps[1]);
  if (steps.length < 2 || isPerMember(type, attribute)) return undefined;
  const shape = steps.length === 2 ? findType(type ?? '')?.attributes?.[attribute ?? '']?.type : undefined;
  if (shape === 'string') return undefined;
  if (shape === 'map') return index;
  if (index.kind === 'scalar') return asNumber(index);
  const parameter = asCall(index)?.name === 'get_param' ? textIn(asCall(index)?.args) : undefined;
  return names.typeOf('parameter', parameter)?.toLowerCase() === 'number' ? index : undefined;
}

function positionIn(index: Tree): bigint | undefined {
  if (index.kind !== 'scalar') return undefined;
  if (typeof index.value === 'string')
    return /^-?\d{1,15}$/.test(index.value) ? BigInt(index.value) : undefined;
  return typeof index.value === 'bigint' ? index.value : undefined;
}

function asNumber(index: Tree): Tree {
  const position = textIn(index) === undefined ? undefined : positionIn(index);
  return position === undefined ? index : leaf(position, index.span);
}

/** Converts an `Fn::Select` that no path can replace. It is kept if the target has it, and else becomes YAQL. */
function unfolded(call: WrittenCall, index: Tree, collection: Tree, context: RewriteContext): Tree {
  const { span } = call.entry.key;
  const source = asCall(collection)?.name;
  const subject = `this ${SELECT}${source ? ` over ${source}` : ''}`;
  if (hasFunction(context.to, SELECT)) {
    context.found.warn('left-unconverted', `No path can stand for ${subject}, so it is left as it is.`, {
      span,
      hint: source === 'Merge::Map' ? 'It becomes a plain item if you convert after merging.' : undefined,
    });
    return rewriteCall(call, SELECT);
  }
  const readsJson = isText(collection, context);
  const canSay = (version: RewriteContext['to']): boolean =>
    hasFunction(version, SELECT) || (!readsJson && hasFunction(version, 'yaql'));
  context.requires(canSay, readsJson ? `${subject}, which reads a string as JSON` : subject, span);
  const data = map([pair('of', collection), pair('at', index)], span);
  return rewriteCall(
    call,
    'yaql',
    map([pair('expression', leaf(SELECT_IN_YAQL, span)), pair('data', data)], span),
  );
}

function isText(tree: Tree, { names }: RewriteContext): boolean {
  const { name, args } = asCall(tree) ?? {};
  if (name === 'get_param') return names.typeOf('parameter', textIn(args))?.toLowerCase() === 'string';
  if (name !== 'get_attr')
    return textIn(tree) !== undefined || /^(?:list_join|str_replace|get_file)$/.test(name ?? '');
  const [resource, attribute] = (itemsIn(args) ?? []).map(textIn);
  return findType(names.typeOf('resource', resource) ?? '')?.attributes?.[attribute ?? '']?.type === 'string';
}
