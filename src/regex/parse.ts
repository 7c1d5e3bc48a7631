import { type CharTest, charRange, codeOf, namedClass, namedPosition } from './characters.ts';
import { MAX_PATTERN_DEPTH } from './limits.ts';
import { Scanner } from './scanner.ts';
import { fixedWidth, type Term } from './tree.ts';

export interface ParsedPattern {
  readonly root: Term;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
}

const QUANTIFIER = /[*+?]|\{(?!\})(\d*)(?:,(\d*))?\}/y;
const GROUP_NAME = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;
const NOTHING: Term = { kind: 'sequence', terms: [] };

/** Reads the syntax of Python 3.11's `re`. */
export function parsePattern(source: string, flags: string): ParsedPattern {
  return new PatternParser(new Scanner(source, 'regular expression'), flags).pattern();
}

class PatternParser {
  /** By number, from 1. A group is `undefined` until it closes. */
  readonly #groups: (Term | undefined)[] = [undefined];
  readonly #names = new Map<string, number>();
  #highestCondition = 0;
  #depth = 0;

  constructor(
    private readonly text: Scanner,
    private flags: string,
  ) {}

  pattern(): ParsedPattern {
    for (let found = this.#globalFlags(); found; found = this.#globalFlags()) this.flags += found;
    if (this.flags.includes('a') && this.flags.includes('u')) this.text.refuse('flags a and u conflict');
    const root = this.#choice();
    if (!this.text.atEnd) this.text.refuse('a ")" closes nothing');
    const groupCount = this.#groups.length - 1;
    if (this.#highestCondition > groupCount) this.text.refuse(`there is no group ${this.#highestCondition}`);
    return { root, groupCount, groupNames: this.#names };
  }

  #globalFlags(): string | undefined {
    this.#skipComments();
    return this.text.take(/\(\?([aimsux]+)\)/y)?.[1];
  }

  #skipComments(): void {
    const comment = this.flags.includes('x') ? /[\t-\r ]+|#[^\n]*|\(\?#[^)]*\)/y : /\(\?#[^)]*\)/y;
    while (this.text.take(comment));
  }

  #choice(): Term {
    const options = [this.#sequence()];
    while (this.text.accept('|')) options.push(this.#sequence());
    return options.length > 1 ? { kind: 'choice', options } : (options[0] ?? NOTHING);
  }

  #sequence(): Term {
    const terms: Term[] = [];
    this.#skipComments();
    while (!this.text.atEnd && !this.text.sees('|') && !this.text.sees(')')) {
      const atom = this.#atom();
      this.#skipComments();
      terms.push(atom.kind === 'position' ? atom : this.#repeated(atom));
      this.#skipComments();
    }
    return { kind: 'sequence', terms };
  }

  #repeated(body: Term): Term {
    const found = this.text.take(QUANTIFIER);
    if (!found) return body;
    const [sign, least, most = least] = found;
    const min = sign === '+' ? 1 : Number(least ?? 0);
    const max = sign === '?' ? 1 : Number(most || Number.POSITIVE_INFINITY);
    if (min > max) this.text.refuse(`${sign} has its larger number first`);
    const lazy = this.text.accept('?');
    const repeat: Term = { kind: 'repeat', body, min, max, lazy };
    return !lazy && this.text.accept('+') ? { kind: 'atomic', body: repeat } : repeat;
  }

  #atom(): Term {
    const stray = this.text.take(QUANTIFIER);
    if (stray) this.text.refuse(`"${stray[0]}" has nothing to repeat`);
    const anchor = this.text.take(/[$^]|\\[AZbB]/y)?.[0];
    const position = anchor && namedPosition(anchor.slice(-1), this.flags);
    if (position) return { kind: 'position', test: position };
    if (this.text.accept('(')) return this.#parenthesised();
    if (this.text.accept('[')) return { kind: 'char', test: this.#set() };
    if (this.text.accept('.')) {
      const anything = this.flags.includes('s');
      return { kind: 'char', test: (char) => anything || char !== '\n' };
    }
    const number = this.text.take(/\\(?![0-7]{3})([1-9]\d?)/y)?.[1];
    if (number) return this.#reference(Number(number));
    return { kind: 'char', test: this.#asTest(this.#member()) };
  }

  /** One character, or a class such as `\d`. */
  #member(octalDigits?: RegExp): string | CharTest {
    const { text } = this;
    if (!text.accept('\\')) return text.next('a "[" is never closed');
    return (
      namedClass(text.take(/[dsw]/iy)?.[0] ?? '', this.flags) ??
      text.octal(octalDigits) ??
      text.hexadecimal() ??
      text.escaped()
    );
  }

  #asTest(member: string | CharTest): CharTest {
    return typeof member === 'string' ? charRange(member, member, this.flags) : member;
  }

  #set(): CharTest {
    const negated = this.text.accept('^');
    const tests: CharTest[] = [];
    do {
      const low = this.#member(/[0-7]{1,3}/y);
      tests.push(this.text.take(/-(?!\])/y) ? this.#rangeFrom(low) : this.#asTest(low));
    } while (!this.text.accept(']'));

    // A large set would otherwise make one step of the matcher cost any amount of time.
    const answers = new Map<string, boolean>();
    return (char) => {
      const answer = answers.get(char) ?? tests.some((test) => test(char)) !== negated;
      answers.set(char, answer);
      return answer;
    };
  }

  #rangeFrom(low: string | CharTest): CharTest {
    const high = this.#member(/[0-7]{1,3}/y);
    if (typeof low !== 'string' || typeof high !== 'string' || codeOf(low) > codeOf(high)) {
      return this.text.refuse('a range must run from one character to a later one');
    }
    return charRange(low, high, this.flags);
  }

  #parenthesised(): Term {
    if (++this.#depth > MAX_PATTERN_DEPTH) {
      this.text.refuse(`groups are nested more than ${MAX_PATTERN_DEPTH} deep`);
    }
    const term = this.text.accept('?') ? this.#extension() : this.#capture();
    if (!this.text.accept(')')) this.text.refuse('a "(" is never closed');
    this.#depth--;
    return term;
  }

  #capture(name?: string): Term {
    const index = this.#groups.push(undefined) - 1;
    if (name !== undefined) {
      if (!GROUP_NAME.test(name) || this.#names.has(name)) this.text.refuse(`"${name}" cannot name a group`);
      this.#names.set(name, index);
    }
    const body = this.#choice();
    this.#groups[index] = body;
    return { kind: 'group', index, body };
  }

  /** What follows `(?`. */
  #extension(): Term {
    const { text } = this;
    const [, defined, used] = text.take(/P<([^>]*)>|P=([^)]*)/y) ?? [];
    if (defined !== undefined) return this.#capture(defined);
    if (used !== undefined) return this.#reference(this.#named(used));
    if (text.accept('>')) return { kind: 'atomic', body: this.#choice() };
    const look = text.take(/<?[=!]/y)?.[0];
    if (look) return this.#look(look);
    const condition = text.take(/\(([^)]*)\)/y)?.[1];
    if (condition !== undefined) return this.#condition(condition);
    const scoped = text.take(/([aimsux]*)(?:-([imsx]+))?:/y);
    if (scoped) return this.#withFlags(scoped[1] ?? '', scoped[2] ?? '');
    if (text.take(/[aimsux]+\)/y)) text.refuse('flags such as (?i) must come first');
    return text.refuse(text.sees('<') ? 'a named group is written (?P<name>...)' : 'this "(?" is unknown');
  }

  #look(sign: string): Term {
    const body = this.#choice();
    const behind = sign.startsWith('<') ? fixedWidth(body) : 0;
    if (Number.isNaN(behind)) this.text.refuse('a lookbehind must have a fixed width');
    return { kind: 'look', body, behind, negated: sign.endsWith('!') };
  }

  #condition(group: string): Term {
    const index = /^0*[1-9]\d*$/.test(group) ? Number(group) : this.#named(group);
    this.#highestCondition = Math.max(this.#highestCondition, index);
    const yes = this.#sequence();
    return { kind: 'condition', index, yes, no: this.text.accept('|') ? this.#sequence() : NOTHING };
  }

  #withFlags(added: string, removed: string): Term {
    const outer = this.flags;
    const dropped = added.includes('u') ? `${removed}a` : removed;
    this.flags = [...new Set(outer + added)].filter((flag) => !dropped.includes(flag)).join('');
    const body = this.#choice();
    this.flags = outer;
    return body;
  }

  #named(name: string): number {
    return this.#names.get(name) ?? this.text.refuse(`there is no group "${name}"`);
  }

  #reference(index: number): Term {
    const group = this.#groups[index] ?? this.text.refuse(`group ${index} is not complete before its use`);
    // Measured now, while earlier groups' widths are at hand, so that a long chain needs no deep stack.
    fixedWidth(group);
    return { kind: 'reference', index, group, ignoreCase: this.flags.includes('i') };
  }
}
