import { counted, displayName, isError, listed, MASK } from '../../../document/index.ts';
import { groupBy } from '../../../graph/index.ts';
import type { ExplainedChange, Finding, PlacedCause, Review } from '../../../inventory/index.ts';
import { count } from '../terminal.ts';
import {
  comparisonSummary,
  type Detail,
  isOfNames,
  leafCount,
  nameLines,
  signOf,
  someNames,
  valueLines,
} from './changes.ts';
import { placeOf } from './explain.ts';

/** How much is printed without `--all`. A review has to fit where a person will read it. */
const MAX_NAMES = 2;
const MAX_CAUSES = 2;
const MAX_LINE_NUMBERS = 6;
const MAX_ADDITIONS = 3;
const MAX_LINES = 20;

/** The changes that the same edits bring to the same nodes. */
export interface Section {
  readonly causes: readonly PlacedCause[];
  readonly lines: readonly string[];
}

/** A review's changes as every format shows them: by nodes, then by cause. */
export function outlineOf(
  { groups }: Review,
  detail: Detail,
): { nodes: readonly string[]; sections: Section[] }[] {
  return groups.map(({ nodes, changes }) => ({ nodes, sections: sectionsOf(changes, detail) }));
}

function sectionsOf(changes: readonly ExplainedChange[], detail: Detail): Section[] {
  const byCause = groupBy(changes, ({ causes }) =>
    causes.map(({ action, subject, span }) => `${action} ${subject} ${placeOf(span)}`).join(),
  );
  // Edits that change only their own values need no line each to say so. They go together, file by file.
  const fileOf = ([{ causes }]: (typeof byCause)[number]): string =>
    `${causes[0]?.action} ${causes[0]?.span.source.name}`;
  return groupBy(byCause, (alike) => (alike.every(isDirect) ? fileOf(alike) : alike)).map((edits) => ({
    causes: edits.flatMap(([{ causes }]) => causes),
    lines: linesOf(edits.flat(), detail),
  }));
}

export function nodesHeading(nodes: readonly string[], detail: Detail): string {
  const names = someNames(nodes, detail, MAX_NAMES);
  return nodes.length > MAX_NAMES + 1 ? `On ${count(nodes.length, 'node')} (${names})` : `On ${names}`;
}

export function causeLines(causes: readonly PlacedCause[], { all, isCompact }: Detail): string[] {
  if (causes.length === 0) return ["From the settings, or another node's exports"];
  const lines = groupBy(causes, ({ action, span }) => action + span.source.name).map((inFile) => {
    const [{ owner, action, subject, span }] = inFile;
    const numbers = [...new Set(inFile.map((each) => span.source.position(each.span.start).line))].sort(
      (left, right) => left - right,
    );
    const shown =
      all || numbers.length <= MAX_LINE_NUMBERS ? numbers : [...numbers.slice(0, MAX_LINE_NUMBERS), '...'];
    const place = `${displayName(span.source.name)}:${shown.join(',')}`;
    const subjects = inFile.length > 1 ? `${subject} and ${inFile.length - 1} more` : subject;
    if (!isCompact) return `${place}: ${owner} ${action} ${subjects}`;
    // The file's name gives the class's, and the lines below give the keys.
    const isOfKeys = inFile.length > 1 && action.endsWith('sets');
    return `${place}: ${action} ${isOfKeys ? count(inFile.length, 'value') : subjects}`;
  });
  return all || lines.length <= MAX_CAUSES + 1
    ? lines
    : [...lines.slice(0, MAX_CAUSES), `and ${count(lines.length - MAX_CAUSES, 'more file')}`];
}

export function reviewSummary({ nodes, errors, oldWarnings }: Review, findings: readonly Finding[]): string {
  const errorCount = errors.length + findings.filter(isError).length;
  const warningCount = findings.filter((each) => !isError(each)).length;
  const news = [
    errorCount > 0 ? count(errorCount, 'new error') : [],
    warningCount > 0 ? count(warningCount, 'new warning') : [],
  ].flat();
  const skipped = new Set(
    [...oldWarnings, ...findings]
      .filter(({ code }) => code === 'class-skipped')
      .map(({ message }) => message),
  );
  const gaps = skipped.size > 0 ? ` Skipped ${counted(skipped.size, 'class', 'classes')}.` : '';
  return `${comparisonSummary(nodes)}${gaps} ${news.length > 0 ? news.join(', ') : 'No new finding'}.`;
}

function isDirect({ causes: [cause, ...others], keysBefore, keysAfter }: ExplainedChange): boolean {
  if (!cause?.action.endsWith('sets') || others.length > 0) return false;
  return [keysBefore, keysAfter].some((keys) => keys.join(':') === cause.subject);
}

function linesOf(changes: readonly ExplainedChange[], detail: Detail): string[] {
  const values = changes.filter((each) => !isOfNames(each));
  // The new keys that a class brings along are that class's business. What it does to existing values is shown.
  const isInherited =
    changes[0]?.causes.every(({ action }) => action === 'now inherits') && changes[0].causes.length > 0;
  const additions = isInherited && !detail.all ? values.filter((each) => signOf(each) === '+') : [];
  const folded = new Set(additions.length > MAX_ADDITIONS ? additions : []);
  const leaves = [...folded].reduce((sum, { after }) => sum + leafCount(after ?? null), 0);
  const keys = someNames(
    [...folded].map(({ key }) => key),
    detail,
    detail.isCompact ? 1 : MAX_NAMES,
  );
  const unfolded = values.filter((each) => !folded.has(each));

  const lines = [
    ...nameLines(changes, detail, MAX_NAMES + 1),
    ...(folded.size > 0 ? [`+ ${count(leaves, 'new value')}, at ${keys}`] : []),
    ...(detail.isCompact ? joinAlike(unfolded) : unfolded).flatMap((each) => valueLines(each, detail)),
  ];
  if (detail.all || lines.length <= MAX_LINES + 1) return lines;
  return [
    ...lines.slice(0, MAX_LINES),
    `... and ${count(lines.length - MAX_LINES, 'more line')}, which --all prints`,
  ];
}

/** Makes one change of those that differ only in their keys. Masked values may differ unseen, so they stay apart. */
function joinAlike(changes: readonly ExplainedChange[]): ExplainedChange[] {
  return groupBy(changes, (change) => {
    const text = valueLines({ ...change, key: '' }, { all: true }).join('\n');
    return text.includes(MASK) || change.section !== 'parameters' ? change : text;
  }).map((alike) => {
    const keys = alike.map(({ key }) => key);
    return { ...alike[0], key: listed(keys, keys.length) };
  });
}
