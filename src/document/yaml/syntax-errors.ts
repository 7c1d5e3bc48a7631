import type { Diagnostic } from '../diagnostic.ts';
import { MAX_DEPTH } from '../limits.ts';
import type { Source } from '../source.ts';

/** Causes that can be told from the line itself, most telling first. */
const LIKELY_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/^ *\t/, 'This line is indented with a tab. YAML indents with spaces only.'],
  [/^\s*[\u00a0\u3000]/, 'This line is indented with a non-breaking or wide space. Use ordinary spaces.'],
  [/^(<{7}|={7}|>{7})/, 'This line is a marker of an unresolved merge conflict.'],
  [/\0/, 'The file holds NUL bytes, as UTF-16 does. Save it as UTF-8.'],
  [/[“”‘’]/, 'This line has typographic quotes. Use straight ones.'],
  [/\{[{%]/, 'This looks like a Jinja template. Render it first.'],
  [/[:-] +[%@`]/, 'A value that starts with %, @ or ` must be quoted.'],
  [/^\s*[\w-]+:[^\s:]/, 'Put a space after the colon.'],
  [/^[^#'"{[]*: [^#'"{[]*:( |$)/, 'A value that holds ": " must be quoted.'],
];

/** @param unclosed The start of the first line that only an open bracket or quote could explain. */
export function explainSyntaxError(
  source: Source,
  reason: string,
  offset: number,
  unclosed: number | undefined,
): Omit<Diagnostic, 'severity'> {
  const span = source.span(offset);
  if (reason.startsWith('nesting exceeded')) {
    return { code: 'too-deep', message: `Values are nested more than ${MAX_DEPTH} levels deep.`, span };
  }
  const code = 'yaml-syntax';
  const message = `This is not valid YAML: ${reason}.`;
  const line = source.lineText(source.position(offset).line).slice(0, 1000);
  const cause = LIKELY_CAUSES.find(([pattern]) => pattern.test(line))?.[1];
  if (cause || unclosed === undefined) return { code, message, span, hint: cause };

  const lastWritten = source.text.slice(0, unclosed).trimEnd().length;
  return {
    code,
    message,
    span: source.span(lastWritten),
    related: [{ span, message: 'where reading stopped' }],
    hint: 'A bracket or quote that opens on or before this line may never be closed.',
  };
}
