import {
  changedLines,
  type Dict,
  dict,
  isDict,
  isList,
  listed,
  movedElements,
  sliceText,
  toJson,
  toText,
  type Value,
} from '../../../document/index.ts';
import type { Change, NodeStatus, SharedChange } from '../../../inventory/index.ts';
import { count, oneLine, stdout } from '../terminal.ts';

const MAX_NAMES = 6;
/** A longer list or map that comes or goes is not printed on one line. */
const MAX_COLLECTION_LENGTH = 80;
/** Of a map with more values, only their number is printed. */
const MAX_LEAVES = 8;
/** Of a longer string that changes, only what is near the change is printed. */
const MAX_STRING_LENGTH = 120;
const CONTEXT_LENGTH = 30;

const HEADINGS: Partial<Record<NodeStatus, string>> = {
  added: 'New',
  removed: 'Gone',
  repaired: 'Now rendering',
  'still-broken': 'Rendering neither before nor after',
  broken: 'No longer rendering',
};

type Statuses = readonly { readonly name: string; readonly status: NodeStatus }[];

export interface Detail {
  /** Print every name and value whole. */
  readonly all?: boolean | undefined;
  /** Say nothing twice, so that a review fits on a screen. */
  readonly isCompact?: boolean | undefined;
}

export function someNames(names: readonly string[], { all }: Detail, limit: number = MAX_NAMES): string {
  return listed(names, all ? names.length : limit);
}

/** The nodes that come, go, break or mend, under a heading each. */
export function statusLists(nodes: Statuses): { status: string; heading: string; names: string[] }[] {
  return Object.entries(HEADINGS)
    .map(([status, heading]) => ({ status, heading, names: having(nodes, status) }))
    .filter(({ names }) => names.length > 0);
}

export function comparisonSummary(nodes: Statuses): string {
  const tally = ['changed', ...Object.keys(HEADINGS), 'unchanged']
    .filter((status) => having(nodes, status).length > 0)
    .map((status) => `${having(nodes, status).length} ${status.replace('-', ' ')}`);
  return `Compared ${count(nodes.length, 'node')}${tally.length > 0 ? ': ' : ''}${tally.join(', ')}.`;
}

export function hasChanges(nodes: Statuses): boolean {
  return nodes.some(({ status }) => status !== 'unchanged' && status !== 'still-broken');
}

function having(nodes: Statuses, wanted: string): string[] {
  return nodes.filter(({ status }) => status === wanted).map(({ name }) => name);
}

export function changeData({ section, key, before, after }: Change): Dict {
  return dict({
    section,
    key,
    ...(before !== undefined && { before }),
    ...(after !== undefined && { after }),
  });
}

export function isOfNames({ section, key }: Change): boolean {
  return section === 'classes' || (section === 'applications' && key !== '');
}

/** One line each for the classes and the applications that come and go. */
export function nameLines(changes: readonly Change[], detail: Detail, limit?: number): string[] {
  return ['classes', 'applications'].flatMap((section) =>
    ['+', '-'].flatMap((sign) => {
      const names = changes
        .filter((each) => each.section === section && signOf(each) === sign)
        .map(({ key }) => key);
      return names.length > 0 ? `${sign} ${section}: ${someNames(names, detail, limit)}` : [];
    }),
  );
}

/** A value's change. Each line starts with `+`, `-` or `~`, which is indented on the lines that continue it. */
export function valueLines(change: SharedChange, detail: Detail): string[] {
  const { section, key, before, after, varies } = change;
  const sign = signOf(change);
  const label = `${sign} ${section === 'parameters' ? key : `${section} ${key}`.trim()}:`;
  const note = varies ? ' (on the first; the values differ by node)' : '';

  if (section === 'applications' && isList(before) && isList(after) && !detail.all) {
    const moved = movedElements(before, after).map((name) => toText(name));
    return [`${label} a new place in the order for ${someNames(moved, detail)}${note}`];
  }
  const edits = changedLines(before, after);
  if (edits?.length === 0) return [`${label} a secret in this text changes${note}`];
  if (edits)
    return [label + note, ...edits.map(({ sign, line, text }) => `    ${sign} line ${line}: ${text}`)];
  if (sign === '~') return [`${label} ${sidesOf(before ?? null, after ?? null, detail).join(' -> ')}${note}`];

  const value = before ?? after ?? null;
  const members = membersOf(value, detail);
  if (!members) return [`${label} ${brief(value, detail)}${note}`];
  return [label + note, ...members.map((member) => `    ${sign} ${member}`)];
}

export function signOf({ before, after }: Change): string {
  return before === undefined ? '+' : after === undefined ? '-' : '~';
}

export function paintChange(line: string): string {
  const sign = line.trimStart().charAt(0);
  return stdout.paint(sign === '+' ? 'green' : sign === '-' ? 'red' : 'yellow', oneLine(line));
}

export function leafCount(value: Value): number {
  return isDict(value) && value.size > 0
    ? [...value.values()].reduce<number>((sum, each) => sum + leafCount(each), 0)
    : 1;
}

/** The lines, elements or innermost values of what is too long for one line. */
function membersOf(value: Value, detail: Detail): string[] | undefined {
  if (typeof value === 'string') return /\n./s.test(value) ? value.replace(/\n$/, '').split('\n') : undefined;
  if (json(value).length <= MAX_COLLECTION_LENGTH) return undefined;
  if (isList(value)) return value.map(json);
  return isDict(value) && (detail.all || leafCount(value) <= MAX_LEAVES) ? leavesOf(value, '') : undefined;
}

function leavesOf(map: Dict, above: string): string[] {
  return [...map].flatMap(([key, member]) =>
    isDict(member) && member.size > 0
      ? leavesOf(member, `${above}${toText(key)}:`)
      : `${above}${toText(key)}: ${json(member)}`,
  );
}

function sidesOf(before: Value, after: Value, detail: Detail): string[] {
  const isLongText =
    typeof before === 'string' &&
    typeof after === 'string' &&
    before.length + after.length > 2 * MAX_STRING_LENGTH;
  if (!isLongText || detail.all) return [brief(before, detail), brief(after, detail)];
  let [head, tail] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [before, after].map((text) => {
    const [from, to] = [Math.max(head - CONTEXT_LENGTH, 0), text.length - tail + CONTEXT_LENGTH];
    return `${from > 0 ? '...' : ''}${json(sliceText(text, from, to))}${to < text.length ? '...' : ''}`;
  });
}

function brief(value: Value, { all }: Detail): string {
  const text = json(value);
  return isDict(value) && !all && text.length > MAX_COLLECTION_LENGTH
    ? `(a map of ${count(leafCount(value), 'value')})`
    : text;
}

function json(value: Value): string {
  return toJson(value, { unicode: true });
}
