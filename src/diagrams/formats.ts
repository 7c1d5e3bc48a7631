import { Multimap } from '../graph/index.ts';
import type { StepAction } from '../plan/index.ts';
import type { Box, Diagram } from './model.ts';

export const FORMATS = { svg: toSvg, dot: toDot, mermaid: toMermaid };

const FILLS: Readonly<Record<StepAction, string>> = {
  create: '#d3f2d6',
  import: '#d5eef5',
  keep: '#f4f4f4',
  update: '#fdf0c2',
  replace: '#efd9f7',
  delete: '#fad4d4',
  forget: '#d5eef5',
};

/** How a format writes each part. It is given names of its own, so that users' text is only ever a label. */
interface Notation {
  box(name: string, box: Box): string;
  frame(name: string, members: readonly string[]): string[];
  arrow(from: string, to: string): string;
}

function toDot(diagram: Diagram): string {
  // In a label, Graphviz also reads HTML entities.
  const escaped = (text: string): string => plain(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  const lines = linesOf(diagram, {
    box: (name, box) =>
      `${name} [label="${captionOf(box).map(escaped).join('\\n')}" fillcolor="${FILLS[box.action ?? 'keep']}"];`,
    frame: (name, members) => [
      `subgraph cluster_${name} {`,
      '  style=rounded; color="#999999";',
      ...indented(members),
      '}',
    ],
    arrow: (from, to) => `${from} -> ${to};`,
  });
  const style = [
    'rankdir=LR;',
    'node [shape=box style="rounded,filled" fontname=Helvetica fontsize=11];',
    'edge [color="#777777"];',
  ];
  return ['digraph {', ...indented([...style, ...lines]), '}'].join('\n');
}

function toMermaid(diagram: Diagram): string {
  const escaped = (text: string): string =>
    plain(text).replace(/[^\p{L}\p{N} _.:/-]/gu, (sign) => `#${sign.codePointAt(0)};`);
  const lines = linesOf(diagram, {
    box: (name, box) =>
      `${name}["${captionOf(box).map(escaped).join('<br>')}"]${box.action ? `:::${box.action}` : ''}`,
    frame: (name, members) => [`subgraph in_${name} [" "]`, ...indented(members), 'end'],
    arrow: (from, to) => `${from} --> ${to}`,
  });
  const actions = new Set(diagram.boxes.flatMap(({ action }) => action ?? []));
  const styles = [...actions].map((action) => `classDef ${action} fill:${FILLS[action]},color:#000`);
  return ['flowchart LR', ...indented([...lines, ...styles])].join('\n');
}

async function toSvg(diagram: Diagram): Promise<string> {
  const { instance } = await import('@viz-js/viz');
  return (await instance()).renderString(toDot(diagram), { format: 'svg' }).trimEnd();
}

function linesOf({ boxes, arrows }: Diagram, notation: Notation): string[] {
  const names = new Map(boxes.map(({ id }, index) => [id, `n${index}`]));
  const members = new Multimap<string | undefined, Box>();
  for (const box of boxes) members.add(box.within, box);
  const nameOf = (id: string): string => names.get(id) as string;
  const draw = (box: Box): string[] => {
    const [own, inner] = [notation.box(nameOf(box.id), box), [...members.get(box.id)].flatMap(draw)];
    return inner.length > 0 ? notation.frame(nameOf(box.id), [own, ...inner]) : [own];
  };
  return [
    ...[...members.get(undefined)].flatMap(draw),
    ...arrows.map(([from, to]) => notation.arrow(nameOf(from), nameOf(to))),
  ];
}

/** The action is spelt out, for those who cannot tell the colours apart. */
function captionOf({ label, detail, action = 'keep' }: Box): string[] {
  return action === 'keep' ? [label, detail] : [label, detail, action];
}

function plain(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
