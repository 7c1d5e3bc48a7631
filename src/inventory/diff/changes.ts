import { identical, isDict, toJson, toText, type Value } from '../../document/index.ts';
import { groupBy } from '../group.ts';
import type { RenderedNode } from '../inventory.ts';
import type { NodeSecrets } from '../secrets/node-secrets.ts';

/** A side that is `undefined` lacks the key, or the class or application that the other names. */
export interface Change {
  readonly section: 'classes' | 'applications' | 'environment' | 'parameters' | 'exports';
  readonly keys: readonly string[];
  /** The keys as a reference would join them. */
  readonly key: string;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

export interface ChangeGroup {
  readonly nodes: readonly string[];
  /** One that `varies` is the first node's: the others change at the same key, to values of their own. */
  readonly changes: readonly (Change & { readonly varies: boolean })[];
}

/** Past this many, a key's different changes are shown as one. */
const MAX_VARIANTS = 3;

export function compareNodes(before: RenderedNode, after: RenderedNode, delimiter: string): Change[] {
  const changes: Change[] = [];
  const compare = (section: Change['section'], keys: readonly string[], old?: Value, now?: Value): void => {
    if (isDict(old) && isDict(now)) {
      for (const key of new Set([...old.keys(), ...now.keys()])) {
        if (old.get(key) !== now.get(key))
          compare(section, [...keys, toText(key)], old.get(key), now.get(key));
      }
    } else if (old === undefined || now === undefined || !identical(old, now)) {
      changes.push({ section, keys, key: keys.join(delimiter), before: old, after: now });
    }
  };
  for (const section of ['classes', 'applications'] as const) {
    const [old, now] = [before, after].map((node) => new Map(node[section].map((name) => [name, name])));
    compare(section, [], old, now);
  }
  for (const section of ['environment', 'parameters', 'exports'] as const)
    compare(section, [], before[section], after[section]);
  return changes;
}

/** What is a secret on either side is masked on both. */
export function maskChange(change: Change, old: NodeSecrets, now: NodeSecrets): Change {
  const { section, keys, before, after } = change;
  if (section !== 'parameters' && section !== 'exports') return change;
  const mask = (value: Value | undefined, own: NodeSecrets, other: NodeSecrets): Value | undefined =>
    value === undefined ? undefined : other.mask(keys, own.mask(keys, value, section), section);
  return { ...change, before: mask(before, old, now), after: mask(after, now, old) };
}

/** Each change once, under the nodes that it happens on. The widest groups come first. */
export function groupChanges(nodes: readonly { name: string; changes: readonly Change[] }[]): ChangeGroup[] {
  const all = nodes.flatMap(({ name, changes }) => changes.map((change) => ({ name, change })));
  const spell = (value: Value | undefined): string => (value === undefined ? '' : toJson(value));
  const distinct = groupBy(all, ({ change }) => `${change.section} ${change.key}`).flatMap((atKey) => {
    const variants = groupBy(atKey, ({ change }) => `${spell(change.before)}\n${spell(change.after)}`);
    const varies = variants.length > MAX_VARIANTS;
    return (varies ? [atKey] : variants).map((alike) => ({
      nodes: alike.map(({ name }) => name),
      change: { ...alike[0].change, varies },
    }));
  });
  return groupBy(distinct, ({ nodes }) => nodes.join('\n'))
    .map((group) => ({ nodes: group[0].nodes, changes: group.map(({ change }) => change) }))
    .sort((left, right) => right.nodes.length - left.nodes.length);
}
