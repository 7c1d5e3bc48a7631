import { compareKeys, floatText, toText } from '../print.ts';
import { SharedTexts } from '../shared-texts.ts';
import { type Dict, isDict, isList, type List, Opaque, type Scalar, type Value } from '../value.ts';
import { implicitTag } from './scalars.ts';
import { hasLineBreak, type StringLayout, writeString } from './write-string.ts';

export interface YamlStyle {
  /** Sort the keys of maps, as PyYAML does by default. Without this, keys keep their order. */
  readonly sortKeys?: boolean;
  /** Leave non-ASCII text as it is. PyYAML escapes it unless told otherwise. */
  readonly unicode?: boolean;
  /** The column after which a string is folded at its next space. PyYAML's is 80. */
  readonly width?: number;
  /** Write as PyYAML's C dumper does, which differs on long keys and on folding in double quotes. */
  readonly libyaml?: boolean;
}

/** PyYAML marks a key of this length with "?". Readers look no further than 1,024 for a key's colon. */
const LONG_KEY = 123;
const LIBYAML_LONG_KEY = 129;

/**
 * PyYAML's `safe_dump` in block style, byte for byte, so that output can be compared with that of the
 * Python tools; js-yaml's writer quotes and folds differently. A value used twice is written twice.
 */
export function toYaml(value: Value, style: YamlStyle = {}): string {
  return yamlWriter(style)(value);
}

/** `toYaml` for many values that have lists and maps in common. Those must not change between calls. */
export function yamlWriter(style: YamlStyle): (value: Value) => string {
  const writer = new Writer(style);
  return (value) => {
    if (hasItems(value)) return writer.block(value, '', '');
    const text = writer.leaf(value, 0, '  ');
    return /^['"[{]/.test(text) ? `${text}\n` : `${text}\n...\n`;
  };
}

/** A value with brackets around each list and map, as libyaml writes it, less the final line break. */
export function toFlowYaml(value: Value, style: Omit<YamlStyle, 'libyaml'> = {}): string {
  return new Writer({ ...style, libyaml: true }, true).flow(value, 0, '  ');
}

function hasItems(value: Value): value is List | Dict {
  return isList(value) ? value.length > 0 : isDict(value) && value.size > 0;
}

class Writer {
  /** Caches the text of keys, because large documents repeat a few keys many times. */
  readonly #keyTexts = new Map<Scalar, string>();
  readonly #blocks = new SharedTexts();

  constructor(
    private readonly style: YamlStyle,
    private readonly inFlow: boolean = false,
  ) {}

  /** @param lead What stands before the first item in place of `indent`, such as an outer list's dash. */
  block(value: List | Dict, lead: string, indent: string): string {
    let text = '';
    if (isList(value)) {
      for (const item of value) text += this.#after(`${text ? indent : lead}- `, item, indent);
      return text;
    }
    for (const key of this.#keys(value)) {
      text += this.#entry(text ? indent : lead, key, value.get(key) ?? null, indent);
    }
    return text;
  }

  /** Writes a value in flow style. Once a line is past the width, the next item starts a new one at `indent`. */
  flow(value: Value, column: number, indent: string): string {
    if (!hasItems(value)) return this.leaf(value, column, indent);
    let text = '';
    let reached = column;
    const add = (piece: string): void => {
      const lastBreak = piece.lastIndexOf('\n');
      reached = lastBreak < 0 ? reached + piece.length : piece.length - lastBreak - 1;
      text += piece;
    };
    add(isList(value) ? '[' : '{');
    for (const [index, member] of (isList(value) ? value : this.#keys(value)).entries()) {
      if (index > 0) add(',');
      if (reached > (this.style.width ?? 80)) add(`\n${indent}`);
      else if (index > 0) add(' ');
      const key = member as Scalar;
      if (isDict(value)) add(this.#isLongKey(key) ? `? ${this.#keyText(key)} : ` : `${this.#keyText(key)}: `);
      add(this.flow(isDict(value) ? (value.get(key) ?? null) : member, reached, `${indent}  `));
    }
    return text + (isList(value) ? ']' : '}');
  }

  /** Writes a scalar or an empty collection that starts at `column`. Any further lines start with `indent`. */
  leaf(value: Value, column: number, indent: string, width: number = this.style.width ?? 80): string {
    if (typeof value === 'string' || value instanceof Opaque) {
      if (value instanceof Opaque && value.yaml && !this.inFlow) return value.yaml(indent);
      const text = toText(value);
      if (value instanceof Opaque && implicitTag(text) === 'timestamp') return text;
      const place: StringLayout = {
        column,
        indent,
        width,
        inFlow: this.inFlow,
        libyaml: this.style.libyaml,
      };
      return writeString(text, place, this.style.unicode ?? false);
    }
    if (typeof value === 'number') return yamlFloat(value);
    if (isList(value)) return '[]';
    return isDict(value) ? '{}' : String(value);
  }

  #keys(value: Dict): Scalar[] {
    const keys = [...value.keys()];
    return this.style.sortKeys ? keys.sort(compareKeys) : keys;
  }

  #isLongKey(key: Scalar): boolean {
    if (typeof key !== 'string') return false;
    const isLong = this.style.libyaml ? key.length >= LIBYAML_LONG_KEY : key === '' || key.length >= LONG_KEY;
    return isLong || hasLineBreak(key);
  }

  #entry(lead: string, key: Scalar, value: Value, indent: string): string {
    if (this.#isLongKey(key)) {
      return this.#after(`${lead}? `, key, indent) + this.#after(`${indent}: `, value, indent);
    }
    const head = `${lead}${this.#keyText(key)}:`;
    if (!hasItems(value)) return this.#after(`${head} `, value, indent);
    const inner = isList(value) ? indent : `${indent}  `;
    return `${head}\n${this.#blocks.of(value, inner.length, () => this.block(value, inner, inner))}`;
  }

  #keyText(key: Scalar): string {
    let text = this.#keyTexts.get(key);
    if (text === undefined) {
      text = this.leaf(key, 0, '', Number.POSITIVE_INFINITY);
      this.#keyTexts.set(key, text);
    }
    return text;
  }

  /** Writes a value that starts on the same line as `lead`. */
  #after(lead: string, value: Value, indent: string): string {
    const inner = `${indent}  `;
    return hasItems(value)
      ? this.block(value, lead, inner)
      : `${lead}${this.leaf(value, lead.length, inner)}\n`;
  }
}

/** YAML 1.1 takes `1e+16` for a string, so the point is always written. */
function yamlFloat(value: number): string {
  return floatText(value)
    .replace(/inf|nan/, '.$&')
    .replace(/^(-?\d+)e/, '$1.0e');
}
