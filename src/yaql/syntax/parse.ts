import { MAX_DEPTH } from '../limits.ts';
import { syntaxError, type Token, tokenise } from './tokens.ts';
import type { CallNode, Expression } from './tree.ts';

/** The operators by precedence, from the lowest to the highest. Only `->` is right-associative. */
const LEVELS = [
  ['->'],
  ['or'],
  ['and'],
  ['prefix not'],
  ['>', '<', '>=', '<=', '!=', '=', 'in'],
  ['+', '-'],
  ['*', '/', 'mod'],
  ['=~', '!~'],
  ['prefix +', 'prefix -'],
  ['['],
  ['.', '?.'],
];
const PRECEDENCE = new Map(LEVELS.flatMap((symbols, level) => symbols.map((symbol) => [symbol, level])));

export function parse(source: string): Expression {
  return new Parser(tokenise(source), { kind: 'end', text: '', start: source.length }).whole();
}

class Parser {
  #next = 0;
  #depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly end: Token,
  ) {}

  whole(): Expression {
    const expression = this.#expression(0);
    return this.#token === this.end ? expression : this.#unexpected();
  }

  get #token(): Token {
    return this.tokens[this.#next] ?? this.end;
  }

  /** An expression whose operators are all at `loosest` or tighter. */
  #expression(loosest: number): Expression {
    if (++this.#depth > MAX_DEPTH) syntaxError(`it is nested more than ${MAX_DEPTH} deep`, this.#token.start);
    let left = this.#operand();
    for (;;) {
      const operator = this.#token.text;
      const level = PRECEDENCE.get(operator);
      if (level === undefined || level < loosest) break;
      this.#next++;
      if (operator === '[') {
        const index = this.#call('#indexer', ']');
        left = { ...index, positional: [left, ...index.positional] };
      } else {
        left = {
          kind: 'infix',
          operator,
          left,
          right: this.#expression(operator === '->' ? level : level + 1),
        };
      }
    }
    this.#depth--;
    return left;
  }

  #operand(): Expression {
    const { kind, text, value = null } = this.#token;
    if (kind === 'symbol' || kind === 'end') return this.#opened();
    this.#next++;
    if (kind === 'function') return this.#call(text.slice(0, -1), ')');
    if (kind === 'variable') return { kind, name: text.slice(1) || '1' };
    return kind === 'word' ? { kind, value: text } : { kind, value };
  }

  /** Parses an operand that starts with a bracket or a prefix operator. */
  #opened(): Expression {
    if (this.#accept('[')) return this.#call('#list', ']');
    if (this.#accept('{')) return this.#call('#map', '}');
    if (this.#accept('(')) {
      const inner = this.#expression(0);
      if (!this.#accept(')')) this.#unexpected();
      return inner.kind === 'word' ? { kind: 'literal', value: inner.value } : inner;
    }
    const operator = this.#token.text;
    const level = PRECEDENCE.get(`prefix ${operator}`) ?? this.#unexpected();
    this.#next++;
    return { kind: 'prefix', operator, operand: this.#expression(level) };
  }

  #call(name: string, closer: string): CallNode {
    const positional: (Expression | undefined)[] = [];
    const pairs: [Expression, Expression][] = [];
    if (this.#accept(closer)) return { kind: 'call', name, positional, pairs };
    do {
      if (pairs.length === 0 && this.#token.text === ',') {
        positional.push(undefined);
        continue;
      }
      const first = this.#expression(0);
      if (this.#accept('=>')) pairs.push([first, this.#expression(0)]);
      else if (pairs.length === 0) positional.push(first);
      else syntaxError('"=>" is missing', this.#token.start, 'Named arguments come after the others.');
    } while (this.#accept(','));
    return this.#accept(closer) ? { kind: 'call', name, positional, pairs } : this.#unexpected();
  }

  #accept(symbol: string): boolean {
    const found = this.#token.text === symbol;
    if (found) this.#next++;
    return found;
  }

  #unexpected(): never {
    const { kind, text, start } = this.#token;
    if (kind === 'end') return syntaxError('it ends too soon', start);
    const shown = kind === 'literal' ? 'a value' : `"${text}"`;
    return syntaxError(
      `${shown} is not expected`,
      start,
      likelyFix(this.tokens[this.#next - 1], this.#token),
    );
  }
}

function likelyFix(previous: Token | undefined, { kind, text }: Token): string | undefined {
  if (text === '=' && previous?.text === '=') return 'Compare with a single "=".';
  if (text === '(' && previous?.kind === 'word') return 'Remove the space after the name of the function.';
  if (kind === 'function' && PRECEDENCE.has(text.slice(0, -1))) return 'Put a space before the bracket.';
  return undefined;
}
