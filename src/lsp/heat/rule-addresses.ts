import { child, keyText, listed, type Node, type Span } from '../../document/index.ts';
import { matchOf, type Pattern, toAddress } from '../../state/index.ts';
import { stringIn } from '../../template/index.ts';
import type { Renaming } from '../language.ts';
import { textAt } from '../text/places.ts';
import type { Edit } from '../text/ranges.ts';
import type { Document } from '../workspace/workspace.ts';
import type { Move } from './moves.ts';

/** The settings of a stack whose items or keys are addresses. */
const SETTINGS = ['protect', 'removed', 'ignore_changes', 'imports'];

interface WrittenPattern {
  readonly pattern: Pattern;
  readonly span: Span;
}

/** Renames a resource in the lifecycle settings of a `hearth.yaml`, so that it stays protected, for example. */
export function ruleEdits({ root }: Document, moves: ReadonlyMap<string, readonly Move[]>): Renaming {
  const edits = new Map<number, Edit>();
  const stale = new Set<string>();
  for (const [key, own] of moves) {
    for (const { pattern, span } of patternsOf(root, key)) {
      const move = own.find(({ from, to }) => overlaps(pattern, from) && !overlaps(pattern, to));
      if (!move) continue;
      const text = renamed(pattern, move);
      const offset = textAt(span).indexOf(pattern);
      const start = span.start + offset;
      if (text === undefined || offset < 0) stale.add(`"${pattern}"`);
      else edits.set(start, { span: span.source.span(start, start + pattern.length), text });
    }
  }
  const warning = `In hearth.yaml, the new name is not covered by ${listed([...stale])}, as the old one was. Correct that by hand.`;
  return { edits: [...edits.values()], warning: stale.size > 0 ? warning : undefined };
}

function patternsOf(root: Node | undefined, key: string): WrittenPattern[] {
  const targets = child(root, 'targets');
  const owners = [
    root,
    ...(targets?.kind === 'map' ? [...targets.entries.values()].map(({ value }) => value) : []),
  ];
  const settings = owners.flatMap((owner) =>
    SETTINGS.map((name) => child(child(child(owner, 'stacks'), key), name)),
  );
  return settings.flatMap((node) => {
    if (node?.kind === 'list')
      return node.items.map((item) => ({ pattern: stringIn(item) ?? '', span: item.span }));
    if (node?.kind !== 'map') return [];
    return [...node.entries].map(([name, { keySpan }]) => ({ pattern: keyText(name), span: keySpan }));
  });
}

/** Whether the pattern may name the resource or one inside it. In `address`, `*` is any member of a group. */
function overlaps(pattern: Pattern, address: Pattern): boolean {
  const written = pattern.split('/');
  return address.split('/').every((name, depth) => {
    const part = written[depth];
    return part !== undefined && (name === '*' || matchOf(part, toAddress(name)) !== undefined);
  });
}

/** The pattern with the new name, or `undefined` if it may also cover resources that keep the old one. */
function renamed(pattern: Pattern, { from, to }: Move): Pattern | undefined {
  const [written, before] = [pattern.split('/'), from.split('/')];
  if (!before.every((name, depth) => name === '*' || name === written[depth])) return undefined;
  return written.with(before.length - 1, to.split('/').at(-1) ?? '').join('/');
}
