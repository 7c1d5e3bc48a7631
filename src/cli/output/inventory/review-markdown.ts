import { renderDiagnostic } from '../../../document/index.ts';
import type { Finding, Review } from '../../../inventory/index.ts';
import { asDiffLine, codeBlock, codeSpan } from '../markdown.ts';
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
      // A diff marks a changed line with "!".
      ...lines.map((line) => asDiffLine(line).replace(/^~/, '!')),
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
