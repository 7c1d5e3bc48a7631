import { type DocumentSymbol, SymbolKind } from 'vscode-languageserver';
import { child, keyText, type Node } from '../../document/index.ts';
import { stringIn } from '../../template/index.ts';
import { rangeOf } from './ranges.ts';

const KINDS = [SymbolKind.Namespace, SymbolKind.Object];

/** The keys of a document down to a depth. One that holds a `type` shows it. */
export function outlineOf(node: Node | undefined, maxDepth: number, depth: number = 0): DocumentSymbol[] {
  if (node?.kind !== 'map' || depth === maxDepth) return [];
  return [...node.entries].map(([key, { keySpan, value }]) => {
    const detail = stringIn(child(value, 'type') ?? child(value, 'Type'));
    return {
      name: keyText(key).trim() || '""',
      ...(detail && { detail }),
      kind: KINDS[depth] ?? SymbolKind.Key,
      range: rangeOf({ ...keySpan, end: Math.max(keySpan.end, value.span.end) }),
      selectionRange: rangeOf(keySpan),
      // What an alias stands for is written elsewhere.
      children: value.span.start < keySpan.start ? [] : outlineOf(value, maxDepth, depth + 1),
    };
  });
}
