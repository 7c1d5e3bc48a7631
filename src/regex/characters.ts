export type CharTest = (char: string) => boolean;

export type PositionTest = (chars: readonly string[], at: number) => boolean;

/** What Python's `str.isspace` accepts, as the inside of a character class. */
export const SPACES = '\\t-\\r\\x1c- \\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

const UNICODE_CLASSES = { d: /\p{Nd}/u, s: new RegExp(`[${SPACES}]`), w: /[\p{L}\p{N}_]/u };
const ASCII_CLASSES = { d: /\d/, s: /[\t-\r ]/, w: /\w/ };

/** The test that `\d`, `\W` and their like stand for, if `letter` is one of them. */
export function namedClass(letter: string, flags: string): CharTest | undefined {
  const name = letter.toLowerCase();
  if (name !== 'd' && name !== 's' && name !== 'w') return undefined;
  const members = (flags.includes('a') ? ASCII_CLASSES : UNICODE_CLASSES)[name];
  return (char) => members.test(char) === (name === letter);
}

export function charRange(low: string, high: string, flags: string): CharTest {
  const [first, last] = [codeOf(low), codeOf(high)];
  const within: CharTest = (char) => codeOf(char) >= first && codeOf(char) <= last;
  if (!flags.includes('i')) return low === high ? (char) => char === low : within;
  const folded = new RegExp(`[\\u{${first.toString(16)}}-\\u{${last.toString(16)}}]`, 'iu');
  return (char) => (flags.includes('a') && codeOf(char) > 0x7f ? within(char) : folded.test(char));
}

export function codeOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}

/** The test for `^`, `$`, or the letter of `\A`, `\Z`, `\b` or `\B`. */
export function namedPosition(name: string, flags: string): PositionTest | undefined {
  const multiline = flags.includes('m');
  switch (name) {
    case 'A':
      return (_, at) => at === 0;
    case 'Z':
      return (chars, at) => at === chars.length;
    case '^':
      return (chars, at) => at === 0 || (multiline && chars[at - 1] === '\n');
    case '$':
      return (chars, at) =>
        at === chars.length || (chars[at] === '\n' && (multiline || at === chars.length - 1));
    case 'b':
    case 'B': {
      const word = (flags.includes('a') ? ASCII_CLASSES : UNICODE_CLASSES).w;
      return (chars, at) =>
        chars.length > 0 &&
        (word.test(chars[at - 1] ?? '') !== word.test(chars[at] ?? '')) === (name === 'b');
    }
    default:
      return undefined;
  }
}
