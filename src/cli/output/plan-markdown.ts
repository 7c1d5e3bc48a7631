import { counted, type DiagnosticData, sliceText } from '../../document/index.ts';
import { hasChanges, type PlanReport } from '../../operations/index.ts';
import {
  type Headline,
  headlinesOf,
  markRenewalNote,
  type Outline,
  outlineOf,
  type Section,
} from '../../plan/index.ts';
import { renderDestination } from './destination.ts';
import { renderLine } from './lines.ts';
import { asDiffLine, codeBlock, codeSpan } from './markdown.ts';
import { countRepeats } from './repeats.ts';
import { oneLine } from './terminal.ts';

/** GitHub takes 65,536 characters in a comment, and GitLab more. The rest is room for what a pipeline adds. */
const MOST_BYTES = 60_000;
const MOST_SUBJECTS = 8;
const LONGEST_NAME = 200;

/** How much is shown: characters in a line, lines of a change, changes or warnings of a stack, and stacks. */
interface Room {
  readonly width: number;
  readonly lines: number;
  readonly sections: number;
  readonly stacks: number;
}

const ALL = Number.POSITIVE_INFINITY;

/** Each is tried in turn, until the comment fits. Details go before headings do, and the headlines always stay. */
const ROOMS: readonly Room[] = [
  { width: ALL, lines: ALL, sections: ALL, stacks: ALL },
  ...[200, 40, 12, 4, 1].map((lines) => ({ width: 300, lines, sections: ALL, stacks: ALL })),
  ...[400, 200, 100, 40, 10, 0].map((sections) => ({ width: 300, lines: 1, sections, stacks: ALL })),
  ...[100, 20, 0].map((stacks) => ({ width: 300, lines: 1, sections: 0, stacks })),
];

const SHORTENED = '*This plan is shortened to fit a comment. Its text and its JSON are whole.*';

/** A comment for a pull request. */
export function plansAsMarkdown(reports: readonly PlanReport[]): string {
  const changing = reports.filter(
    (report) =>
      hasChanges(report) || report.warnings.length + report.leftOut.length + report.ignored.length > 0,
  );
  const idle = reports.filter((report) => !changing.includes(report)).map(({ stack }) => stack);
  const outlined = changing.map((report) => ({ report, outline: outlineOf(report) }));
  const headlines = headlinesOf(reports).map(headlineItem).join('\n');

  let comment = '';
  for (const room of ROOMS) {
    const stacks = outlined.slice(0, room.stacks);
    comment = [
      '### Hearth plan',
      headlines,
      ...stacks.flatMap(({ report, outline }) => stackParts(report, outline, room)),
      stacks.length < outlined.length && `And ${counted(outlined.length - stacks.length, 'more stack')}.`,
      ...reports
        .slice(0, room.stacks)
        .flatMap((report) =>
          markRenewalNote(report).map((note) => codeSpan(shortened(`${report.stack}: ${note}`, room.width))),
        ),
      idle.length > 0 && `No changes in ${codeList(idle)}.`,
      room !== ROOMS[0] && SHORTENED,
    ]
      .filter(Boolean)
      .join('\n\n');
    if (Buffer.byteLength(comment) <= MOST_BYTES) break;
  }
  return comment;
}

function headlineItem({ sentence, subjects }: Headline): string {
  return `- **${sentence}:** ${codeList(subjects)}`;
}

function codeList(names: readonly string[]): string {
  const shown = names.slice(0, MOST_SUBJECTS).map((name) => codeSpan(shortened(name, LONGEST_NAME)));
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}

function stackParts(
  report: PlanReport,
  { values, resources, omissions, totals }: Outline,
  room: Room,
): string[] {
  const changes = [values, resources, omissions]
    .map((sections) => sectionLines(sections, room).join('\n'))
    .filter(Boolean);
  const warnings = countRepeats(report.warnings, ({ file, line }) => file && `${file}:${line}`).map(
    warningText,
  );
  const shownWarnings = warnings.slice(0, room.sections).map((text) => shortened(text, room.width));
  return [
    `#### ${codeSpan(report.stack)}: ${hasChanges(report) ? totals : 'no changes'}`,
    codeSpan(renderDestination(report.cloud)),
    changes.length > 0 ? codeBlock('diff', changes.join('\n\n')) : '',
    warnings.length > 0 ? `**${counted(report.warnings.length, 'warning')}**` : '',
    shownWarnings.length > 0 ? codeBlock('text', shownWarnings.join('\n')) : '',
  ];
}

function sectionLines(sections: readonly Section[], room: Room): string[] {
  const gravestFirst = sections.toSorted((left, right) => Number(right.isGrave) - Number(left.isGrave));
  const kept = new Set(gravestFirst.slice(0, room.sections));
  const lines = sections
    .filter((section) => kept.has(section))
    .flatMap(({ lines: all }) => [
      ...all.slice(0, room.lines).map((line) => asDiffLine(shortened(renderLine(line), room.width))),
      ...(all.length > room.lines && room.lines > 1
        ? [`    ... ${counted(all.length - room.lines, 'more line')}`]
        : []),
    ]);
  return kept.size < sections.length
    ? [...lines, `... ${counted(sections.length - kept.size, 'more change')}`]
    : lines;
}

function warningText({ code, message, file, line, hint }: DiagnosticData): string {
  return oneLine([file && `${file}:${line}:`, message, hint, `[${code}]`].filter(Boolean).join(' '));
}

function shortened(text: string, width: number): string {
  return text.length > width ? `${sliceText(text, 0, width)}...` : text;
}
