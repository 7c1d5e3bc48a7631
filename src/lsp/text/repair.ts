import { Failure, type Node, parseDocument, Source } from '../../document/index.ts';

/** Each repair costs a parse. */
const MAX_REPAIRS = 8;

/**
 * What `read` makes of a source once the lines that it refuses are blanked. Offsets stay as they are.
 * @param kept An offset whose line must stay.
 */
export function withoutFaultyLines<Result>(
  source: Source,
  read: (source: Source) => Result,
  kept?: number,
): Result | undefined {
  let repaired: Source | undefined = source;
  for (let repairs = 0; repaired && repairs <= MAX_REPAIRS; repairs++) {
    try {
      return read(repaired);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const fault = error.diagnostics.find(({ span }) => span?.source.name === source.name)?.span;
      repaired = fault && withBlankLine(repaired, fault.start, kept);
    }
  }
  return undefined;
}

/** As much of a half-typed document as can be read. */
export function parseLeniently(source: Source, kept?: number): Node | undefined {
  return withoutFaultyLines(source, parse, kept);
}

export function parse(source: Source): Node {
  return parseDocument(source, { textKeys: true });
}

/** Blanks the line of a fault, or the nearest one above it that has text to lose. */
function withBlankLine(source: Source, fault: number, kept: number | undefined): Source | undefined {
  const keptLine = kept === undefined ? undefined : source.position(kept).line;
  let { line } = source.position(fault);
  while (line > 0 && (line === keptLine || source.lineText(line).trim() === '')) line--;
  if (line === 0) return undefined;
  const start = source.lineStart(line);
  const { length } = source.lineText(line);
  return new Source(
    source.name,
    source.text.slice(0, start) + ' '.repeat(length) + source.text.slice(start + length),
  );
}
