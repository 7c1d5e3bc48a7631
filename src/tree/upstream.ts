import type { Address } from '../state/index.ts';
import { isWithin, namesIn, parentAddress, ROOT } from '../state/index.ts';
import { dependencyGraph } from './ordering.ts';
import type { Resolved, Scope } from './scope.ts';

interface Level {
  readonly scope: Scope;
  /** The name, in this stack, of the resource itself or of the nested stack that contains it. */
  readonly own: string;
  /** The resources of this stack that `own` depends on, directly or not. */
  readonly names: ReadonlySet<string>;
}

/**
 * The resources that one resource depends on, directly or not, in its own stack and in the stacks around it.
 */
export class Upstream {
  /** One level for each stack, from the resource's own outwards. */
  readonly #levels: Level[] = [];

  /** @param name The resource. Absent for a reader outside the stack, which depends on all of the stack. */
  constructor(scope: Scope, name: string | undefined) {
    if (name === undefined) {
      this.#levels.push({ scope, own: '', names: new Set(scope.members) });
      return;
    }
    for (let at: Scope['owner'] = { scope, name }; at; at = at.scope.owner)
      this.#levels.push({ scope: at.scope, own: at.name, names: dependenciesOf(at.scope, at.name) });
  }

  /** What is known of the resource at this address, or `undefined` if it is not upstream. */
  resolvedAt(address: Address): Resolved | undefined {
    const { level, name, below } = this.#locate(address);
    if (!level?.names.has(name)) return undefined;
    return below.reduce<Resolved | undefined>(
      (outer, member) => (outer?.kind === 'nested' ? outer.scope.resolved(member) : undefined),
      level.scope.resolved(name),
    );
  }

  /** Whether the templates still have the resource at this address, and neither of the two waits for the other. */
  isIndependentOf(address: Address): boolean {
    const { level, name } = this.#locate(address);
    if (!level || name === level.own || level.names.has(name)) return false;
    return level.scope.blueprint.resources.has(name) && !dependenciesOf(level.scope, name).has(level.own);
  }

  /** What is known of every upstream object, the members of nested stacks included. */
  allResolved(): Resolved[] {
    const within = (scope: Scope, names: Iterable<string>): Resolved[] =>
      [...names].flatMap((name) => {
        const resolved = scope.resolved(name);
        return resolved.kind === 'nested' ? within(resolved.scope, resolved.scope.members) : resolved;
      });
    return this.#levels.flatMap(({ scope, names }) => within(scope, names));
  }

  /** Finds the innermost stack that holds both resources. */
  #locate(address: Address): { level: Level | undefined; name: string; below: string[] } {
    const level = this.#levels.find(({ scope }) => isWithin(parentAddress(address), scope.address));
    const [name = '', ...below] = namesIn(address).slice(namesIn(level?.scope.address ?? ROOT).length);
    return { level, name, below };
  }
}

function dependenciesOf({ blueprint }: Scope, name: string): Set<string> {
  const graph = dependencyGraph(blueprint);
  const found = new Set(graph.get(name));
  for (const next of found) for (const further of graph.get(next) ?? []) found.add(further);
  return found;
}
