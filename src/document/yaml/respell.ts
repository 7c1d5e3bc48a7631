/** Puts `text` in place of `length` characters of the original. */
export interface Edit {
  readonly at: number;
  readonly length: number;
  readonly text: string;
}

export interface Respelling {
  /** The edits, in order of position. They do not overlap. */
  readonly edits: readonly Edit[];
  /**
   * Quotes and brackets that may be unclosed: they run to the end of the text, or over a line indented too
   * little.
   */
  readonly suspects: readonly { readonly start: number; readonly end: number }[];
}

/**
 * PyYAML accepts spellings that the specification, and so js-yaml, does not, and real templates use them:
 * a quoted string or `[...]` that carries on at any indentation, a comment with no space before it, a
 * lone `-` in a list, a tab as a separator. This finds the edits that give the same value in strict YAML.
 */
export function respell(text: string): Respelling {
  return new Respeller(text).run();
}

const SPACE = /[ \t\r\n]+/y;
const COMMENT = /#[^\r\n]*/y;
const QUOTED = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|'[^']*(?:''[^']*)*'?/y;
const PROPERTY = /[&*][\w-]+|![^ \t\r\n,[\]{}]*|---(?=\s)/y;
const INDICATOR = /[-?:](?=[ \t\r\n]|$)/y;
const KEY_COLON = /[ \t]*:(?=[ \t\r\n]|$)/y;
const BLOCK_PLAIN_END = /[ \t]#|:(?:[ \t\r\n]|$)|[\r\n]|$/g;
const FLOW_PLAIN_END = /[ \t\r\n]#|:[ \t\r\n,[\]{}]|[,[\]{}]|$/g;
const NEXT_LINE = /[\r\n] *(?=[^ \r\n])/g;

/** The most indentation that is added to a line. Without a limit, padding every line could make the text huge. */
const MAX_PADDING = 200;

/** Scans YAML just closely enough to tell real quotes and brackets from those inside other strings. */
class Respeller {
  readonly #edits: Edit[] = [];
  readonly #suspects: { start: number; end: number }[] = [];
  #at = 0;
  #lineStart = 0;
  /** The column of the key or dash whose value is being read. */
  #owner = -1;
  #padded = false;

  constructor(private readonly text: string) {}

  run(): Respelling {
    for (this.#separation(false); this.#at < this.text.length; this.#separation(false)) this.#blockItem();
    return { edits: this.#edits, suspects: this.#suspects };
  }

  #blockItem(): void {
    const column = this.#at - this.#lineStart;
    if (this.#take(INDICATOR)) {
      this.#owner = column;
      return;
    }
    if (column === this.#owner && '|>'.includes(this.text.charAt(this.#at))) this.#insert(' ');
    let isAlias = false;
    for (let property = this.#take(PROPERTY); property; property = this.#take(PROPERTY)) {
      isAlias = property.startsWith('*');
      if (this.text[this.#at] === ':') this.#insert(' ');
      this.#blanks(/[ \t]+/y);
    }
    const first = this.text.charAt(this.#at);
    const isBare = !isAlias && !'"\'[{#\r\n'.includes(first);
    if (isBare) this.#skipTo(BLOCK_PLAIN_END);
    else if ('"\'[{'.includes(first)) this.#flow();

    if (this.#take(KEY_COLON)) this.#owner = column;
    else if (isBare) this.#skipOwnedLines();
  }

  /** Skips the continuation lines of a plain or block string, in which quotes and brackets mean nothing. */
  #skipOwnedLines(): void {
    const lines = new RegExp(NEXT_LINE);
    lines.lastIndex = this.#at;
    let line = lines.exec(this.text);
    while (line && line[0].length - 1 > this.#owner) line = lines.exec(this.text);
    this.#at = line?.index ?? this.text.length;
  }

  /** Reads a quoted string, or a bracket and all that it holds. */
  #flow(): void {
    const start = this.#at;
    this.#padded = false;
    let depth = this.#flowToken();
    while (depth > 0 && this.#at < this.text.length) {
      this.#separation(true);
      depth += this.#flowToken();
    }
    if (this.#padded || this.#at >= this.text.length) this.#suspects.push({ start, end: this.#at });
  }

  /** Reads one token, and gives the change in how many brackets are open. */
  #flowToken(): number {
    const start = this.#at;
    if (this.#take(/[[{]/y)) return 1;
    if (this.#take(/[\]}]/y)) return -1;
    if (this.#take(/[,:?]/y) || this.#take(PROPERTY)) return 0;
    if (this.#take(/-(?=[,\]}])/y)) {
      this.#insert('"', start);
      this.#insert('"');
    } else if (!this.#take(QUOTED)) {
      this.#skipTo(FLOW_PLAIN_END);
    }
    this.#padLines(start);
    return 0;
  }

  /** Reads white space and comments. */
  #separation(inFlow: boolean): void {
    for (;;) {
      const start = this.#at;
      this.#blanks(SPACE, inFlow);
      if (this.text[this.#at] !== '#') return;
      if (this.#at === start && start > 0 && !/\s/.test(this.text.charAt(start - 1))) this.#insert(' ');
      this.#take(COMMENT);
    }
  }

  /** Reads blanks, and turns tabs into spaces except where they would be a block's indentation. */
  #blanks(pattern: RegExp, inFlow: boolean = false): void {
    const start = this.#at;
    const blanks = this.#take(pattern) ?? '';
    const lastLine = Math.max(blanks.lastIndexOf('\n'), blanks.lastIndexOf('\r')) + 1;
    if (lastLine > 0) this.#lineStart = start + lastLine;
    if (lastLine > 0 && inFlow) this.#padLines(start);
    if (lastLine === 0 && start > 0 && blanks.includes('\t')) {
      this.#edits.push({ at: start, length: blanks.length, text: ' '.repeat(blanks.length) });
    }
  }

  /** Indents the lines from `start` to the current offset further than the key or dash that they belong to. */
  #padLines(start: number): void {
    for (const { 0: indent, index } of this.text.slice(start, this.#at + 1).matchAll(NEXT_LINE)) {
      const missing = this.#owner + 2 - indent.length;
      if (missing <= 0 || missing > MAX_PADDING) continue;
      this.#insert(' '.repeat(missing), start + index + 1);
      this.#padded = true;
    }
  }

  #insert(text: string, at: number = this.#at): void {
    this.#edits.push({ at, length: 0, text });
  }

  #take(sticky: RegExp): string | undefined {
    sticky.lastIndex = this.#at;
    const found = sticky.exec(this.text)?.[0];
    if (found) this.#at += found.length;
    return found;
  }

  #skipTo(end: RegExp): void {
    end.lastIndex = Math.min(this.#at + 1, this.text.length);
    this.#at = end.exec(this.text)?.index ?? this.text.length;
  }
}
