import type { Details, Diagnostic } from '../diagnostic.ts';
import { MAX_DEPTH } from '../limits.ts';
import type { Source, Span } from '../source.ts';

type Causes = readonly (readonly [RegExp, string])[];

/** The part of a parser's reason that repeats a tag, which may be an unquoted password that starts with "!". */
const QUOTED_TAG = /(?<=such characters):.*|(?<=tag handle) ".*| for "!.*/s;

/** Hints that are chosen by the parser's error message. */
const BY_REASON: Causes = [
  [/^null byte/, 'The file holds NUL bytes, as UTF-16 does. Save it as UTF-8.'],
  [
    /escape sequence|hexadecimal/,
    'In double quotes a backslash starts an escape. Double it, or use single quotes.',
  ],
  [/tag (name|handle|suffix)|verbatim tag/, 'Quote a string that starts with "!".'],
  [/JSON character|non-printable/, 'A control character is not allowed here. Remove it.'],
];

/** Hints for mistakes that parse as the start of a multi-line string, so that the error comes a line later. */
const LATE_FAULTS: Causes = [
  [/^ *\t/, 'This line is indented with a tab. YAML indents with spaces only.'],
  [/^\s*[\u00a0\u3000]/, 'This line is indented with a non-breaking or wide space. Use ordinary spaces.'],
  [/^(<{7}|={7}|>{7})/, 'This line is a marker of an unresolved merge conflict.'],
  [/[:-][\u00a0\u3000]/, 'This line has a non-breaking or wide space where YAML needs an ordinary one.'],
  [/^```/, 'This line is a Markdown code fence. Remove it, and the one at the other end.'],
  [/^\s*[\w-]+:[^\s:]/, 'Put a space after the colon.'],
];

/** Hints that are chosen by the text of the failing line, the most reliable first. */
const BY_LINE: Causes = [
  ...LATE_FAULTS,
  [/[\u201c\u201d\u2018\u2019]/, 'This line has typographic quotes. Use straight ones.'],
  [/\{[{%]/, 'This looks like a Jinja template. Render it first.'],
  [/[:-] +[%@`]/, 'A value that starts with %, @ or ` must be quoted.'],
  [/^[^#'"{[]*: [^#'"{[]*:( |$)/, 'A value that holds ": " must be quoted.'],
];

/**
 * Builds the error for a YAML syntax mistake.
 * @param unclosed The offset of a bracket or quote that seems to be still open at the error.
 */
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
  return {
    code: 'yaml-syntax',
    message: `This is not valid YAML: ${reason.replace(QUOTED_TAG, '')}.`,
    ...likelyCause(span, reason, unclosed),
  };
}

/** The likeliest position and cause of the mistake, which may be well before where the parser stopped. */
function likelyCause(stopped: Span, reason: string, unclosed: number | undefined): Details {
  const { source } = stopped;
  const { line } = source.position(stopped.start);
  const earlier = (offset: number, hint: string): Details => ({
    span: source.span(offset),
    related: [{ span: stopped, message: 'where reading stopped' }],
    hint,
  });

  const runsOn =
    unclosed !== undefined && (source.position(unclosed).line < line || reason.includes('end of'));
  const hint =
    firstCause(BY_REASON, reason) ?? (runsOn ? undefined : firstCause(BY_LINE, source.lineText(line)));
  if (hint) return { span: stopped, hint };
  if (runsOn) return earlier(unclosed, `This ${source.text.charAt(unclosed)} may never be closed.`);

  const previous = line > 1 ? source.lineText(line - 1) : '';
  const late = firstCause(LATE_FAULTS, previous);
  if (late) return earlier(source.lineStart(line - 1) + previous.search(/\S|$/), late);
  const misaligned = reason.startsWith('bad indentation');
  return {
    span: stopped,
    hint: misaligned ? 'Keys and dashes of one level must start in the same column.' : undefined,
  };
}

function firstCause(causes: Causes, text: string): string | undefined {
  const start = text.slice(0, 1000);
  return causes.find(([pattern]) => pattern.test(start))?.[1];
}
