import {
  changedLines,
  type Diagnostic,
  type Dict,
  diagnosticData,
  dict,
  fromPlain,
  isError,
  renderDiagnostic,
  spanData,
  type Value,
} from '../../../document/index.ts';
import type { ExplainedChange, Finding, PlacedCause, Review } from '../../../inventory/index.ts';
import type { ReviewFlags } from '../../flags.ts';
import { printValueAsJson } from '../outputs.ts';
import { type Note, sarifLog } from '../sarif.ts';
import { oneLine, printJson, stdout } from '../terminal.ts';
import { changeData, paintChange, someNames, statusLists } from './changes.ts';
import { placeOf } from './explain.ts';
import { foremost } from './lint.ts';
import { reviewAsMarkdown } from './review-markdown.ts';
import { causeLines, nodesHeading, outlineOf, reviewSummary } from './review-outline.ts';

/** @param findings Those of the review's that are not silenced. */
export function printReview(review: Review, findings: readonly Finding[], flags: ReviewFlags): void {
  const diagnostics = [...review.errors, ...findings];
  if (flags.json) printValueAsJson(reviewData(review, diagnostics));
  else if (flags.sarif) printJson(sarifLog(diagnostics, notesOn(review, flags)));
  else if (flags.markdown) stdout.line(reviewAsMarkdown(review, findings, flags));
  else printAsText(review, findings, flags);
}

function printAsText(review: Review, findings: readonly Finding[], flags: ReviewFlags): void {
  for (const { nodes, sections } of outlineOf(review, flags)) {
    stdout.line(stdout.paint('bold', oneLine(`${nodesHeading(nodes, flags)}:`)));
    for (const { causes, lines } of sections) {
      for (const line of causeLines(causes, flags)) stdout.line(`  ${stdout.paint('cyan', oneLine(line))}`);
      for (const line of lines) stdout.line(`    ${paintChange(line)}`);
    }
  }
  for (const { heading, names } of statusLists(review.nodes).filter(
    ({ status }) => flags.all || status !== 'still-broken',
  ))
    stdout.line(`${stdout.paint('bold', `${heading}:`)} ${oneLine(someNames(names, flags))}`);

  const { shown, rest } = foremost(findings, flags);
  const warnings = shown.filter((each) => !isError(each));
  const brief = flags.all ? [] : warnings;
  if (brief.length > 0) stdout.line(`\n${brief.map(inOneLine).join('\n')}`);
  // Errors come last, where a terminal leaves them in view.
  for (const each of [...(flags.all ? warnings : []), ...shown.filter(isError), ...review.errors])
    stdout.line(`\n${renderDiagnostic(each, stdout.paint)}`);
  const more = rest || (brief.length > 0 ? '--all explains them.' : '');
  stdout.line(`\n${reviewSummary(review, findings)} ${more}`.trimEnd());
}

function inOneLine({ code, message, span }: Diagnostic): string {
  return `${span ? `${oneLine(placeOf(span))}: ` : ''}${stdout.paint('yellow', `warning[${code}]`)}: ${oneLine(message)}`;
}

function reviewData({ base, nodes, groups }: Review, diagnostics: readonly Diagnostic[]): Value {
  const causeData = ({ owner, action, subject, span }: PlacedCause): object => ({
    owner,
    action,
    subject,
    ...spanData(span),
  });
  const explained = (change: ExplainedChange): Value =>
    new Map([
      ...changeData(change),
      ...(fromPlain({
        varies: change.varies,
        lines: changedLines(change.before, change.after)?.map((edit) => ({ ...edit })),
        causes: change.causes.map(causeData),
      }) as Dict),
    ]);
  return dict({
    base,
    nodes: nodes.map((node) => dict(node)),
    groups: groups.map(({ nodes: names, changes }) =>
      dict({ nodes: names, changes: changes.map(explained) }),
    ),
    diagnostics: fromPlain(diagnostics.map(diagnosticData)),
  });
}

/** Each edit's effect, for a code-scanning service to show beside its line. */
function notesOn(review: Review, flags: ReviewFlags): Note[] {
  return outlineOf(review, flags).flatMap(({ nodes, sections }) =>
    sections.flatMap(({ causes, lines }) => {
      const effect = `${nodesHeading(nodes, flags)}:\n${lines.join('\n')}`;
      if (causes.length === 0) return { code: 'changed-values', message: effect };
      return causes.map(({ owner, action, subject, nearest }) => ({
        code: 'changed-values',
        message: `${owner} ${action} ${subject}. ${effect}`,
        span: nearest,
      }));
    }),
  );
}
