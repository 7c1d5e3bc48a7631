import { fail } from '../document/index.ts';
import { MAX_PATTERN_STEPS } from './limits.ts';
import { Matcher, type Range } from './matcher.ts';
import { type ParsedPattern, parsePattern } from './parse.ts';
import { Scanner } from './scanner.ts';

/** A match or one of its groups. Offsets count code points, as Python's do. */
export interface Capture {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface Match extends Capture {
  /** From group 1 on. A group that took no part is `undefined`. */
  readonly groups: readonly (Capture | undefined)[];
  /** Whether the match runs to the end of the text. */
  readonly reachesEnd: boolean;
}

/**
 * A regular expression in the syntax of Python's `re`. It throws the failure `bad-pattern`.
 * @param flags Any of `a`, `i`, `m`, `s` and `x`, as in `(?i)`.
 * @param onStep Told of the work done, for a caller that has a budget of its own.
 */
export function compilePattern(
  source: string,
  flags: string = '',
  onStep?: (steps: number) => void,
): Pattern {
  return new Pattern(source, parsePattern(source, flags), onStep);
}

/** Each method that matches throws the failure `pattern-too-slow` rather than run on. */
export class Pattern {
  constructor(
    readonly source: string,
    private readonly parsed: ParsedPattern,
    private readonly onStep?: (steps: number) => void,
  ) {}

  get groupNames(): ReadonlyMap<string, number> {
    return this.parsed.groupNames;
  }

  /** The match at the start of `text`. */
  match(text: string): Match | undefined {
    const chars = [...text];
    return this.#matchAt(this.#matcher(chars), chars, 0, () => true);
  }

  /** The match of all of `text`. */
  fullMatch(text: string): Match | undefined {
    const chars = [...text];
    return this.#matchAt(this.#matcher(chars), chars, 0, (end) => end === chars.length);
  }

  search(text: string): Match | undefined {
    return this.searchAll(text, 1)[0];
  }

  searchAll(text: string, limit: number = Number.POSITIVE_INFINITY): Match[] {
    const chars = [...text];
    const matcher = this.#matcher(chars);
    const matches: Match[] = [];
    let emptyAt = -1;
    for (let at = 0; at <= chars.length && matches.length < limit; ) {
      const match = this.#matchAt(matcher, chars, at, (end) => end !== emptyAt);
      if (match) matches.push(match);
      if (match?.text === '') emptyAt = at;
      at = match ? match.end : at + 1;
    }
    return matches;
  }

  /** The text between matches and, between those pieces, each match's groups. */
  split(text: string, limit?: number): (string | null)[] {
    return this.#interleave(text, limit, ({ groups }) => groups.map((group) => group?.text ?? null));
  }

  /** @param replacement A function, or a text in which `\1` and `\g<name>` stand for groups. */
  replace(text: string, replacement: string | ((match: Match) => string), limit?: number): string {
    const write = typeof replacement === 'string' ? this.#template(replacement) : replacement;
    return this.#interleave(text, limit, (match) => {
      const written = write(match);
      this.onStep?.(written.length);
      return [written];
    }).join('');
  }

  #interleave<T>(text: string, limit: number | undefined, fill: (match: Match) => T[]): (string | T)[] {
    const chars = [...text];
    let end = 0;
    const pieces = this.searchAll(text, limit).flatMap((match) => {
      const before = chars.slice(end, match.start).join('');
      end = match.end;
      return [before, ...fill(match)];
    });
    return [...pieces, chars.slice(end).join('')];
  }

  #template(replacement: string): (match: Match) => string {
    const text = new Scanner(replacement, 'replacement');
    const parts: (string | number)[] = [];
    while (!text.atEnd) parts.push(text.take(/[^\\]+|\\[^a-zA-Z\d\\]/y)?.[0] ?? this.#templateEscape(text));
    return (match) => {
      this.onStep?.(parts.length);
      const captures = [match, ...match.groups];
      return parts.reduce<string>(
        (written, part) => written + (typeof part === 'string' ? part : (captures[part]?.text ?? '')),
        '',
      );
    };
  }

  /** A character, or the number of a group. */
  #templateEscape(text: Scanner): string | number {
    text.accept('\\');
    const octal = text.octal();
    if (octal !== undefined) return octal;
    const [, number, group = number] = text.take(/(\d\d?)|g<([^>]*)>/y) ?? [];
    if (group === undefined) return text.escaped();
    const index = /^\d+$/.test(group) ? Number(group) : this.groupNames.get(group);
    if (index === undefined || index > this.parsed.groupCount) text.refuse(`there is no group "${group}"`);
    return index;
  }

  #matcher(chars: readonly string[]): Matcher {
    let left = MAX_PATTERN_STEPS;
    this.onStep?.(chars.length);
    return new Matcher(chars, (steps) => {
      this.onStep?.(steps);
      left -= steps;
      if (left >= 0) return;
      fail(
        'pattern-too-slow',
        `Matching the regular expression "${this.source.replace(/(?<=^.{80}).+/s, '...')}" takes too many steps.`,
        {
          hint: 'A repeat inside a repeat, such as (a+)+, can be tried in too many ways. Use a single one.',
        },
      );
    });
  }

  #matchAt(
    matcher: Matcher,
    chars: readonly string[],
    at: number,
    mayEndAt: (end: number) => boolean,
  ): Match | undefined {
    const ranges = matcher.match(this.parsed.root, at, mayEndAt);
    const whole = ranges?.get(0);
    if (!ranges || !whole) return undefined;
    const capture = ([start, end]: Range): Capture => ({
      text: chars.slice(start, end).join(''),
      start,
      end,
    });
    this.onStep?.(this.parsed.groupCount);
    const groups = Array.from({ length: this.parsed.groupCount }, (_, index) => {
      const range = ranges.get(index + 1);
      return range && capture(range);
    });
    return { ...capture(whole), groups, reachesEnd: whole[1] === chars.length };
  }
}
