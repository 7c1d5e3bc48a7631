import type { Diagnostic } from '../../document/index.ts';
import type { Dependency } from '../evaluation/inspection.ts';
import { error } from '../evaluation/scope.ts';

interface Step {
  readonly name: string;
  /** The index of the dependency that the search is following from this resource. */
  following: number;
}

/** Reports one error for each dependency cycle. Dependencies under an unknown condition are ignored. */
export function findCycles(graph: ReadonlyMap<string, readonly Dependency[]>): Diagnostic[] {
  const cycles: Diagnostic[] = [];
  const visited = new Set<string>();
  /** The index in `path` of each resource on it. The search is iterative, since chains may be thousands long. */
  const places = new Map<string, number>();
  const path: Step[] = [];
  /** How much of the path belongs to a cycle that has been reported. */
  let reportedLength = 0;
  const enter = (name: string): void => {
    visited.add(name);
    places.set(name, path.push({ name, following: -1 }) - 1);
  };

  for (const start of graph.keys()) {
    if (!visited.has(start)) enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const dependency = graph.get(step.name)?.[++step.following];
      const place = dependency && places.get(dependency.name);
      if (!dependency) {
        places.delete(step.name);
        path.pop();
        reportedLength = Math.min(reportedLength, path.length);
      } else if (!dependency.doubtful && !visited.has(dependency.name)) {
        enter(dependency.name);
      } else if (!dependency.doubtful && place !== undefined && place >= reportedLength) {
        cycles.push(
          describe(path.slice(place).flatMap(({ name, following }) => graph.get(name)?.[following] ?? [])),
        );
        reportedLength = path.length;
      }
    }
  }
  return cycles;
}

const MAX_STEPS_SHOWN = 20;

/** @param steps The cycle's dependencies, in order. The last leads back to where the first began. */
function describe(steps: readonly Dependency[]): Diagnostic {
  const last = steps.at(-1);
  const shown = steps.slice(0, MAX_STEPS_SHOWN);
  const names = [
    last?.name,
    ...shown.map(({ name }) => name),
    ...(shown.length < steps.length ? ['...'] : []),
  ];
  return error('dependency-cycle', `Resources wait for each other in a circle: ${names.join(' -> ')}.`, {
    span: last?.span,
    related: shown
      .filter((step) => step !== last)
      .map(({ name, span }) => ({ span, message: `this waits for "${name}"` })),
    hint: 'Remove one of these references.',
  });
}
