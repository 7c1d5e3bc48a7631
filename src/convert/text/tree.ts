import { keyText, type Scalar, type Span, type Value } from '../../document/index.ts';

/**
 * A syntax tree that can be edited and printed again. Nodes that were read keep their source position and are
 * printed by copying; new nodes have none. An alias is the same tree as its anchor.
 */
export type Tree = Leaf | Collection;

interface Part {
  /** The source position of this node, or of the node that it replaces. */
  readonly span: Span;
  readonly anchor?: string | undefined;
  readonly written?: Written | undefined;
}

export interface Leaf extends Part {
  readonly kind: 'scalar';
  readonly value: Scalar;
  /** Printed without quotes, although YAML may take it for a date or, as a key, for a merge. */
  readonly isBare?: boolean;
}

export interface Collection extends Part {
  readonly kind: 'list' | 'map';
  readonly entries: readonly TreeEntry[];
  /** The collection is written in brackets, and so is everything inside it. */
  readonly isFlow: boolean;
}

export interface TreeEntry {
  /** The entry's key. A list's entries have none. */
  readonly key?: Leaf | undefined;
  readonly value: Tree;
  readonly slot?: Slot | undefined;
}

export interface Pair extends TreeEntry {
  readonly key: Leaf;
}

/** Where a value's own text is, without its anchor and tag. */
export interface Written {
  readonly start: number;
  readonly end: number;
  /** The column of the value's key or dash. When that moves, the value's lines move as far. */
  readonly owner: number;
  readonly inFlow: boolean;
  readonly tag: string | undefined;
  /** For a collection, the positions of its original entries. */
  readonly slots: readonly Slot[];
}

/** Where an entry's text is. The offsets are in the order of the text. */
export interface Slot {
  /**
   * The end of the previous entry. Any comma, blank lines, comments and indentation come between here and
   * `start`.
   */
  readonly lead: number;
  readonly start: number;
  readonly keyEnd: number;
  /** The offset after the colon or dash. */
  readonly gap: number;
  readonly valueStart: number;
  readonly valueEnd: number;
  /** The end of the entry, including any comment on its last line. */
  readonly end: number;
  readonly owner: number;
  readonly inFlow: boolean;
  readonly isFirst: boolean;
  readonly isAlias: boolean;
  readonly original: Tree;
}

export interface Comment {
  readonly at: number;
  readonly text: string;
  /** The comment has a line to itself, and so describes what follows it. */
  readonly standsAlone: boolean;
}

export function leaf(value: Scalar, span: Span): Leaf {
  return { kind: 'scalar', value, span };
}

export function list(items: readonly Tree[], span: Span, isFlow: boolean = true): Collection {
  return { kind: 'list', entries: items.map((value) => ({ value })), span, isFlow };
}

export function map(entries: readonly TreeEntry[], span: Span, isFlow: boolean = false): Collection {
  return { kind: 'map', entries, span, isFlow };
}

export function pair(key: string, value: Tree, span: Span = value.span): Pair {
  return { key: leaf(key, span), value };
}

export function renamed(entry: Pair, key: string, value: Tree = entry.value): Pair {
  return { ...entry, key: key === nameOf(entry) ? entry.key : leaf(key, entry.key.span), value };
}

export function nameOf({ key }: TreeEntry): string {
  return keyText(key?.value ?? null);
}

export function isMerge({ key }: TreeEntry): boolean {
  return key?.value === '<<' && key.isBare === true;
}

export function textIn(tree: Tree | undefined): string | undefined {
  return tree?.kind === 'scalar' && typeof tree.value === 'string' ? tree.value : undefined;
}

export function itemsIn(tree: Tree | undefined): Tree[] | undefined {
  return tree?.kind === 'list' ? tree.entries.map(({ value }) => value) : undefined;
}

/** A map's effective entries by name, including those that `<<` merges in. */
export function pairsIn(tree: Tree | undefined): Map<string, Pair> {
  const entries = tree?.kind === 'map' ? (tree.entries as readonly Pair[]) : [];
  const merged = entries.filter(isMerge).flatMap(({ value }) => itemsIn(value)?.reverse() ?? [value]);
  const own = entries.filter((entry) => !isMerge(entry));
  const all = [...merged.flatMap((source) => [...pairsIn(source).values()]), ...own];
  return new Map(all.map((entry) => [nameOf(entry), entry]));
}

export function field(tree: Tree | undefined, name: string): Tree | undefined {
  return pairsIn(tree).get(name)?.value;
}

/** Changes each item of a list. Anything else is left as it is. */
export function mapItems(tree: Tree, change: (item: Tree, index: number) => Tree): Tree {
  if (tree.kind !== 'list') return tree;
  return {
    ...tree,
    entries: tree.entries.map((entry, index) => ({ ...entry, value: change(entry.value, index) })),
  };
}

/**
 * Replaces each entry of a map, and of the maps that it merges, with any number of entries. Other trees are
 * kept.
 */
export function mapPairs(tree: Tree, change: (entry: Pair, name: string) => Pair | readonly Pair[]): Tree {
  if (tree.kind !== 'map') return tree;
  const inMerged = (value: Tree): Tree =>
    value.kind === 'list' ? mapItems(value, inMerged) : mapPairs(value, change);
  const entries = (tree.entries as readonly Pair[]).flatMap((entry) =>
    isMerge(entry) ? { ...entry, value: inMerged(entry.value) } : change(entry, nameOf(entry)),
  );
  return { ...tree, entries };
}

export function mapValues(tree: Tree, change: (value: Tree, name: string) => Tree): Tree {
  return mapPairs(tree, (entry, name) => ({ ...entry, value: change(entry.value, name) }));
}

/** The tree's value as Heat reads it, with every key a string. */
export function dataOf(tree: Tree): Value {
  if (tree.kind === 'scalar') return tree.value;
  return (
    itemsIn(tree)?.map(dataOf) ??
    new Map([...pairsIn(tree)].map(([name, { value }]) => [name, dataOf(value)]))
  );
}
