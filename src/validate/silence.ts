import { type Diagnostic, isError } from '../document/index.ts';

/** A comment at the end of the line that a warning points at. */
const SILENCER = /#\s*hearth-ignore:([\w\s,-]+)$/;

/** Only a warning can be silenced: an error would stop the real work anyway. */
export function isSilenced(diagnostic: Diagnostic, ignoredCodes: readonly string[] = []): boolean {
  const { code, span } = diagnostic;
  if (isError(diagnostic)) return false;
  if (ignoredCodes.includes(code)) return true;
  const line = span?.source.lineText(span.source.position(span.start).line) ?? '';
  const [, codes = ''] = SILENCER.exec(line) ?? [];
  return codes.split(/[\s,]+/).includes(code);
}
