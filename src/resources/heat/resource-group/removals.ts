import { compareText } from '../../../document/index.ts';
import type { HeatNestedStack } from '../../kit/index.ts';

/** The members that a group's `removal_policies` have removed, kept from one run to the next. */
export interface Removals {
  /** The indexes that are skipped, in the order of their text. */
  readonly names: readonly string[];
  /** The member that each listed reference stood for, since a deleted member cannot be asked again. */
  readonly references: readonly (readonly [reference: string, name: string])[];
}

export interface RemovalRequest {
  /** The names or references of the members to remove. */
  readonly listed: readonly string[];
  /** Whether earlier removals stay in force. */
  readonly append: boolean;
  readonly earlier: Removals | undefined;
  readonly existing: ReadonlyMap<string, readonly string[]>;
}

export function resolveRemovals({ listed, append, earlier, existing }: RemovalRequest): Removals {
  const owners = new Map([...existing].flatMap(([name, ids]) => ids.map((id) => [id, name] as const)));
  for (const [reference, name] of earlier?.references ?? []) owners.set(reference, name);

  const removedBefore = new Set(earlier?.names);
  const names = new Set(append ? removedBefore : []);
  const references = new Map(append ? earlier?.references : []);
  for (const entry of listed) {
    const owner = existing.has(entry) || removedBefore.has(entry) ? undefined : owners.get(entry);
    if (owner !== undefined) references.set(entry, owner);
    // Heat ignores an index that is not in use yet, and so removes that member on the run after making it.
    if (owner !== undefined || !earlier || removedBefore.has(entry) || isIndex(entry)) {
      names.add(owner ?? entry);
    }
  }
  return { names: [...names].sort(compareText), references: [...references] };
}

/** The entries that have never stood for a member. */
export function unmatchedEntries(listed: readonly string[], { references }: Removals): string[] {
  const matched = new Set(references.map(([reference]) => reference));
  return listed.filter((entry) => entry !== '' && !isIndex(entry) && !matched.has(entry));
}

function isIndex(entry: string): boolean {
  return /^\d+$/.test(entry);
}

/** The lowest `count` indexes that are not removed. */
export function memberNames(count: number, removals: Removals): string[] {
  const removed = new Set(removals.names);
  const names: string[] = [];
  for (let index = 0; names.length < count; index++) {
    if (!removed.has(String(index))) names.push(String(index));
  }
  return names;
}

export function adoptedRemovals({ attributes }: HeatNestedStack): Removals {
  const { removed_rsrc_list: names } = attributes;
  return { names: Array.isArray(names) ? names.map(String) : [], references: [] };
}
