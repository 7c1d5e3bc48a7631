import type { FilePosition, Tone } from '../../document/index.ts';

/** Words in one colour. They may be users' text, which a printer must make safe. */
export interface Phrase {
  readonly text: string;
  readonly tone?: Tone | undefined;
}

export interface Line {
  /** The indentation, in steps of two spaces. */
  readonly depth: number;
  /** To be joined with spaces. */
  readonly phrases: readonly Phrase[];
}

export function line(depth: number, ...phrases: readonly (Phrase | false | undefined)[]): Line {
  return { depth, phrases: phrases.filter((phrase) => phrase !== false && phrase !== undefined) };
}

export function indented(lines: readonly Line[], steps: number): Line[] {
  return lines.map(({ depth, phrases }) => ({ depth: depth + steps, phrases }));
}

export function placePhrase(place: FilePosition | undefined): Phrase | undefined {
  return place && { text: `${place.file}:${place.line}`, tone: 'dim' };
}
