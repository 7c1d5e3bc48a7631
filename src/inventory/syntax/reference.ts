import { fail, type Span } from '../../document/index.ts';
import { dialectOf } from '../dialects.ts';
import { MAX_NESTING } from '../limits.ts';
import type { Settings } from '../settings.ts';
import { splitPath } from './path.ts';
import { parseQuery, type Query } from './query.ts';

export type Part = string | Reference | Query;

export interface Reference {
  readonly kind: 'reference';
  /** Its path, which may hold further references. */
  readonly parts: readonly Part[];
  /** The path's keys, if it holds none. */
  readonly keys: readonly string[] | undefined;
  /** What follows `::`, where the `reference_defaults` setting is on. */
  readonly fallback: readonly Part[] | undefined;
  /** How many times the opening sentinel stands before it in its string. */
  readonly ordinal: number;
}

const TAB_WIDTH = 8;

/** The parts of a string, or `undefined` if it is only text. */
export function parseParts(text: string, settings: Settings, span: Span, path: string): Part[] | undefined {
  if (!text.includes(settings.reference_sentinels[0]) && !text.includes(settings.export_sentinels[0])) {
    return undefined;
  }
  return new Scanner(dialectOf(settings).expandsTabs ? expandTabs(text) : text, settings, span, path).all();
}

/** The references among some parts, with those inside their paths and defaults. */
export function referencesIn(parts: readonly Part[]): Reference[] {
  return parts.flatMap((part) =>
    typeof part !== 'string' && part.kind === 'reference'
      ? [part, ...referencesIn(part.parts), ...referencesIn(part.fallback ?? [])]
      : [],
  );
}

/**
 * Where a reference stands in its file, which in a block of text is not on the string's first line.
 * @param span Of the whole string.
 */
export function spanOfReference(span: Span, ordinal: number, settings: Settings): Span {
  const [open, close] = settings.reference_sentinels;
  const pieces = span.source.text.slice(span.start, span.end).split(open);
  if (ordinal + 1 >= pieces.length) return span;
  const start = span.start + pieces.slice(0, ordinal + 1).join(open).length;
  let length = 0;
  let depth = 0;
  for (const piece of pieces.slice(ordinal + 1)) {
    const closed = piece.split(close);
    depth++;
    if (closed.length > depth)
      return span.source.span(
        start,
        start + length + (open + closed.slice(0, depth).join(close) + close).length,
      );
    depth -= closed.length - 1;
    length += open.length + piece.length;
  }
  return span.source.span(start, start + open.length);
}

/** reclass does this to every string that it parses, and deployed files depend on the result. */
function expandTabs(text: string): string {
  if (!text.includes('\t')) return text;
  return text.replace(/([^\t\n\r]*)(\t|[\n\r]|$)/g, (whole, before: string, end: string) =>
    end === '\t' ? before + ' '.repeat(TAB_WIDTH - ([...before].length % TAB_WIDTH)) : whole,
  );
}

class Scanner {
  #at = 0;
  /** How many opening sentinels of references have been passed, escaped ones included. */
  #opened = 0;

  constructor(
    private readonly text: string,
    private readonly settings: Settings,
    private readonly span: Span,
    private readonly path: string,
  ) {}

  all(): Part[] {
    const [openReference] = this.settings.reference_sentinels;
    const [openQuery] = this.settings.export_sentinels;
    const parts: Part[] = [];
    for (;;) {
      const text = this.#textBefore([openReference, openQuery]);
      if (text !== '') parts.push(text);
      if (this.#take(openReference)) parts.push(this.#reference(1));
      else if (!this.#take(openQuery)) return parts;
      else parts.push(dialectOf(this.settings).queriesFind === 'none' ? openQuery : this.#query());
    }
  }

  #reference(depth: number): Reference {
    if (depth > MAX_NESTING) {
      fail('too-deep', `References are nested more than ${MAX_NESTING} deep.`, { span: this.span });
    }
    const [open, close] = this.settings.reference_sentinels;
    const ordinal = this.#opened++;
    const refuse = (why: string): never =>
      this.#refuse(why, open, spanOfReference(this.span, ordinal, this.settings));
    const parts: Part[] = [];
    for (;;) {
      const text = this.#textBefore([open, close]);
      if (text !== '') parts.push(text);
      if (this.#take(open)) parts.push(this.#reference(depth + 1));
      else if (!this.#take(close)) refuse(`has a "${open}" that is never closed`);
      else if (parts.length === 0) refuse('has an empty reference');
      else return toReference(parts, ordinal, this.settings);
    }
  }

  #query(): Query {
    const [open, close] = this.settings.export_sentinels;
    const body = this.#textBefore([close]);
    if (!this.#take(close)) this.#refuse(`has a "${open}" that is never closed`, open, this.span);
    return parseQuery(body, this.settings, this.span, this.path);
  }

  /** One escape character makes a stop ordinary text. Two stand for one, and the stop keeps its meaning. */
  #textBefore(stops: readonly string[]): string {
    const { text } = this;
    const { escape_character: mark, reference_sentinels, export_sentinels } = this.settings;
    const isAhead = (offset: number) => (stop: string) => text.startsWith(stop, this.#at + offset);
    let read = '';
    let start = this.#at;
    const initials = [...stops, mark].map((token) => token.charAt(0)).join('');
    while (this.#at < text.length) {
      if (!initials.includes(text.charAt(this.#at))) {
        this.#at++;
        continue;
      }
      if (stops.some(isAhead(0))) break;
      // At the start of a stretch of text, reclass halves the pair before any sentinel at all.
      const halvedBefore = this.#at === start ? [...reference_sentinels, ...export_sentinels] : stops;
      const isPair = isAhead(0)(mark + mark) && halvedBefore.some(isAhead(2 * mark.length));
      const escaped = isPair ? mark : stops.find((stop) => isAhead(0)(mark + stop));
      if (escaped === undefined) this.#at++;
      else {
        if (escaped === reference_sentinels[0]) this.#opened++;
        read += text.slice(start, this.#at) + escaped;
        this.#at += mark.length + escaped.length;
        start = this.#at;
      }
    }
    return read + text.slice(start, this.#at);
  }

  #take(token: string): boolean {
    const isNext = this.text.startsWith(token, this.#at);
    if (isNext) this.#at += token.length;
    return isNext;
  }

  #refuse(why: string, open: string, span: Span): never {
    return fail('reference-syntax', `The value of "${this.path}" ${why}.`, {
      span,
      hint: `If it is meant as text, write "${this.settings.escape_character}${open}".`,
    });
  }
}

function toReference(written: readonly Part[], ordinal: number, settings: Settings): Reference {
  const [parts, fallback] = settings.reference_defaults ? splitAtDefault(written) : [written];
  const [only] = parts;
  const keys = parts.length === 1 && typeof only === 'string' ? splitPath(only, settings) : undefined;
  return { kind: 'reference', parts, keys, fallback, ordinal };
}

function splitAtDefault(parts: readonly Part[]): [path: readonly Part[], fallback?: Part[]] {
  const index = parts.findIndex((part) => typeof part === 'string' && part.includes('::'));
  const text = parts[index];
  if (typeof text !== 'string') return [parts];
  const at = text.indexOf('::');
  const isSomething = (part: Part): boolean => part !== '';
  return [
    [...parts.slice(0, index), text.slice(0, at)].filter(isSomething),
    [text.slice(at + 2), ...parts.slice(index + 1)].filter(isSomething),
  ];
}
