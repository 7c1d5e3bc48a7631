import type { Diagnostic, Span } from '../document/index.ts';

/** The diagnostic, without its excerpt if that would show a line on which one of `secrets` is written. */
export function concealNear(secrets: readonly Span[], diagnostic: Diagnostic): Diagnostic {
  const { span } = diagnostic;
  if (!span || secrets.length === 0) return diagnostic;
  const lineAt = (offset: number): number => span.source.position(offset).line;
  const line = lineAt(span.start);
  const showsSecret = secrets.some(
    ({ source, start, end }) => source === span.source && lineAt(start) <= line && line <= lineAt(end),
  );
  return showsSecret ? { ...diagnostic, concealed: true } : diagnostic;
}

/** Whether a line of an unparsable template may hold a secret, judged from the text alone. */
export function mayHoldSecret({ source, start }: Span): boolean {
  const { line } = source.position(start);
  if (/pass|secret|token|private|credential|payload/i.test(source.lineText(line))) return true;
  if (!/hidden|NoEcho/.test(source.text)) return false;
  // A hidden default can run over many lines, so a line is shown only if it is plainly in another section.
  const lineEnd = source.lineStart(line) + source.lineText(line).length;
  const section = source.text
    .slice(0, lineEnd)
    .match(/^\w+(?=:)/gm)
    ?.at(-1);
  return !/^(resources|outputs|conditions)$/i.test(section ?? '');
}
