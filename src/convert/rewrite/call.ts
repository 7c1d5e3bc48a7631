import { type Collection, isMerge, map, nameOf, type Pair, pair, renamed, type Tree } from '../text/tree.ts';

/** A map of one entry, which may be the call of a function. */
export interface WrittenCall {
  readonly name: string;
  readonly args: Tree;
  readonly entry: Pair;
  readonly tree: Collection;
}

export function asCall(tree: Tree | undefined): WrittenCall | undefined {
  if (tree?.kind !== 'map' || tree.entries.length !== 1) return undefined;
  const entry = tree.entries[0] as Pair;
  return isMerge(entry) ? undefined : { name: nameOf(entry), args: entry.value, entry, tree };
}

/** Rewrites a call with another function's name or other arguments, keeping its position and layout. */
export function rewriteCall({ tree, entry }: WrittenCall, name: string, args: Tree = entry.value): Tree {
  return { ...tree, entries: [renamed(entry, name, args)] };
}

/** Any value in a call's place. It takes over the call's anchor, so that aliases follow. */
export function replaceCall({ tree }: WrittenCall, value: Tree): Tree {
  return { ...value, anchor: tree.anchor ?? value.anchor };
}

export function newCall(name: string, args: Tree): Tree {
  return map([pair(name, args)], args.span, true);
}
