import { stripVTControlCharacters } from 'node:util';
import { type Diagnostic, isError, renderDiagnostic } from '../../../document/index.ts';
import type { Finding, Review } from '../../../inventory/index.ts';
import { oneLine, stdout } from '../terminal.ts';
import { type Detail, paintChange, someNames, statusLists } from './changes.ts';
import { placeOf } from './explain.ts';
import { foremost } from './lint.ts';
import { causeLines, nodesHeading, outlineOf, reviewSummary } from './review-outline.ts';

/** The size is fixed, so that a review reads the same in every terminal and in a log. */
const SCREEN = { columns: 100, rows: 30 };

/** A review for a terminal. It is compact only if that makes it fit on a screen. */
export function reviewAsText(review: Review, findings: readonly Finding[], detail: Detail): string {
  const usual = paragraphsOf(review, findings, detail).join('\n\n');
  if (detail.all || fitsScreen(usual)) return usual;
  const compact = paragraphsOf(review, findings, { isCompact: true }).join('\n');
  return fitsScreen(compact) ? compact : usual;
}

/** One row is left for the shell's prompt. */
function fitsScreen(text: string): boolean {
  const rows = stripVTControlCharacters(text)
    .split('\n')
    .reduce((sum, line) => sum + Math.max(Math.ceil(line.length / SCREEN.columns), 1), 0);
  return rows < SCREEN.rows;
}

function paragraphsOf(review: Review, findings: readonly Finding[], detail: Detail): string[] {
  const { shown, rest } = foremost(findings, detail);
  const warnings = shown.filter((each) => !isError(each));
  const brief = detail.all ? [] : warnings;
  // Errors come last, where a terminal leaves them in view.
  const inFull = [...(detail.all ? warnings : []), ...shown.filter(isError), ...review.errors];
  const more = rest || (brief.length > 0 ? '--all explains them.' : '');
  return [
    changeLines(review, detail).join('\n'),
    brief.map(inOneLine).join('\n'),
    ...inFull.map((each) => renderDiagnostic(each, stdout.paint)),
    `${reviewSummary(review, findings)} ${more}`.trimEnd(),
  ].filter((paragraph) => paragraph !== '');
}

function changeLines(review: Review, detail: Detail): string[] {
  const changes = outlineOf(review, detail).flatMap(({ nodes, sections }) => [
    stdout.paint('bold', oneLine(`${nodesHeading(nodes, detail)}:`)),
    ...sections.flatMap(({ causes, lines }) => [
      ...causeLines(causes, detail).map((line) => `  ${stdout.paint('cyan', oneLine(line))}`),
      ...lines.map((line) => `    ${paintChange(line)}`),
    ]),
  ]);
  const statuses = statusLists(review.nodes)
    .filter(({ status }) => detail.all || status !== 'still-broken')
    .map(
      ({ heading, names }) => `${stdout.paint('bold', `${heading}:`)} ${oneLine(someNames(names, detail))}`,
    );
  return [...changes, ...statuses];
}

function inOneLine({ code, message, span }: Diagnostic): string {
  return `${span ? `${oneLine(placeOf(span))}: ` : ''}${stdout.paint('yellow', `warning[${code}]`)}: ${oneLine(message)}`;
}
