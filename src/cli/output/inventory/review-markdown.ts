import { renderDiagnostic } from '../../../document/index.ts';
import type { Finding, Review } from '../../../inventory/index.ts';
import { oneLine } from '../terminal.ts';
import { type Detail, someNames, statusLists } from './changes.ts';
import { foremost } from './lint.ts';
import { causeLines, nodesHeading, outlineOf, reviewSummary } from './review-outline.ts';

/** A comment for a pull request. All that comes from the model stands in code, where it is never markup. */
export function reviewAsMarkdown(review: Review, findings: readonly Finding[], detail: Detail): string {
  const { shown, rest } = foremost(findings, detail);
  const statuses = statusLists(review.nodes).map(
    ({ heading, names }) => `**${heading}:** ${codeSpan(someNames(names, detail))}`,
  );
  const diagnostics = [...review.errors, ...shown].map((each) => codeBlock('text', renderDiagnostic(each)));
  const changes = outlineOf(review, detail).flatMap(({ nodes, sections }) => {
    const lines = sections.flatMap(({ causes, lines }) => [
      ...causeLines(causes, detail).map((line) => `@@ ${line} @@`),
      ...lines.map(asDiffLine),
    ]);
    return [
      `#### ${codeSpan(nodesHeading(nodes, detail))}`,
      codeBlock('diff', lines.map(oneLine).join('\n')),
    ];
  });
  return [
    '### Inventory review',
    reviewSummary(review, findings),
    ...statuses,
    ...diagnostics,
    ...(rest === '' ? [] : [rest]),
    ...changes,
  ].join('\n\n');
}

/** A diff is coloured by the first character of each line, and marks a changed one with `!`. */
function asDiffLine(line: string): string {
  return line.replace(/^( *)([-+~])/, (_, indent: string, sign: string) => sign.replace('~', '!') + indent);
}

function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  return `${fence} ${oneLine(text)} ${fence}`;
}

function codeBlock(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** More backticks than the text has in a row, so that it cannot end the code early. */
function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}
