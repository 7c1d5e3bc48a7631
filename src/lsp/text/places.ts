import { keyText, type Node, type Span } from '../../document/index.ts';

export type Key = string | number;

/** A key or a scalar of a document, with the way that leads to it. */
export interface Place {
  /** From the root down to the scalar, or to the map that has the key. */
  readonly keys: readonly Key[];
  /** The root, and the node that each of `keys` leads to. */
  readonly nodes: readonly Node[];
  readonly isKey: boolean;
  readonly text: string;
  readonly span: Span;
}

/** Every key and scalar, in the order that they are written. */
export function placesIn(root: Node | undefined): Place[] {
  const places: Place[] = [];
  const visit = (node: Node, keys: readonly Key[], above: readonly Node[]): void => {
    const nodes = [...above, node];
    if (node.kind === 'scalar') {
      const text = typeof node.value === 'string' ? node.value : textAt(node.span);
      places.push({ keys, nodes, isKey: false, text, span: node.span });
    } else if (node.kind === 'list') {
      for (const [index, item] of node.items.entries()) visit(item, [...keys, index], nodes);
    } else {
      for (const [key, { keySpan, value }] of node.entries) {
        const text = keyText(key);
        places.push({ keys, nodes, isKey: true, text, span: keySpan });
        visit(value, [...keys, text], nodes);
      }
    }
  };
  if (root) visit(root, [], []);
  return places;
}

export function placeAt(root: Node | undefined, offset: number): Place | undefined {
  return placesIn(root).find(({ span }) => touches(span, offset));
}

export function touches({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}

export function textAt({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

/** The spans without repeats. A YAML alias makes one span turn up in several places. */
export function distinctSpans(spans: readonly Span[]): Span[] {
  return [...new Map(spans.map((span) => [spanId(span), span])).values()];
}

export function spanId({ source, start }: Span): string {
  return `${start} ${source.name}`;
}
