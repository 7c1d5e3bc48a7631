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
  SharedTexts,
  toJson,
  toYaml,
  type Value,
} from '../../document/index.ts';
import { Bytes } from '../syntax/scalars.ts';

/** The levels above a node, which are sent piece by piece. */
const STREAMED_LEVELS = 2;
const YAML_KEY = '$yaml';
const NEEDS_ESCAPES = /[^ !#-[\]-~]/;

/** What stands after the opening bracket, between members and before the closing bracket. */
interface Punctuation {
  readonly open: string;
  readonly comma: string;
  readonly close: string;
}

/** Python's `json.dumps`. Nodes share most of their values, so the text of each shared value is made once. */
export class JsonWriter {
  readonly #collections = new SharedTexts();
  readonly #labels = new Map<Scalar, string>();
  readonly #levels: Punctuation[] = [];

  /** @param isExact Write what JSON would alter, such as a date or a key that is a number, as `{"$yaml": TEXT}`. */
  constructor(
    private readonly isPretty: boolean,
    private readonly isExact: boolean,
  ) {}

  *pieces(value: Value, level: number = 0): Generator<string> {
    if (level === STREAMED_LEVELS || !isDict(value) || value.size === 0 || isBeyondJson(value)) {
      yield this.#text(value, level);
      return;
    }
    const { open, comma, close } = this.#punctuation(level);
    let lead = `{${open}`;
    for (const [key, member] of value) {
      yield lead + this.#label(key);
      yield* this.pieces(member, level + 1);
      lead = comma;
    }
    yield `${close}}`;
  }

  #text(value: Value, level: number): string {
    if (typeof value === 'string') return quoted(value);
    if (typeof value === 'number') return Number.isFinite(value) ? floatText(value) : String(value);
    if (typeof value !== 'object' || value === null) return String(value);
    if (this.isExact && isBeyondJson(value)) return `{"${YAML_KEY}": ${quoted(toYaml(value))}}`;
    if (value instanceof Bytes)
      fail('not-json', '!!binary data cannot be written as JSON.', { hint: 'Use "-o yaml".' });
    if (value instanceof Opaque) return toJson(value);
    return this.#collections.of(value, level, () =>
      isList(value) ? this.#list(value, level) : this.#map(value, level),
    );
  }

  #list(list: List, level: number): string {
    if (list.length === 0) return '[]';
    const { open, comma, close } = this.#punctuation(level);
    return `[${open}${list.map((member) => this.#text(member, level + 1)).join(comma)}${close}]`;
  }

  #map(map: Dict, level: number): string {
    const { open, comma, close } = this.#punctuation(level);
    let text = '';
    map.forEach((member, key) => {
      text += (text === '' ? open : comma) + this.#label(key) + this.#text(member, level + 1);
    });
    return text === '' ? '{}' : `{${text}${close}}`;
  }

  #label(key: Scalar): string {
    let label = this.#labels.get(key);
    if (label === undefined) {
      label = `${quoted(keyText(key))}: `;
      this.#labels.set(key, label);
    }
    return label;
  }

  #punctuation(level: number): Punctuation {
    const indent = (depth: number): string => `\n${'  '.repeat(depth)}`;
    this.#levels[level] ??= this.isPretty
      ? { open: indent(level + 1), comma: `,${indent(level + 1)}`, close: indent(level) }
      : { open: '', comma: ', ', close: '' };
    return this.#levels[level];
  }
}

function isBeyondJson(value: Value): boolean {
  if (!isDict(value)) return value instanceof Opaque;
  return value.has(YAML_KEY) || [...value.keys()].some((key) => typeof key !== 'string');
}

function quoted(text: string): string {
  return NEEDS_ESCAPES.test(text) ? toJson(text) : `"${text}"`;
}
