import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { fail } from '../diagnostic.ts';
import { MAX_DEPTH } from '../limits.ts';
import { lastAtOrBefore, type Source, type Span } from '../source.ts';
import { type Edit, respell } from './respell.ts';
import { explainSyntaxError } from './syntax-errors.ts';

export interface EventStream {
  readonly events: readonly Event[];
  /** The text that the events' offsets refer to. It differs from the source's if `respell` had to edit it. */
  readonly text: string;
  /** Turns offsets in `text` into a span of the source. */
  span(start: number, end: number): Span;
}

/**
 * Parses the text into js-yaml's events. If js-yaml refuses it, tries again with PyYAML's leniencies edited
 * out.
 */
export function readEvents(source: Source): EventStream {
  // YAML 1.1 takes U+0085 for a line break.
  const written = source.text.replaceAll('\x85', '\n');
  const strict = eventsOrError(written);
  if (Array.isArray(strict))
    return { events: strict, text: written, span: (start, end) => source.span(start, end) };

  const { edits, suspects } = respell(written);
  const { text, original } = applyEdits(written, edits);
  const events = edits.length > 0 ? eventsOrError(text) : strict;
  if (Array.isArray(events))
    return { events, text, span: (start, end) => source.span(original(start), original(end)) };

  const offset = original(Math.min(events.mark?.position ?? 0, text.length));
  const last = suspects.findLast(({ start }) => start < offset);
  const unclosed = last && !written.slice(last.end, offset).includes('\n') ? last.start : undefined;
  const { code, message, ...details } = explainSyntaxError(source, events.reason, offset, unclosed);
  return fail(code, message, { ...details, concealed: true });
}

function eventsOrError(text: string): Event[] | YAMLException {
  try {
    return parseEvents(text, { maxDepth: MAX_DEPTH });
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

/** Returns the edited text, and a function that maps its offsets back to those of `written`. */
function applyEdits(
  written: string,
  edits: readonly Edit[],
): { text: string; original(offset: number): number } {
  let text = '';
  /** The start of each unedited range, in the new text and in the old. */
  const starts = [0];
  const origins = [0];
  for (const edit of edits) {
    text += written.slice(origins.at(-1), edit.at) + edit.text;
    starts.push(text.length);
    origins.push(edit.at + edit.length);
  }
  return {
    text: text + written.slice(origins.at(-1)),
    original(offset) {
      const stretch = lastAtOrBefore(starts, offset);
      const found = (origins[stretch] ?? 0) + offset - (starts[stretch] ?? 0);
      return Math.min(found, origins[stretch + 1] ?? written.length);
    },
  };
}
