/** A stretch of a source's text, as offsets. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** A line and a column, both counted from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A named text that values and diagnostics point into. */
export class Source {
  #lineStarts: number[] | undefined;

  /** @param name A path, a `file:` URL or any other label. */
  constructor(
    readonly name: string,
    readonly text: string,
  ) {}

  span(start: number, end: number = start): Span {
    return { source: this, start, end };
  }

  position(offset: number): Position {
    const starts = this.#starts();
    const index = lastAtOrBefore(starts, offset);
    return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 };
  }

  lineStart(line: number): number {
    return this.#starts()[line - 1] ?? this.text.length;
  }

  lineText(line: number): string {
    const starts = this.#starts();
    return this.text.slice(starts[line - 1], starts[line]).replace(/\r?\n$|\r$/, '');
  }

  #starts(): number[] {
    this.#lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    return this.#lineStarts;
  }
}

/** The index of the last of the ascending `offsets` that is not past `offset`. */
export function lastAtOrBefore(offsets: readonly number[], offset: number): number {
  let low = 0;
  let high = offsets.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((offsets[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low;
}
