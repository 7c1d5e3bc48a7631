import {
  type Diagnostics,
  type Entry,
  fail,
  type MapNode,
  type Node,
  type Scalar,
} from '../document/index.ts';
import { Budget } from './limits.ts';
import { MERGE_MAP } from './merge-map.ts';
import { stringIn } from './nodes.ts';

/** For each scaled name, the number of the copy that is being made. */
type Copies = ReadonlyMap<string, number>;

interface Variant {
  readonly text: string;
  readonly copies: Copies;
}

/** Repeats whatever starts with `NAME0` as `NAME0`, `NAME1` and so on, for each name in `counts`. */
export function scale(template: Node, counts: ReadonlyMap<string, number>, found: Diagnostics): Node {
  return new Scaler(counts, found).visit(template, new Map(), 0);
}

class Scaler {
  readonly #budget = new Budget();

  constructor(
    private readonly counts: ReadonlyMap<string, number>,
    private readonly found: Diagnostics,
  ) {}

  visit(node: Node, copies: Copies, depth: number): Node {
    this.#budget.spend(node.span, depth, stringIn(node));
    if (node.kind === 'map') return this.#map(node, node.entries.has(MERGE_MAP) ? new Map() : copies, depth);
    if (node.kind === 'list')
      return { ...node, items: node.items.flatMap((item) => this.#item(item, copies, depth)) };

    const variants = this.#variants(node.value, copies);
    if (!variants) return node;
    const [only] = variants;
    if (only && variants.length === 1) return { ...node, value: only.text };
    return fail(
      'bad-scale',
      `"${node.value}" stands for ${variants.length} copies here, where only one fits.`,
      {
        span: node.span,
        hint: `Put it in a list or under a ${MERGE_MAP}, or move it into a resource that is scaled with it.`,
      },
    );
  }

  #item(item: Node, copies: Copies, depth: number): Node[] {
    const variants = this.#variants(stringIn(item), copies);
    if (!variants) return [this.visit(item, copies, depth + 1)];
    return variants.map(({ text }) => {
      this.#budget.spend(item.span, depth, text);
      return { kind: 'scalar', span: item.span, value: text };
    });
  }

  #map(node: MapNode, copies: Copies, depth: number): MapNode {
    const entries = new Map<Scalar, Entry>();
    for (const [written, { keySpan, value }] of node.entries) {
      for (const variant of this.#variants(written, copies) ?? [{ text: written, copies }]) {
        this.#budget.spend(keySpan, depth, variant.text);
        const entry = { keySpan, value: this.visit(value, variant.copies, depth + 1) };
        const earlier = entries.get(variant.text);
        if (earlier) this.#warnOfOverlap(variant.text, earlier, entry);
        entries.set(variant.text, entry);
      }
    }
    return { ...node, entries };
  }

  /** What a string becomes, or `undefined` if it is not scaled. */
  #variants(text: unknown, copies: Copies): Variant[] | undefined {
    if (typeof text !== 'string') return undefined;
    for (const [name, count] of this.counts) {
      if (!text.startsWith(name) || text[name.length] !== '0') continue;
      const numbered = (number: number): string => name + number + text.slice(name.length + 1);
      const current = copies.get(name);
      if (current !== undefined) return [{ text: numbered(current), copies }];
      return Array.from({ length: count }, (_, number) => ({
        text: numbered(number),
        copies: new Map(copies).set(name, number),
      }));
    }
    return undefined;
  }

  #warnOfOverlap(key: Scalar, earlier: Entry, later: Entry): void {
    this.found.warn('merge-overlap', `After scaling there are two called "${key}", and this one counts.`, {
      span: later.keySpan,
      related: [{ span: earlier.keySpan, message: 'the one that is ignored' }],
      concealed: true,
    });
  }
}
