import {
  type AliasEvent,
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { type EventStream, type Node, readEvents, type Scalar, type Source } from '../../document/index.ts';
import type { Collection, Comment, Leaf, Slot, Tree, TreeEntry } from './tree.ts';

export interface Document {
  readonly source: Source;
  readonly root: Tree;
  readonly comments: readonly Comment[];
}

/**
 * Reads a source into a tree that knows where each of its parts is written.
 * @param parsed The source's parsed form, which shows that it is valid and within the limits.
 */
export function readDocument(source: Source, parsed: Node): Document {
  return new Reader(source, scalarsByOffset(parsed, new Map())).document();
}

function scalarsByOffset(node: Node, scalars: Map<number, Scalar>): Map<number, Scalar> {
  if (node.kind === 'scalar' && node.span.end > node.span.start)
    scalars.set(node.span.start, node.value as Scalar);
  if (node.kind === 'list') for (const item of node.items) scalarsByOffset(item, scalars);
  for (const [key, { keySpan, value }] of node.kind === 'map' ? node.entries : []) {
    scalarsByOffset(value, scalars.set(keySpan.start, key));
  }
  return scalars;
}

type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent;

interface Setting {
  readonly owner: number;
  readonly inFlow: boolean;
}

/** A value, and where it or its alias is written. */
interface Use {
  readonly tree: Tree;
  readonly start: number;
  readonly end: number;
  readonly isAlias: boolean;
}

const BLANKS = /[ \t\r\n]*/y;
const COMMENT = /#[^\r\n]*/y;
const PROLOGUE = /%[^\r\n]*|---(?=\s)/y;
const BLOCK_HEADER = /[|>][-+\d]*[ \t]*/y;
const BEFORE_COMMENT = /[ \t]*(?=#)|[ \t]+(?=[\r\n])/y;

/** Finds the position of every key, dash and bracket. The parser's events give positions only for scalars. */
class Reader {
  readonly #stream: EventStream;
  readonly #text: string;
  readonly #anchors = new Map<string, Tree>();
  readonly #comments = new Map<number, Comment>();
  /** The first event only opens the document. */
  #next = 1;
  #at = 0;

  constructor(
    private readonly source: Source,
    private readonly scalars: ReadonlyMap<number, Scalar>,
  ) {
    this.#stream = readEvents(source);
    this.#text = source.text;
  }

  document(): Document {
    do this.#skip();
    while (this.#take(PROLOGUE));
    const root = this.#use({ owner: 0, inFlow: false }).tree;
    this.#accept('...');
    this.#skip();
    return { source: this.source, root, comments: [...this.#comments.values()] };
  }

  #use(setting: Setting): Use {
    const event = this.#stream.events[this.#next++] as NodeEvent | AliasEvent;
    const anchor =
      event.anchorStart < 0 ? undefined : this.#stream.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      const start = this.#skip();
      this.#at = this.#original(event.anchorEnd);
      return { tree: this.#anchors.get(anchor ?? '') as Tree, start, end: this.#at, isAlias: true };
    }
    for (const end of [event.anchorEnd, event.tagEnd]
      .filter((each) => each >= 0)
      .sort((one, other) => one - other)) {
      this.#skip();
      this.#at = this.#original(end);
    }
    const tag = event.tagStart < 0 ? undefined : this.#stream.text.slice(event.tagStart, event.tagEnd);
    const content = event.type === EVENT_ID.SCALAR ? this.#scalar(event) : this.#collection(event, setting);
    const { start, end } = content.span;
    const slots = content.kind === 'scalar' ? [] : content.entries.flatMap(({ slot }) => slot ?? []);
    const tree = { ...content, anchor, written: { ...setting, start, end, tag, slots } };
    if (anchor !== undefined) this.#anchors.set(anchor, tree);
    return { tree, start, end, isAlias: false };
  }

  #scalar(event: ScalarEvent): Leaf {
    if (event.valueStart < 0) return { kind: 'scalar', value: null, span: this.source.span(this.#at) };
    const start = this.#skip();
    const isQuoted = `'"`.includes(this.#text.charAt(start));
    const isBlock = this.#take(BLOCK_HEADER) !== undefined;
    if (isBlock) this.#comment();
    this.#at = this.#original(event.valueEnd) + Number(isQuoted);
    if (isBlock) this.#leaveLineBreaks(event.chomping === CHOMPING_MODE.KEEP);
    // A string's span includes its quotes in JSON but not in YAML. A value overridden by a duplicate key is not
    // found.
    const offset = [start, this.#original(event.valueStart)].find((each) => this.scalars.has(each));
    const value = offset === undefined ? getScalarValue(this.#stream.text, event) : this.scalars.get(offset);
    const isBare = event.style === SCALAR_STYLE.PLAIN && value === '<<';
    return { kind: 'scalar', value: value ?? null, isBare, span: this.source.span(start, this.#at) };
  }

  /**
   * Steps back to the end of a block scalar's last line. Trailing blank lines belong to it only if it keeps
   * them.
   */
  #leaveLineBreaks(keepsBlankLines: boolean): void {
    do {
      if (this.#text[this.#at - 1] === '\n') this.#at--;
      if (this.#text[this.#at - 1] === '\r') this.#at--;
    } while (!keepsBlankLines && '\r\n'.includes(this.#text.charAt(this.#at - 1)));
  }

  #collection(event: SequenceEvent | MappingEvent, outer: Setting): Collection {
    const kind = event.type === EVENT_ID.SEQUENCE ? 'list' : 'map';
    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    const start = this.#skip();
    // A map of one entry needs no braces inside a list's brackets.
    const hasBrackets = isFlow && this.#accept(kind === 'list' ? '[' : '{');
    const setting = { inFlow: isFlow, owner: isFlow ? outer.owner : this.source.position(start).column - 1 };
    const entries: TreeEntry[] = [];
    while (this.#stream.events[this.#next]?.type !== EVENT_ID.POP) {
      entries.push(this.#entry(kind, setting, entries.length === 0));
    }
    this.#next++;
    if (hasBrackets) {
      this.#accept(',');
      this.#accept(kind === 'list' ? ']' : '}');
    }
    return { kind, entries, isFlow, span: this.source.span(start, this.#at) };
  }

  #entry(kind: Collection['kind'], setting: Setting, isFirst: boolean): TreeEntry {
    const lead = this.#at;
    if (setting.inFlow) this.#accept(',');
    const start = this.#skip();
    if (kind === 'map') this.#take(/\?(?=\s)/y);
    const key = kind === 'map' ? (this.#use(setting).tree as Leaf) : undefined;
    const keyEnd = this.#at;
    if (key) this.#accept(':');
    else if (!setting.inFlow) this.#accept('-');
    const gap = this.#at;
    const { tree: value, start: valueStart, end: valueEnd, isAlias } = this.#use(setting);
    if (!setting.inFlow && this.#take(BEFORE_COMMENT) !== undefined) this.#comment();
    const offsets = { lead, start, keyEnd, gap, valueStart, valueEnd, end: this.#at };
    const slot: Slot = { ...offsets, ...setting, isFirst, isAlias, original: value };
    return { key, value, slot };
  }

  /** Skips white space and comments, and returns the offset after them. */
  #skip(): number {
    do this.#take(BLANKS);
    while (this.#comment());
    return this.#at;
  }

  #comment(): boolean {
    const at = this.#at;
    const text = this.#take(COMMENT);
    if (text === undefined) return false;
    const lineStart = at - this.source.position(at).column + 1;
    this.#comments.set(at, { at, text, standsAlone: this.#text.slice(lineStart, at).trim() === '' });
    return true;
  }

  /** Consumes `token` if it comes next, ignoring white space and comments. */
  #accept(token: string): boolean {
    const before = this.#at;
    const isNext = this.#text.startsWith(token, this.#skip());
    this.#at = isNext ? this.#at + token.length : before;
    return isNext;
  }

  #take(sticky: RegExp): string | undefined {
    sticky.lastIndex = this.#at;
    const found = sticky.exec(this.#text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #original(offset: number): number {
    return this.#stream.span(offset, offset).start;
  }
}
