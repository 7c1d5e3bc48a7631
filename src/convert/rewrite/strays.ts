import { itemsIn, mapItems, mapPairs, mapValues, pairsIn, renamed, type Tree } from '../text/tree.ts';
import { asCall } from './call.ts';
import type { RewriteContext } from './context.ts';

/**
 * Reports each function that has other keys beside it: Heat reads that as plain data, and it is nearly always
 * an indentation mistake. A join of computed values is useless as data, so it gets HOT's name, and works once
 * the indentation is fixed.
 */
export function reviewStrayFunctions(root: Tree, context: RewriteContext): Tree {
  return mapValues(root, (section, name) =>
    name === 'resources' || name === 'outputs' ? review(section, context) : section,
  );
}

function review(tree: Tree, context: RewriteContext): Tree {
  if (tree.kind === 'list') return mapItems(tree, (item) => review(item, context));
  const pairs = pairsIn(tree);
  return mapPairs(tree, (entry, name) => {
    const value = review(entry.value, context);
    if (pairs.size === 1 || !name.startsWith('Fn::') || !context.from.functions.has(name))
      return { ...entry, value };
    const isRenamed = name === 'Fn::Join' && !pairs.has('list_join') && holdsCall(value, context);
    const outcome = isRenamed ? 'still is, but its key is now list_join' : 'is left as it is';
    context.found.warn(
      'function-with-siblings',
      `${name} is not the only key of its map, so it was data. It ${outcome}.`,
      {
        span: entry.key.span,
        hint: 'Check the indentation of the keys beside it.',
      },
    );
    return renamed(entry, isRenamed ? 'list_join' : name, value);
  });
}

function holdsCall(tree: Tree, context: RewriteContext): boolean {
  return (
    itemsIn(tree)?.some((item) => holdsCall(item, context)) ??
    context.to.functions.has(asCall(tree)?.name ?? '')
  );
}
