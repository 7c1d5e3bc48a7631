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
