import {
  child,
  Diagnostics,
  type Dict,
  identical,
  parseYaml,
  Source,
  type Span,
  toValue,
} from '../../document/index.ts';

/**
 * A file's text without these entries of its `classes` list. Every comment stays, and so does all else.
 * @returns `undefined` if that cannot be done safely, as when an anchor is involved.
 */
export function withoutMentions(source: Source, spans: readonly Span[]): string | undefined {
  const root = parseYaml(source);
  const list = child(root, 'classes');
  if (list?.kind !== 'list') return undefined;
  const starts = new Set(spans.map(({ start }) => start));
  const kept = list.items.filter(({ span }) => !starts.has(span.start));

  let { text } = source;
  for (const { span } of list.items.toReversed()) if (starts.has(span.start)) text = withoutEntry(text, span);
  if (kept.length === 0) text = text.replace(/^([ \t]*classes:)(?=[ \t]*(#.*)?$)(?!\s*\[)/m, '$1 []');

  const wanted = new Map(toValue(root) as Dict).set('classes', kept.map(toValue));
  const result = new Diagnostics().attempt(() => toValue(parseYaml(new Source(source.name, text))));
  return result !== undefined && identical(result, wanted) ? text : undefined;
}

function withoutEntry(text: string, span: Span): string {
  const isQuoted = /["']/.test(text.charAt(span.start - 1));
  const [start, end] = isQuoted ? [span.start - 1, span.end + 1] : [span.start, span.end];
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const [before, after] = [text.slice(lineStart, start), text.slice(end)];

  const indent = /^([ \t]*)(-[ \t]+)?$/.exec(before)?.[1];
  const rest = /^[ \t]*,?[ \t]*(#.*)?(\r?\n|$)/.exec(after);
  if (indent !== undefined && rest) {
    const [whole, comment, newline] = rest;
    return text.slice(0, lineStart) + (comment ? indent + comment + newline : '') + after.slice(whole.length);
  }
  // An entry that shares its line takes one of the commas beside it along.
  const comma = /^[ \t]*,([ \t]*(?![ \t#]))?/.exec(after)?.[0];
  if (comma !== undefined) return text.slice(0, start) + after.slice(comma.length);
  return text.slice(0, start).replace(/,[ \t]*$/, '') + after;
}
