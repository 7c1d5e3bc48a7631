import { arrange, type Graph } from '../plan/index.ts';
import type { Nest } from '../resources/index.ts';

/** The gap after one batch of a group's members. */
export interface Pause {
  readonly after: readonly string[];
  readonly seconds: number;
}

/** Makes each batch wait for the one before it. */
export function inBatches(graph: Graph<string>, batches: Nest<unknown>['batches']): Graph<string | Pause> {
  if (!batches) return graph;
  const waits = new Map<string | Pause, (string | Pause)[]>(
    [...graph].map(([name, others]) => [name, [...others]]),
  );
  let previous: Pause | undefined;
  for (const members of batches.members) {
    if (previous) {
      waits.set(previous, [...previous.after]);
      for (const name of members) waits.get(name)?.push(previous);
    }
    previous = { after: members, seconds: batches.pauseSeconds };
  }
  return arrange(waits, (cycle) => cycle.findIndex((node) => typeof node !== 'string'));
}
