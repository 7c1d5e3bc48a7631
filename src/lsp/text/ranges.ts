import type { Position, Range } from 'vscode-languageserver';
import type { Source, Span } from '../../document/index.ts';

/** New text for a span. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}

export function rangeOf({ source, start, end }: Span): Range {
  return { start: positionAt(source, start), end: positionAt(source, end) };
}

export function offsetAt(source: Source, { line, character }: Position): number {
  const column = Math.min(character, source.lineText(line + 1).length);
  return Math.min(source.lineStart(line + 1) + column, source.text.length);
}

function positionAt(source: Source, offset: number): Position {
  const { line, column } = source.position(offset);
  return { line: line - 1, character: column - 1 };
}

/** Gives a function that finds a span of `old` in `current`, unless what was typed in between touches it. */
export function spanMover(old: Source, current: Source): (span: Span) => Span | undefined {
  const [before, after] = [old.text, current.text];
  if (before === after) return (span) => span;
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const growth = after.length - before.length;
  return ({ start, end }) => {
    if (end < head) return current.span(start, end);
    return start > before.length - tail ? current.span(start + growth, end + growth) : undefined;
  };
}
