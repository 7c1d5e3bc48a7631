import type { Source, Span } from '../../document/index.ts';
import { type Settings, splitPath } from '../../inventory/index.ts';

/** A `${…}` in a file's text, or as much of it as comes before another that is nested in it. */
export interface WrittenReference {
  readonly keys: readonly string[];
  /** Where each key is. The last may be unfinished. */
  readonly spans: readonly Span[];
  readonly isClosed: boolean;
}

/** The references in a stretch of text. Unlike the model's parser, it keeps positions and takes one that is half typed. */
export function referencesIn({ source, start, end }: Span, settings: Settings): WrittenReference[] {
  const { reference_sentinels, escape_character: mark } = settings;
  const [open, close] = reference_sentinels;
  const text = source.text.slice(start, end);
  let offset = start;
  return text.split(open).flatMap((piece, index, pieces) => {
    const from = offset;
    offset += piece.length + open.length;
    const before = pieces[index - 1];
    if (before === undefined || (before.endsWith(mark) && !before.endsWith(mark + mark))) return [];
    const [line = ''] = piece.split(/[\r\n]/, 1);
    const [path = ''] = line.split(close, 1);
    const keys = splitPath(path, settings);
    return { keys, spans: spansOf(keys, source, from, settings), isClosed: path !== line };
  });
}

function spansOf(keys: readonly string[], source: Source, from: number, { delimiter }: Settings): Span[] {
  let start = from;
  return keys.map((key) => {
    const span = source.span(start, start + key.length);
    start = span.end + delimiter.length;
    return span;
  });
}
