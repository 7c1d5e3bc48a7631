import { arrange, type Graph } from '../graph/index.ts';
import type { Batches } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { Journal } from './journal.ts';

/** The gap between two batches of a group's members. */
export interface Pause {
  readonly after: readonly string[];
  readonly before: readonly string[];
  readonly seconds: number;
}

/** Makes each batch wait for the one before it. */
export function inBatches(graph: Graph<string>, batches: Batches | undefined): Graph<string | Pause> {
  if (!batches) return graph;
  const waits = new Map<string | Pause, (string | Pause)[]>(
    [...graph].map(([name, others]) => [name, [...others]]),
  );
  for (const [index, before] of batches.members.entries()) {
    const after = batches.members[index - 1];
    if (!after) continue;
    const pause = { after, before, seconds: batches.pauseSeconds };
    waits.set(pause, [...after]);
    for (const name of before) waits.get(name)?.push(pause);
  }
  return arrange(waits, (cycle) => cycle.findIndex((node) => typeof node !== 'string'));
}

/**
 * Reports the nested stacks that an early batch created as updated. Heat's clients expect that, because in
 * Heat each batch is an update of the whole group.
 */
export function reportAsUpdated(
  journal: Journal,
  members: readonly ResourceRecord[],
  batches: Batches | undefined,
  changes: (name: string) => boolean,
): void {
  const changed = batches?.members.filter((batch) => batch.some(changes)) ?? [];
  const early = new Set(changed.slice(0, -1).flat());
  for (const member of members) {
    if (
      early.has(member.name) &&
      member.lastEvent.action === 'CREATE' &&
      member.role === 'current' &&
      member.kind === 'stack'
    )
      journal.report(member, { action: 'UPDATE', status: 'COMPLETE', reason: '' });
  }
}
