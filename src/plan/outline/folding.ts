import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../graph/index.ts';
import type { Change } from '../summary.ts';
import { changeLines, LOOKS } from './entries.ts';
import { type Line, line } from './line.ts';

const INDEX = '%index%';
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** One resource's change, or the same change to several members of a group. */
export interface Entry {
  readonly changes: readonly [Change, ...Change[]];
  /** The first is the heading. */
  readonly lines: readonly Line[];
}

/**
 * A member's change, worded without what is particular to that member, so that equal changes can be folded.
 */
interface Telling {
  readonly change: Change;
  readonly lines: readonly Line[];
  /** The same lines, with the member's own old values. */
  readonly exact: readonly Line[];
}

type Tellings = [Telling, ...Telling[]];

/** The entries for `shown`, each where its first change is. `all` has the changes that they may name as causes. */
export function foldMembers(shown: readonly Change[], all: readonly Change[]): Entry[] {
  const byResource = new Map(all.toReversed().map((change) => [change.resource, change]));
  const alone = (change: Change): Entry => ({
    changes: [change],
    lines: changeLines(change, byResource, (resource) => resource),
  });
  const fold = (members: readonly Change[]): Entry[] => {
    const runs = generalTellings(members, byResource);
    const alike = groupBy(runs, ([{ lines }]) => textOf(lines)).map((same) => same.flat() as Tellings);
    const singles = alike.filter((group) => group.length === 1).flat();
    return [...alike.filter((group) => group.length > 1), ...groupByIndex(singles)].map(([first, ...rest]) =>
      rest.length === 0 ? alone(first.change) : together(first, rest),
    );
  };
  const position = new Map(shown.map((change, index) => [change, index]));
  return groupBy(shown, (change) => change.pattern ?? change)
    .flatMap((members) => (members.length === 1 ? alone(members[0]) : fold(members)))
    .sort((left, right) => (position.get(left.changes[0]) ?? 0) - (position.get(right.changes[0]) ?? 0));
}

/** Runs of neighbours that change in the same way. Each run is worded once, since its values may be large. */
function generalTellings(members: readonly Change[], byResource: ReadonlyMap<string, Change>): Tellings[] {
  const runs: Tellings[] = [];
  for (const change of members) {
    const run = runs.at(-1);
    if (run && areWordedAlike(run[0].change, change)) run.push({ ...run[0], change });
    else runs.push([generalTelling(change, byResource)]);
  }
  return runs;
}

/** The words for a cause, or for giving way, depend on the member's own address. */
function areWordedAlike(left: Change, right: Change): boolean {
  if (left.cause || left.givesWay) return false;
  const { resource, before, after } = left;
  return isDeepStrictEqual(left, { ...right, resource, before, after });
}

/** Leaves out what is each member's own: its address, the ids of what it loses, and values that will be new anyway. */
function generalTelling(change: Change, byResource: ReadonlyMap<string, Change>): Telling {
  const nameOf = (resource: string): string => byResource.get(resource)?.pattern ?? resource;
  const losses = change.losses.map((loss) => ({ ...loss, what: loss.what.replace(UUID, '(its own)') }));
  const lines = changeLines({ ...change, losses }, byResource, nameOf);
  return {
    change,
    lines: reworded(lines, (text) => text.replace(/^.* -> \(known later\)$/s, '(its own) -> (known later)')),
    exact: lines,
  };
}

/** Groups the members that differ only where each has its own index, as in the name `web-%index%`. */
function groupByIndex(tellings: readonly Telling[]): Tellings[] {
  const withIndex = ({ change, lines }: Telling): Line[] => {
    const index = memberNames(change).at(-1) ?? '';
    const asNumber = new RegExp(`(?<!\\d)${/^\d+$/.test(index) ? index : INDEX}(?!\\d)`, 'g');
    return reworded(lines, (text) => text.replace(asNumber, INDEX));
  };
  // A low index may also stand for itself, as in "m1.small", so each member is tried against the commonest form.
  const [[commonest = []] = []] = groupBy(tellings.map(withIndex), textOf).sort(
    (a, b) => b.length - a.length,
  );
  const fits = ({ change, lines }: Telling): boolean => {
    const index = memberNames(change).at(-1) ?? '';
    return textOf(reworded(commonest, (text) => text.replaceAll(INDEX, () => index))) === textOf(lines);
  };
  const fitted = tellings.map((telling) => (fits(telling) ? { ...telling, lines: commonest } : telling));
  return groupBy(fitted, (telling) => (telling.lines === commonest ? commonest : telling));
}

function together(first: Telling, rest: readonly Telling[]): Entry {
  const changes = [first.change, ...rest.map(({ change }) => change)] as const;
  const members = line(2, {
    text: `${changes.length} members: ${memberList(changes)}`,
    tone: LOOKS[first.change.action].tone,
  });
  // An old value that all the members share is worth showing.
  const others = [...new Set(rest.map(({ exact }) => exact))];
  const lines = first.lines.map((general, index) => {
    const exact = first.exact[index] ?? general;
    return others.every((other) => isDeepStrictEqual(other[index], exact)) ? exact : general;
  });
  return { changes, lines: lines.toSpliced(1, 0, members) };
}

/** The member names that the `*`s in the change's pattern stand for. */
function memberNames({ resource, pattern = '' }: Change): string[] {
  const parts = pattern.split('/');
  return resource.split('/').filter((_, depth) => parts[depth] === '*');
}

/** The members' names as ranges, such as `0-6, 8, 9`. */
function memberList(changes: readonly Change[]): string {
  const names = changes.map((change) => memberNames(change).join('/'));
  const runs: string[][] = [];
  for (const name of names.sort(new Intl.Collator('en', { numeric: true }).compare)) {
    const run = runs.at(-1);
    if (run && successorOf(run.at(-1) ?? '') === name) run.push(name);
    else runs.push([name]);
  }
  return runs.flatMap((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run)).join(', ');
}

function successorOf(name: string): string {
  return name.replace(/(?<=^|\/)\d+$/, (index) => String(Number(index) + 1));
}

function reworded(lines: readonly Line[], reword: (text: string) => string): Line[] {
  return lines.map(({ depth, phrases }) => ({
    depth,
    phrases: phrases.map((phrase) => ({ ...phrase, text: reword(phrase.text) })),
  }));
}

function textOf(lines: readonly Line[]): string {
  return JSON.stringify(lines);
}
