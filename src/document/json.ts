import { type Diagnostics, fail } from './diagnostic.ts';
import { addEntry } from './entries.ts';
import { MAX_DEPTH, MAX_INTEGER_DIGITS } from './limits.ts';
import { type Entry, type Node, toValue } from './node.ts';
import { Source } from './source.ts';
import type { Scalar, Value } from './value.ts';

const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORD = /true|false|null|NaN|-?Infinity/y;
const WORDS: Readonly<Record<string, Scalar>> = { true: true, false: false, null: null };

/** JSON as Python reads it: integers stay exact, and `NaN` and `Infinity` are allowed. Errors show no text. */
export function parseJson(source: Source, warnings?: Diagnostics): Node {
  return new JsonParser(source, warnings).document();
}

/** `parseJson`, for a text whose positions do not matter. */
export function parseJsonValue(text: string): Value {
  return toValue(parseJson(new Source('JSON', text)));
}

class JsonParser {
  #at = 0;

  constructor(
    private readonly source: Source,
    private readonly warnings: Diagnostics | undefined,
  ) {}

  document(): Node {
    this.#accept('\ufeff');
    const root = this.#node(0);
    if (this.#peek() !== undefined) this.#expected('the end of the text');
    return root;
  }

  #node(depth: number): Node {
    const first = this.#peek();
    const start = this.#at;
    if (depth > MAX_DEPTH) {
      fail('too-deep', `Values are nested more than ${MAX_DEPTH} levels deep.`, {
        span: this.source.span(start),
        concealed: true,
      });
    }
    if (first === '[') {
      const items: Node[] = [];
      this.#eachUntil(']', () => items.push(this.#node(depth + 1)));
      return { kind: 'list', items, span: this.source.span(start, this.#at) };
    }
    if (first === '{') {
      const entries = new Map<Scalar, Entry>();
      this.#eachUntil('}', () => this.#entry(entries, depth + 1));
      return { kind: 'map', entries, span: this.source.span(start, this.#at) };
    }
    const value = first === '"' ? this.#string() : this.#bareScalar();
    return { kind: 'scalar', value, span: this.source.span(start, this.#at) };
  }

  #eachUntil(closer: string, readOne: () => void): void {
    this.#at++;
    if (this.#accept(closer)) return;
    do readOne();
    while (this.#accept(','));
    if (!this.#accept(closer)) this.#expected(`"," or "${closer}"`);
  }

  #entry(entries: Map<Scalar, Entry>, depth: number): void {
    if (this.#peek() !== '"') this.#expected('a key in double quotes');
    const start = this.#at;
    const key = this.#string();
    const keySpan = this.source.span(start, this.#at);
    if (!this.#accept(':')) this.#expected('":"');
    addEntry(entries, key, { keySpan, value: this.#node(depth) }, this.warnings);
  }

  #string(): string {
    const { text } = this.source;
    let end = this.#at + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
    try {
      const value: string = JSON.parse(text.slice(this.#at, end + 1));
      this.#at = end + 1;
      return value;
    } catch {
      return this.#expected('a closed string, with line breaks and backslashes escaped');
    }
  }

  #bareScalar(): Scalar {
    const number = this.#match(NUMBER);
    if (number.length > MAX_INTEGER_DIGITS)
      this.#expected(`a number of at most ${MAX_INTEGER_DIGITS} digits`);
    if (number) return /[.eE]/.test(number) ? Number(number) : BigInt(number);
    const word = this.#match(WORD) || this.#expected('a value');
    const constant = WORDS[word];
    return constant === undefined ? Number(word) : constant;
  }

  #match(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.source.text)?.[0] ?? '';
    this.#at += text.length;
    return text;
  }

  #peek(): string | undefined {
    if (this.source.text.charCodeAt(this.#at) <= 32) this.#match(SPACE);
    return this.source.text[this.#at];
  }

  #accept(char: string): boolean {
    const found = this.#peek() === char;
    if (found) this.#at++;
    return found;
  }

  #expected(what: string): never {
    return fail('json-syntax', `This is not valid JSON: expected ${what}.`, {
      span: this.source.span(this.#at),
      concealed: true,
    });
  }
}
