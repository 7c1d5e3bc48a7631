import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { fail } from '../diagnostic.ts';
import { MAX_DEPTH } from '../limits.ts';
import type { Source, Span } from '../source.ts';
import { explainSyntaxError } from './syntax-errors.ts';

/** Each repair parses the text again, so their total is bounded. */
const MAX_REPARSED_CHARACTERS = 40_000_000;

export interface EventStream {
  readonly events: readonly Event[];
  /** What the events' offsets point into. It differs from the source's text if lines were indented. */
  readonly text: string;
  /** Turns offsets in `text` into a span of the source. */
  span(start: number, end: number): Span;
}

/**
 * PyYAML lets a quoted string or a `[...]` carry on at any indentation, and real templates do so.
 * js-yaml follows the specification, so each line that it rejects is indented and the text read again.
 */
export function readEvents(source: Source): EventStream {
  const paddedAt: number[] = [];
  let padding = '';
  let text = source.text;
  const original = (offset: number): number =>
    offset - padding.length * (paddedAt.findLastIndex((at) => at < offset) + 1);

  for (;;) {
    try {
      const events = parseEvents(text, { maxDepth: MAX_DEPTH });
      return { events, text, span: (start, end) => source.span(original(start), original(end)) };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const offset = Math.min(error.mark?.position ?? 0, text.length);
      const lineStart = text.lastIndexOf('\n', offset - 1) + 1;
      const repairable =
        error.reason === 'deficient indentation' &&
        offset < text.length &&
        lineStart > (paddedAt.at(-1) ?? 0) &&
        paddedAt.length * text.length < MAX_REPARSED_CHARACTERS;
      if (!repairable) {
        // A bracket or quote left open shows first as an under-indented line, and much later as an error.
        const unclosed = paddedAt[0] === undefined ? undefined : original(paddedAt[0]);
        const { code, message, ...details } = explainSyntaxError(
          source,
          error.reason,
          original(offset),
          unclosed,
        );
        fail(code, message, details);
      }
      padding ||= ' '.repeat(deepestIndent(text) + 2);
      paddedAt.push(lineStart);
      text = text.slice(0, lineStart) + padding + text.slice(lineStart);
    }
  }
}

function deepestIndent(text: string): number {
  let deepest = 0;
  for (const [indent] of text.matchAll(/^[ ?:-]{1,400}/gm)) deepest = Math.max(deepest, indent.length);
  return deepest;
}
