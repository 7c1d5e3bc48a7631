import { Diagnostics, type Node, Source, type Span } from '../../document/index.ts';
import { type Place, placesIn, textAt } from './places.ts';
import { parse, parseLeniently } from './repair.ts';

/** Stands in for the word at the cursor, so that the word can be found in the parsed document. */
export const MARK = 'hearth-cursor-mark';

const WORD_BEFORE = /[^\s[\]{},"'#]*$/;
const WORD_AFTER = /^(?:[^\s[\]{},"'#:]|:(?=\S)(?!:$))*/;
const STARTS_A_LINE = /^[\s-]*["']?$/;
const CLOSERS: Readonly<Record<string, string>> = { '[': ']', '{': '}', '"': '"', "'": "'" };
const QUOTED_OR_BRACKET = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[[\]{}]|["'](?=$)/g;
/** How many lines back a bracket that is still open is looked for. */
const MAX_OPEN_LINES = 6;

export interface Cursor {
  /** The word that a completion replaces. */
  readonly word: Span;
  /** What the word may be. Where it has nothing beside it, it may become either a key or a value. */
  readonly places: readonly Place[];
}

/** Finds where the cursor is in a document, which need not be valid YAML yet. */
export function cursorAt(source: Source, offset: number): Cursor {
  const word = wordAt(source, offset);
  // The colon that ends a key also makes editors ask.
  if (/^[\s-]*[^\s:]+:$/.test(lineAround(source, offset)[0])) return { word, places: [] };
  const texts = finishedTexts(word).map((text) => new Source(source.name, text));
  const readers = [
    (text: Source): Node | undefined => new Diagnostics().attempt(() => parse(text)),
    (text: Source): Node | undefined => parseLeniently(text, word.start),
  ];
  for (const read of readers) {
    for (const text of texts) {
      const root = read(text);
      if (root) return { word, places: placesOfMark(root, word) };
    }
  }
  return { word, places: [] };
}

/** The text of the cursor's line on each side of it. */
export function lineAround(source: Source, offset: number): [before: string, after: string] {
  const { line, column } = source.position(offset);
  const text = source.lineText(line);
  return [text.slice(0, column - 1), text.slice(column - 1)];
}

function wordAt(source: Source, offset: number): Span {
  const [before, after] = lineAround(source, offset);
  // No name is longer than this, and the pattern is slow on a very long word.
  const typed = WORD_BEFORE.exec(before.slice(-500))?.[0] ?? '';
  return source.span(offset - typed.length, offset + (WORD_AFTER.exec(after)?.[0].length ?? 0));
}

/** The ways in which the user may go on from the word, the likeliest first. */
function finishedTexts({ source, start, end }: Span): string[] {
  const { text } = source;
  const [before] = lineAround(source, start);
  const [, after] = lineAround(source, end);
  const head = text.slice(0, start) + MARK;
  const nextLines = text.slice(end + after.length);
  const { line } = source.position(start);
  const closersFrom = (from: number): string => closersOf(text.slice(from, start));

  const isAlone = STARTS_A_LINE.test(before) && /^["']?\s*(#.*)?$/.test(after);
  const openLines = Array.from({ length: Math.min(line, MAX_OPEN_LINES) }, (_, back) => line - back);
  return [
    ...new Set([
      ...(isAlone ? [`${head}${closersFrom(start - before.length)}:${nextLines}`] : []),
      head + text.slice(end),
      ...openLines.map((open) => head + closersFrom(source.lineStart(open)) + nextLines),
      ...(/^\s*\{/.test(text) ? [head + closersFrom(0)] : []),
    ]),
  ];
}

/** What closes the brackets and the quote that a text leaves open. */
function closersOf(text: string): string {
  const open: string[] = [];
  for (const [token] of text.matchAll(QUOTED_OR_BRACKET)) {
    const closer = CLOSERS[token];
    if (closer) open.push(closer);
    else if (token === open.at(-1)) open.pop();
  }
  return open.reverse().join('');
}

function placesOfMark(root: Node, word: Span): Place[] {
  const found = placesIn(root).find(({ text }) => text === MARK);
  if (!found) return [];
  const place = { ...found, text: textAt(word) };
  const holder = place.nodes.at(-1);
  const isOnlyKey = place.isKey && holder?.kind === 'map' && holder.entries.size === 1;
  const isInBlock = STARTS_A_LINE.test(lineAround(word.source, word.start)[0]);
  return isOnlyKey && isInBlock && !hasColon(word) ? [place, { ...place, isKey: false }] : [place];
}

/** What a completed key needs after it. */
export function keyEnding(word: Span): string {
  return hasColon(word) || /["']$/.test(lineAround(word.source, word.start)[0]) ? '' : ': ';
}

function hasColon({ source, end }: Span): boolean {
  return /^["']?\s*:/.test(lineAround(source, end)[1]);
}
