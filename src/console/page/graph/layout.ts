import { Graph, layout, type Point } from '@dagrejs/dagre';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rectangle extends Size {
  readonly left: number;
  readonly top: number;
}

export interface Shape extends Size {
  readonly id: string;
  readonly needs: readonly string[];
}

export interface Layout extends Size {
  readonly boxes: ReadonlyMap<string, Rectangle>;
  /** Each `path` is SVG's. */
  readonly edges: readonly { readonly from: string; readonly to: string; readonly path: string }[];
}

/** The room that one row of boxes takes. */
interface Row {
  readonly top: number;
  readonly bottom: number;
}

const MARGIN = 12;
/** An edge meets a box no nearer to its corner than this. */
const CORNER = 14;

/** Puts each shape below all that it needs. */
export function layOut(shapes: readonly Shape[]): Layout {
  const graph = new Graph().setGraph({
    nodesep: 22,
    edgesep: 8,
    ranksep: 52,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  // Dagre keeps nodes in plain objects, where a user's name such as "constructor" is not safe.
  const nodes = new Map(shapes.map(({ id }, index) => [id, `n${index}`]));
  const nodeOf = (id: string): string => nodes.get(id) ?? '';
  for (const { id, width, height } of shapes) graph.setNode(nodeOf(id), { width, height });
  for (const { id, needs } of shapes)
    for (const needed of needs) graph.setEdge(nodeOf(needed), nodeOf(id), {});
  layout(graph);

  const rows = new Map<number, Row>();
  for (const { id, height } of shapes.toSorted((left, right) => left.height - right.height)) {
    const { y } = graph.node(nodeOf(id));
    rows.set(y, { top: y - height / 2, bottom: y + height / 2 });
  }
  const boxOf = ({ id, width, height }: Shape): Rectangle => {
    const { x, y } = graph.node(nodeOf(id));
    return { left: x - width / 2, top: rows.get(y)?.top ?? 0, width, height };
  };
  const boxes = new Map(shapes.map((shape) => [shape.id, boxOf(shape)]));

  const edgeOf = (from: string, to: string): Layout['edges'][number] => {
    const [source, target] = [boxes.get(from), boxes.get(to)] as [Rectangle, Rectangle];
    const points: Point[] = graph.edge(nodeOf(from), nodeOf(to)).points.slice(1, -1);
    const firstRow = rows.get(graph.node(nodeOf(from)).y) as Row;
    const passed = points.flatMap(({ x, y }) => (rows.has(y) ? { x, ...(rows.get(y) as Row) } : []));
    const stops = [
      {
        x: nearest(source, passed[0]?.x ?? middleOf(target)),
        top: source.top + source.height,
        bottom: firstRow.bottom,
      },
      ...passed,
      { x: nearest(target, passed.at(-1)?.x ?? middleOf(source)), top: target.top, bottom: target.top },
    ];
    return { from, to, path: pathThrough(stops) };
  };
  const edges = shapes.flatMap(({ id, needs }) => needs.map((needed) => edgeOf(needed, id)));
  const { width, height } = graph.graph();
  return { width, height, boxes, edges };
}

/** Goes straight down through each row, in the lane that was kept free for it, and bends only between rows. */
function pathThrough(stops: readonly (Row & { readonly x: number })[]): string {
  return stops
    .map(({ x, top, bottom }, index) => {
      const before = stops[index - 1];
      if (!before) return `M${x} ${top} V${bottom}`;
      const bend = (before.bottom + top) / 2;
      return `C${before.x} ${bend} ${x} ${bend} ${x} ${top} V${bottom}`;
    })
    .join(' ');
}

function middleOf({ left, width }: Rectangle): number {
  return left + width / 2;
}

/** Where an edge that heads for `x` meets the box. Edges fan out, so that each can be followed. */
function nearest(box: Rectangle, x: number): number {
  const reach = box.width / 2 - CORNER;
  return middleOf(box) + Math.max(-reach, Math.min(reach, (x - middleOf(box)) / 4));
}
