import type { Span } from './source.ts';
import { isDict, isList, type Opaque, type Scalar, type Value } from './value.ts';

/** A value that remembers where each of its parts was written. An alias shares its anchor's node. */
export type Node = ScalarNode | ListNode | MapNode;

export interface ScalarNode {
  readonly kind: 'scalar';
  readonly span: Span;
  readonly value: Scalar | Opaque;
  /** The text of an unquoted scalar that YAML read as something other than a string, such as `no`. */
  readonly spelling?: string;
}

export interface ListNode {
  readonly kind: 'list';
  readonly span: Span;
  readonly items: readonly Node[];
}

export interface MapNode {
  readonly kind: 'map';
  readonly span: Span;
  readonly entries: ReadonlyMap<Scalar, Entry>;
}

export interface Entry {
  readonly keySpan: Span;
  readonly value: Node;
}

export function toValue(node: Node): Value {
  switch (node.kind) {
    case 'scalar':
      return node.value;
    case 'list':
      return node.items.map(toValue);
    case 'map': {
      const value = new Map<Scalar, Value>();
      for (const [key, entry] of node.entries) value.set(key, toValue(entry.value));
      return value;
    }
  }
}

/** Wraps a computed value as a node. Every part gets `span` as its position. */
export function toNode(value: Value, span: Span): Node {
  if (isList(value)) return { kind: 'list', span, items: value.map((item) => toNode(item, span)) };
  if (!isDict(value)) return { kind: 'scalar', span, value };
  const entries = new Map<Scalar, Entry>();
  for (const [key, item] of value) entries.set(key, { keySpan: span, value: toNode(item, span) });
  return { kind: 'map', span, entries };
}

/** The node under `key`, if `node` is a map that has one. */
export function child(node: Node | undefined, key: Scalar): Node | undefined {
  return node?.kind === 'map' ? node.entries.get(key)?.value : undefined;
}

/** The node at the end of a path of keys and indexes or, if the path leads nowhere, the last one on the way. */
export function nodeNearest(root: Node, path: readonly (string | number)[]): Node {
  return path.reduce<Node>(
    (node, key) => (node.kind === 'list' ? node.items[Number(key)] : child(node, key)) ?? node,
    root,
  );
}
