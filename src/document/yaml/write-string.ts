import { hexEscape } from '../print.ts';
import { implicitTag } from './scalars.ts';

/** Where a string starts, and how its further lines are laid out. */
export interface StringLayout {
  readonly column: number;
  readonly indent: string;
  readonly width: number;
  /** The string is inside brackets, where more characters need quoting. */
  readonly inFlow?: boolean;
  readonly libyaml?: boolean | undefined;
}

const NOT_ASCII_TEXT = /[^\n -~]/;
const NOT_UNICODE_TEXT = /[^\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10fffe}]/u;
/** Only an escape keeps a space beside a line break from being trimmed. */
const SPACE_AT_BREAK = / \n|\n /;
const LOOKS_LIKE_SYNTAX = /^(?:[ #,[\]{}&*!|>'"%@`]|[?-](?: |$)|---|\.\.\.)|[: ]$|: | #|\n/;
const FLOW_SYNTAX = /[,?:[\]{}]/;

const ESCAPES = new Map(
  Array.from('\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029', (char, index) => [
    char,
    `\\${'0abtnvfre"\\N_LP'.charAt(index)}`,
  ]),
);

export function hasLineBreak(text: string): boolean {
  return /[\n\x85\u2028\u2029]/.test(text);
}

/**
 * Writes a string unquoted if that reads back the same, else in single quotes, else in double quotes with
 * escapes.
 */
export function writeString(text: string, place: StringLayout, unicode: boolean): string {
  const unprintable = unicode ? NOT_UNICODE_TEXT : NOT_ASCII_TEXT;
  if (unprintable.test(text)) return doubleQuoted(text, place, unicode);
  const isSyntax = LOOKS_LIKE_SYNTAX.test(text) || (place.inFlow && FLOW_SYNTAX.test(text));
  if (!isSyntax && implicitTag(text) === 'str') return fold(text, place, '');
  if (SPACE_AT_BREAK.test(text)) return doubleQuoted(text, place, unicode);
  return fold(text.replaceAll("'", "''"), place, "'");
}

/** Breaks the line at the first lone space past the width. A line break is kept by writing it twice. */
function fold(text: string, { column, indent, width }: StringLayout, mark: string): string {
  if (column + text.length < width && !text.includes('\n')) return mark + text + mark;
  let written = mark;
  let reached = column + mark.length;
  for (const { 0: piece, index } of text.matchAll(/ +|\n+|[^ \n]+/g)) {
    const isBreak = piece.startsWith('\n');
    if (isBreak || (piece === ' ' && reached > width && index > 0 && index < text.length - 1)) {
      written += `${isBreak ? piece : ''}\n${indent}`;
      reached = indent.length;
    } else {
      written += piece;
      reached += piece.length;
    }
  }
  return written + mark;
}

/**
 * Writes a string in double quotes. PyYAML folds a long line with a backslash, before a space or beside an
 * escape. libyaml folds only at a space, and writes the line break in its place.
 */
function doubleQuoted(
  text: string,
  { column, indent, width, libyaml }: StringLayout,
  unicode: boolean,
): string {
  const needsEscape = unicode
    ? /["\\]|[^ -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u
    : /["\\]|[^ -~]/u;
  const chars = [...text];
  let written = '"';
  let reached = column + 1;
  const breakLine = (next: string | undefined): void => {
    const guard = next === ' ' ? '\\' : '';
    written += `${libyaml ? '' : '\\'}\n${indent}${guard}`;
    reached = indent.length + guard.length;
  };

  let afterEscape = false;
  for (const [index, char] of chars.entries()) {
    const isInner = index > 0 && index < chars.length - 1;
    if (libyaml && isInner && char === ' ' && chars[index - 1] !== ' ' && reached > width) {
      breakLine(chars[index + 1]);
      continue;
    }
    const mayBreak = isInner && !libyaml;
    const isEscaped = needsEscape.test(char);
    if (!isEscaped && mayBreak && (char === ' ' || afterEscape) && reached > width) breakLine(char);
    const piece = isEscaped ? escapeOf(char) : char;
    written += piece;
    reached += piece.length;
    if (isEscaped && mayBreak && reached - 1 > width) breakLine(chars[index + 1]);
    afterEscape = isEscaped;
  }
  return `${written}"`;
}

function escapeOf(char: string): string {
  return ESCAPES.get(char) ?? hexEscape(char).replace(/(?<=..)\w+/, (digits) => digits.toUpperCase());
}
