import {
  changedLines,
  type DifferingPart,
  differingParts,
  identical,
  pathOfPart,
  spell,
  type Value,
} from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import type { RenderedNode } from '../inventory.ts';
import type { NodeSecrets } from '../secrets/node-secrets.ts';

/** A side that is `undefined` lacks the key, or the class or application that the other names. */
export interface Change extends DifferingPart {
  readonly section: 'classes' | 'applications' | 'environment' | 'parameters' | 'exports';
  /** The keys as a reference would join them, with an index as `[3]`. */
  readonly key: string;
}

/** One change, as the first of its nodes has it. */
export interface SharedChange extends Change {
  /** The other nodes change at the same key, to values of their own. */
  readonly varies: boolean;
  /** The change as each node has it. These are not masked. */
  readonly instances: readonly Instance[];
}

export interface Instance {
  readonly node: string;
  readonly change: Change;
}

export interface ChangeGroup<Member = SharedChange> {
  readonly nodes: readonly string[];
  readonly changes: readonly Member[];
}

export interface Comparison {
  readonly delimiter: string;
  /** Whether to look inside lists, or take each as one value. */
  readonly isByElement: boolean;
}

export function compareNodes(before: RenderedNode, after: RenderedNode, comparison: Comparison): Change[] {
  const changes: Change[] = [];
  const compareSection = (section: Change['section'], oldTop: Value, newTop: Value): void => {
    for (const part of differingParts(oldTop, newTop, comparison.isByElement))
      changes.push({ section, ...part, key: pathOfPart(part, comparison.delimiter) });
  };

  const asMap = (names: readonly string[]): Value => new Map(names.map((name) => [name, name]));
  for (const section of ['classes', 'applications'] as const) {
    if (!identical(before[section], after[section]))
      compareSection(section, asMap(before[section]), asMap(after[section]));
  }
  changes.push(...reordering(before.applications, after.applications));
  for (const section of ['environment', 'parameters', 'exports'] as const)
    compareSection(section, before[section], after[section]);
  return changes;
}

/** Salt runs a node's applications in their order, so a new order is a change. Its key is empty. */
function reordering(before: readonly string[], after: readonly string[]): Change[] {
  const [old, now] = [
    before.filter((name) => after.includes(name)),
    after.filter((name) => before.includes(name)),
  ];
  return identical(old, now)
    ? []
    : [{ section: 'applications', keysBefore: [], keysAfter: [], key: '', before, after }];
}

/** What is a secret on either side is masked on both. */
export function maskChange<T extends Change>(change: T, old: NodeSecrets, now: NodeSecrets): T {
  const { section, keysBefore, keysAfter, before, after } = change;
  if (section !== 'parameters' && section !== 'exports') return change;
  const asBefore = (value: Value): Value => old.mask(keysBefore.map(String), value, section);
  const asAfter = (value: Value): Value => now.mask(keysAfter.map(String), value, section);
  return {
    ...change,
    before: before === undefined ? undefined : asAfter(asBefore(before)),
    after: after === undefined ? undefined : asBefore(asAfter(after)),
  };
}

/**
 * Each change once, under the nodes that it happens on. The widest groups come first.
 * @param maxVariants Past this many, a key's different changes are shown as one.
 */
export function groupChanges(
  changes: ReadonlyMap<string, readonly Change[]>,
  maxVariants: number,
): ChangeGroup[] {
  const placed = [...changes].flatMap(([node, own]) => {
    // An element is the same change at whatever index a node has it, but two on one node are two changes.
    const seen = new Map<string, number>();
    return own.map((change) => {
      const place = `${change.section} ${withoutIndices(change)}`;
      seen.set(place, (seen.get(place) ?? 0) + 1);
      return { node, change, place: `${seen.get(place)} ${place}` };
    });
  });
  const shared = groupBy(placed, ({ place }) => place).flatMap((atKey) => {
    const variants = groupBy(atKey, ({ change }) => substanceOf(change));
    const varies = variants.length > maxVariants;
    return (varies ? [atKey] : variants).map((instances): SharedChange => {
      const [{ change }] = instances;
      const hasOneIndex = instances.every((each) => each.change.key === change.key);
      return { ...change, key: hasOneIndex ? change.key : withoutIndices(change), varies, instances };
    });
  });
  const nodesOf = ({ instances }: SharedChange): string[] => instances.map(({ node }) => node);
  return groupBy(shared, (change) => nodesOf(change).join('\n'))
    .map((group) => ({ nodes: nodesOf(group[0]), changes: group }))
    .sort((left, right) => right.nodes.length - left.nodes.length);
}

function withoutIndices({ key, keysAfter }: Change): string {
  return keysAfter.some((each) => typeof each === 'number') ? key.replace(/\[\d+\]/g, '[]') : key;
}

/** Texts that differ by node change alike if the same lines come and go. */
function substanceOf({ before, after }: Change): string {
  const lines = changedLines(before, after);
  return lines ? lines.map(({ sign, text }) => sign + text).join('\n') : `=${spell(before)}\n${spell(after)}`;
}
