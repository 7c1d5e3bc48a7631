import { fail } from '../document/index.ts';

/** The control character that each letter stands for after a backslash. */
export const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Reads the text of a regular expression, or of a replacement for its matches. */
export class Scanner {
  #at = 0;

  constructor(
    private readonly text: string,
    private readonly what: string,
  ) {}

  get atEnd(): boolean {
    return this.#at >= this.text.length;
  }

  sees(text: string): boolean {
    return this.text.startsWith(text, this.#at);
  }

  accept(text: string): boolean {
    const found = this.sees(text);
    if (found) this.#at += text.length;
    return found;
  }

  /** @param sticky Must have the `y` flag. */
  take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    const found = sticky.exec(this.text);
    if (found) this.#at = sticky.lastIndex;
    return found;
  }

  /** The next character. `missing` says what is wrong if there is none. */
  next(missing: string): string {
    return this.take(/./suy)?.[0] ?? this.refuse(missing);
  }

  /** The character that an octal escape names, if one follows the backslash just read. */
  octal(digits: RegExp = /0[0-7]{0,2}|[0-7]{3}/y): string | undefined {
    const found = this.take(digits)?.[0];
    if (found === undefined) return undefined;
    const code = Number.parseInt(found, 8);
    return code > 0o377 ? this.refuse(`\\${found} is above \\377`) : String.fromCharCode(code);
  }

  /** The character that a hexadecimal escape names, if one follows the backslash just read. */
  hexadecimal(): string | undefined {
    const found = this.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y)?.[0];
    return found && String.fromCodePoint(Number.parseInt(found.slice(1), 16));
  }

  /** The character that follows the backslash just read, or the control character that it names. */
  escaped(): string {
    const char = this.next('it ends in a backslash');
    if (char === 'N') this.refuse('\\N{...} is not supported, so write the character itself');
    return CONTROLS[char] ?? (/[a-zA-Z\d]/.test(char) ? this.refuse(`\\${char} is not an escape`) : char);
  }

  refuse(why: string): never {
    return fail('bad-pattern', `This is not a valid ${this.what}: ${why} (at character ${this.#at}).`);
  }
}
