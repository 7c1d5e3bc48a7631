import { listed, type Paint } from '../../document/index.ts';
import { hasChanges, type PlanReport } from '../../operations/index.ts';
import { type Headline, headlinesOf, markRenewalNote, outlineOf } from '../../plan/index.ts';
import type { PlanFormat } from '../flags.ts';
import { renderDestination } from './destination.ts';
import { renderLine } from './lines.ts';
import { plansAsMarkdown } from './plan-markdown.ts';
import { oneLine, stdout } from './terminal.ts';

/** How many subjects a headline names. */
const MOST_NAMES = 8;
/** The start of a longer plan has left the terminal by its end, so the headlines are repeated there. */
const SCREEN_LINES = 24;

export function printPlans(
  reports: readonly PlanReport[],
  { format }: { readonly format?: PlanFormat },
): void {
  stdout.line(format === 'markdown' ? plansAsMarkdown(reports) : renderPlans(reports, stdout.paint));
}

/** The plans of some stacks, for a terminal. Their warnings are left to the caller, which has their excerpts. */
export function renderPlans(reports: readonly PlanReport[], paint: Paint): string {
  const headlines = headlinesOf(reports);
  const blocks = [
    headlines.map((headline) => renderHeadline(headline, paint)),
    ...reports.flatMap((report) => stackBlocks(report, reports.length > 1, paint)),
  ].filter((block) => block.length > 0);
  const isLong = blocks.flat().length + blocks.length > SCREEN_LINES;
  const reminder = paint(
    'red',
    `${listed(
      headlines.map(({ sentence }) => sentence),
      headlines.length,
    )}.`,
  );
  const text = blocks.map((block) => block.join('\n')).join('\n\n');
  return isLong && headlines.length > 0 ? `${text}\n${reminder}` : text;
}

function renderHeadline({ sentence, subjects }: Headline, paint: Paint): string {
  return `${paint('red', `${sentence}:`)} ${oneLine(listed(subjects, MOST_NAMES))}`;
}

function stackBlocks(report: PlanReport, isOneOfMany: boolean, paint: Paint): string[][] {
  const { stack, cloud } = report;
  const destination = renderDestination(cloud);
  const marks = markRenewalNote(report).map(oneLine);
  const { values, resources, omissions, totals } = outlineOf(report);
  const [valueLines = [], resourceLines = [], omissionLines = []] = [values, resources, omissions].map(
    (sections) => sections.flatMap(({ lines }) => lines.map((line) => renderLine(line, paint))),
  );
  const which = report.leftOut.length > 0 ? 'the chosen resources' : 'the resources';
  const heading = isOneOfMany ? [paint('bold', `Stack "${stack}"`)] : [];
  if (!hasChanges(report)) {
    const verdict = [destination, `No changes: ${which} of "${stack}" are up to date.`];
    return marks.length + omissionLines.length > 0 ? [heading, marks, omissionLines, verdict] : [verdict];
  }
  return [
    heading,
    valueLines,
    resourceLines,
    marks,
    omissionLines,
    [destination, paint('bold', `Plan for "${stack}": ${totals}.`)],
  ];
}
