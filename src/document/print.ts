import {
  compareText,
  type Dict,
  isDict,
  isList,
  isScalar,
  Opaque,
  type Scalar,
  type Value,
} from './value.ts';

/** Python's `str(value)`. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  return value instanceof Opaque ? value.text : toRepr(value);
}

/** Python's `repr(value)`. */
export function toRepr(value: Value): string {
  if (value === null) return 'None';
  if (isList(value)) return `[${value.map(toRepr).join(', ')}]`;
  if (isDict(value))
    return `{${[...value].map(([key, item]) => `${toRepr(key)}: ${toRepr(item)}`).join(', ')}}`;
  if (value instanceof Opaque) return value.repr;
  switch (typeof value) {
    case 'boolean':
      return value ? 'True' : 'False';
    case 'bigint':
      return value.toString();
    case 'number':
      return floatText(value);
    case 'string':
      return quote(value);
  }
}

/**
 * Python's `repr` of a float: the shortest digits that read back the same, with an exponent outside 0.0001 to
 * 1e16.
 */
export function floatText(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0.0';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) {
    return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
  }
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const SHORT_ESCAPES: Readonly<Record<string, string>> = {
  '\\': '\\\\',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
};

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/\\|(?! )[\p{C}\p{Z}]/gu, (char) => SHORT_ESCAPES[char] ?? hexEscape(char));
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

/** `\xNN`, `\uNNNN` or `\UNNNNNNNN`, as Python and YAML both spell a character. */
export function hexEscape(char: string): string {
  const digits = (char.codePointAt(0) ?? 0).toString(16);
  if (digits.length <= 2) return `\\x${digits.padStart(2, '0')}`;
  return digits.length <= 4 ? `\\u${digits.padStart(4, '0')}` : `\\U${digits.padStart(8, '0')}`;
}

export interface JsonStyle {
  /** Spaces for each level. Without it, everything is on one line. */
  readonly indent?: number;
  readonly sortKeys?: boolean;
  /** Leave non-ASCII text as it is. Python escapes it unless told otherwise. */
  readonly unicode?: boolean;
}

/** Python's `json.dumps(value)`. `parseJson` reads it back with nothing lost but the types of keys. */
export function toJson(value: Value, style: JsonStyle = {}): string {
  const json = writeJson(value, style, style.indent === undefined ? '' : '\n');
  if (style.unicode) return json;
  return json.replace(/[\x7f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A key as it reads once it has been through JSON. */
export function keyText(key: Scalar): string {
  return typeof key === 'string' ? key : scalarJson(key);
}

function scalarJson(value: Scalar): string {
  if (typeof value === 'string') return JSON.stringify(value);
  return typeof value === 'number' && Number.isFinite(value) ? floatText(value) : String(value);
}

function writeJson(value: Value, style: JsonStyle, newline: string): string {
  if (isScalar(value)) return scalarJson(value);
  if (value instanceof Opaque) return JSON.stringify(value.text);

  const inner = newline && newline + ' '.repeat(style.indent ?? 0);
  const write = (item: Value): string => writeJson(item, style, inner);
  const parts = isList(value)
    ? value.map(write)
    : entriesOf(value, style).map(([key, item]) => `${JSON.stringify(keyText(key))}: ${write(item)}`);
  const body = parts.length === 0 ? '' : inner + parts.join(`,${inner || ' '}`) + newline;
  return isList(value) ? `[${body}]` : `{${body}}`;
}

function entriesOf(value: Dict, style: JsonStyle): [Scalar, Value][] {
  const entries = [...value];
  return style.sortKeys ? entries.sort(([left], [right]) => compareKeys(left, right)) : entries;
}

/** Orders map keys: numbers numerically, and everything else by its text. */
export function compareKeys(left: Scalar, right: Scalar): number {
  if (left === null || right === null || typeof left === 'string' || typeof right === 'string') {
    return compareText(keyText(left), keyText(right));
  }
  return Number(left > right) - Number(left < right);
}
