import { arrange, type Graph } from '../plan/index.ts';
import type { Nest } from '../resources/index.ts';

/** The gap between two batches of a group's members. */
export interface Pause {
  readonly after: readonly string[];
  readonly before: readonly string[];
  readonly seconds: number;
}

/** Makes each batch wait for the one before it. */
export function inBatches(graph: Graph<string>, batches: Nest<unknown>['batches']): Graph<string | Pause> {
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
