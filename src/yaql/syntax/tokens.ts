import { characterAt, fail, type Scalar } from '../../document/index.ts';
import { CONTROLS } from '../../regex/index.ts';
import { asciiDigits } from '../numbers.ts';

export interface Token {
  /** A `function` is a name with its opening bracket: no space may part them. */
  readonly kind: 'symbol' | 'function' | 'word' | 'variable' | 'literal' | 'end';
  readonly text: string;
  readonly start: number;
  readonly value?: Scalar;
}

const LETTER = String.raw`[\p{L}\p{N}_]`;
const TOKEN = new RegExp(
  [
    String.raw`(?<number>\p{Nd}+(?:\.\p{Nd}+)?)(?!${LETTER})`,
    String.raw`(?<name>${LETTER}+)(?<bracket>\()?`,
    String.raw`(?<variable>\$${LETTER}*)`,
    String.raw`(?<quote>['"\x60])(?:(?!\k<quote>)[^\\]|\\[^\n])*\k<quote>`,
    String.raw`=>|->|=~|!~|\?\.|[<>!]=|[-+*/<>=.,()[\]{}]`,
  ].join('|'),
  'uy',
);
const SPACE = /[ \t\r\n]*/y;

const CONSTANTS = new Map<string, Scalar>(Object.entries({ true: true, false: false, null: null }));
const WORD_OPERATORS = new Set(['and', 'or', 'not', 'in', 'mod']);

const ESCAPE = /\\(?:U.{8}|u.{4}|x.{2}|[0-7]{1,3}|N\{[^}]{1,99}\}|[\\'"abfnrtv])/gu;

export function syntaxError(why: string, at: number, hint?: string): never {
  return fail('yaql-syntax', `This is not valid YAQL: ${why} at character ${at + 1}.`, { hint });
}

export function tokenise(source: string): Token[] {
  const tokens: Token[] = [];
  for (let start = skipSpace(source, 0); start < source.length; ) {
    TOKEN.lastIndex = start;
    const found = TOKEN.exec(source) ?? refuseCharacter(characterAt(source, start), start);
    tokens.push(classify(found[0], found.groups ?? {}, start));
    start = skipSpace(source, start + found[0].length);
  }
  return tokens;
}

function skipSpace(source: string, from: number): number {
  SPACE.lastIndex = from;
  SPACE.test(source);
  return SPACE.lastIndex;
}

function refuseCharacter(char: string, at: number): never {
  if ('\'"`'.includes(char)) return syntaxError('a string is never closed after it opens', at);
  const hint = '&|!%'.includes(char) ? 'These operators are words: and, or, not, mod.' : undefined;
  return syntaxError(`"${char}" is not expected`, at, hint);
}

function classify(text: string, parts: Record<string, string | undefined>, start: number): Token {
  const literal = (value: Scalar): Token => ({ kind: 'literal', text, start, value });
  if (parts.number)
    return literal(text.includes('.') ? Number(asciiDigits(text)) : BigInt(asciiDigits(text)));
  if (parts.quote === '`') return literal(text.slice(1, -1).replaceAll('\\`', '`'));
  if (parts.quote) return literal(text.slice(1, -1).replace(ESCAPE, (found) => unescaped(found, start)));
  if (parts.variable) return { kind: 'variable', text, start };
  if (!parts.name || WORD_OPERATORS.has(text)) return { kind: 'symbol', text, start };

  if (/^\p{Nd}/u.test(text) || (text.startsWith('__') && !parts.bracket)) {
    syntaxError(`"${text}" is neither a number nor a name`, start, 'Quote it if it is a string.');
  }
  const constant = CONSTANTS.get(text);
  return constant === undefined
    ? { kind: parts.bracket ? 'function' : 'word', text, start }
    : literal(constant);
}

function unescaped(sequence: string, at: number): string {
  const letter = sequence.charAt(1);
  if (/\d/.test(letter)) return String.fromCharCode(Number.parseInt(sequence.slice(1), 8));
  if (sequence.length === 2) return CONTROLS[letter] ?? letter;
  const code = /^..[\da-f]+$/i.test(sequence) ? Number.parseInt(sequence.slice(2), 16) : Number.NaN;
  if (code <= 0x10ffff) return String.fromCodePoint(code);
  return syntaxError(
    `the escape ${sequence} is not supported in the string`,
    at,
    'Write the character itself, or put the string in backticks to keep its backslashes.',
  );
}
