import {
  type Dict,
  fail,
  floatText,
  isDict,
  isList,
  keyText,
  type List,
  Opaque,
  type Scalar,
  toJson,
  type Value,
} from '../../document/index.ts';
import { Bytes } from '../syntax/scalars.ts';

/** The levels above a node, which are sent piece by piece. */
const STREAMED_LEVELS = 2;
const NEEDS_ESCAPES = /[^ !#-[\]-~]/;

/** Python's `json.dumps`. Nodes share most of their values, so the text of each shared value is made once. */
export class JsonWriter {
  /** For each level: the text of the values met there lately. Those that no node shares soon drop out. */
  #recent: Map<List | Dict, string>[] = [];
  #older: Map<List | Dict, string>[] = [];
  readonly #keys = new Map<Scalar, string>();

  constructor(private readonly isPretty: boolean) {}

  *pieces(value: Value, level: number = 0): Generator<string> {
    if (level === STREAMED_LEVELS || !isDict(value) || value.size === 0) {
      yield this.#text(value, level);
      [this.#older, this.#recent] = [this.#recent, []];
      return;
    }
    let lead = `{${this.#newline(level + 1)}`;
    for (const [key, member] of value) {
      yield lead + this.#key(key);
      yield* this.pieces(member, level + 1);
      lead = this.#comma(level + 1);
    }
    yield `${this.#newline(level)}}`;
  }

  #text(value: Value, level: number): string {
    if (typeof value === 'string') return NEEDS_ESCAPES.test(value) ? toJson(value) : `"${value}"`;
    if (typeof value === 'number') return Number.isFinite(value) ? floatText(value) : String(value);
    if (typeof value !== 'object' || value === null) return String(value);
    if (value instanceof Bytes)
      fail('not-json', '!!binary data cannot be written as JSON.', { hint: 'Use "-o yaml".' });
    if (value instanceof Opaque) return toJson(value);

    this.#recent[level] ??= new Map();
    const recent = this.#recent[level];
    const text = recent.get(value) ?? this.#older[level]?.get(value) ?? this.#collection(value, level);
    recent.set(value, text);
    return text;
  }

  #collection(value: List | Dict, level: number): string {
    const parts: string[] = [];
    if (isList(value)) for (const member of value) parts.push(this.#text(member, level + 1));
    else for (const [key, member] of value) parts.push(this.#key(key) + this.#text(member, level + 1));
    const body =
      parts.length > 0
        ? this.#newline(level + 1) + parts.join(this.#comma(level + 1)) + this.#newline(level)
        : '';
    return isList(value) ? `[${body}]` : `{${body}}`;
  }

  #key(key: Scalar): string {
    let text = this.#keys.get(key);
    if (text === undefined) {
      text = `${toJson(keyText(key))}: `;
      this.#keys.set(key, text);
    }
    return text;
  }

  #newline(level: number): string {
    return this.isPretty ? `\n${'  '.repeat(level)}` : '';
  }

  #comma(level: number): string {
    return `,${this.#newline(level) || ' '}`;
  }
}
