import {
  changedLines,
  type Diagnostic,
  type Dict,
  diagnosticData,
  dict,
  fromPlain,
  spanData,
  type Value,
} from '../../../document/index.ts';
import type { ExplainedChange, Finding, PlacedCause, Review } from '../../../inventory/index.ts';
import { isSilenced } from '../../../validate/index.ts';
import type { ReviewFlags } from '../../flags.ts';
import { printDiagnostics } from '../errors.ts';
import { printValueAsJson } from '../outputs.ts';
import { type Note, sarifLog } from '../sarif.ts';
import { printJson, stdout } from '../terminal.ts';
import { changeData } from './changes.ts';
import { reviewAsMarkdown } from './review-markdown.ts';
import { nodesHeading, outlineOf } from './review-outline.ts';
import { reviewAsText } from './review-text.ts';

/** @param findings Those of the review's that are not silenced. */
export function printReview(review: Review, findings: readonly Finding[], flags: ReviewFlags): void {
  printDiagnostics(review.oldWarnings.filter((each) => !isSilenced(each, flags.ignore)));
  const diagnostics = [...review.errors, ...findings];
  if (flags.json) printValueAsJson(reviewData(review, diagnostics));
  else if (flags.sarif) printJson(sarifLog(diagnostics, notesOn(review, flags)));
  else if (flags.markdown) stdout.line(reviewAsMarkdown(review, findings, flags));
  else stdout.line(reviewAsText(review, findings, flags));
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
