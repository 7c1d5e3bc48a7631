import { child, type Entry, fail, type MapNode, type Node, type Scalar } from '../document/index.ts';

export function stringIn(node: Node | undefined): string | undefined {
  return node?.kind === 'scalar' && typeof node.value === 'string' ? node.value : undefined;
}

/** The entries of what must be a map, if it is there at all. */
export function entriesIn(node: Node | undefined, subject: string): ReadonlyMap<Scalar, Entry> {
  if (!node || (node.kind === 'scalar' && node.value === null)) return new Map();
  if (node.kind === 'map') return node.entries;
  return fail('bad-structure', `${subject} must be a map.`, { span: node.span });
}

/** A copy of `node` with `entry` at the end of `path`. Maps on the way are made if they are missing. */
export function withEntry(node: Node, [key = null, ...rest]: readonly Scalar[], entry: Entry): MapNode {
  const entries = new Map(entriesIn(node, `What holds "${key}"`));
  const inner = child(node, key) ?? { kind: 'map', span: node.span, entries: new Map() };
  const keySpan = entries.get(key)?.keySpan ?? entry.keySpan;
  entries.set(key, rest.length === 0 ? entry : { keySpan, value: withEntry(inner, rest, entry) });
  return { kind: 'map', span: node.span, entries };
}

/** A copy of `node` with `change` applied to each item or value. */
export function mapChildren(node: Node, change: (inner: Node, key?: Scalar) => Node): Node {
  if (node.kind === 'scalar') return node;
  if (node.kind === 'list') return { ...node, items: node.items.map((item) => change(item)) };
  const entries = new Map<Scalar, Entry>();
  for (const [key, { keySpan, value }] of node.entries)
    entries.set(key, { keySpan, value: change(value, key) });
  return { ...node, entries };
}
