import {
  type Dict,
  Failure,
  fail,
  isDict,
  isList,
  isTruthy,
  Unknown,
  type Value,
} from '../document/index.ts';
import { arrange, type Graph, Multimap } from '../graph/index.ts';
import { findType, normalise, type ObjectType, type Ordering } from '../resources/index.ts';
import type { Blueprint, BoundResource, ResourceValues } from '../template/index.ts';
import { mentionKey, mentionsIn, providedName } from './names.ts';
import { valuesAt } from './properties.ts';
import { NOT_KNOWN } from './scope.ts';

/**
 * The unknown value that `get_resource` gives before anything exists. It remembers which resource was meant.
 */
class Reference extends Unknown {
  constructor(readonly resource: string) {
    super();
  }
}

const BEFORE_ANYTHING: ResourceValues = {
  reference: (resource) => ({ value: new Reference(resource), secret: false }),
  attribute: () => NOT_KNOWN,
  allAttributes: () => NOT_KNOWN,
};

/** A cloud resource, with as much of its properties as is known before anything exists. */
interface Sketch {
  readonly resource: BoundResource;
  readonly type: ObjectType;
  readonly properties: Dict;
}

const graphs = new WeakMap<Blueprint, Graph<string>>();

/**
 * The dependencies among one template's resources: those that it writes, and those that the cloud implies.
 */
export function dependencyGraph(blueprint: Blueprint): Graph<string> {
  const graph = graphs.get(blueprint) ?? buildGraph(blueprint.resources);
  graphs.set(blueprint, graph);
  return graph;
}

function buildGraph(resources: ReadonlyMap<string, BoundResource>): Graph<string> {
  const sketches = [...resources.values()].flatMap(sketch);
  const implicit = implicitDependencies(sketches);
  const contributors = awaitedContributors(resources, sketches);
  const edges = new Map(
    [...resources].map(([name, { dependencies }]) => [
      name,
      [...dependencies, ...implicit.get(name), ...contributors.get(name)],
    ]),
  );
  return arrange(edges, (cycle) => {
    const next = (index: number): string => cycle[(index + 1) % cycle.length] ?? '';
    const guesses = [...cycle.keys()].filter(
      (index) => !resources.get(cycle[index] ?? '')?.dependencies.includes(next(index)),
    );
    // To break a cycle, first drop a wait for a contributor. A reader can do without that, but the cloud
    // needs the other implicit orderings.
    const weakest = guesses.find((index) => !implicit.get(cycle[index] ?? '').has(next(index))) ?? guesses[0];
    if (weakest !== undefined) return weakest;
    return fail('dependency-cycle', `Resources depend on each other: ${[...cycle, cycle[0]].join(' -> ')}.`, {
      span: resources.get(cycle[0] ?? '')?.span,
    });
  });
}

function sketch(resource: BoundResource): Sketch[] {
  const type = resource.type.kind === 'builtin' ? findType(resource.type.name) : undefined;
  if (type?.kind !== 'object' || !type.create) return [];
  try {
    return [
      { resource, type, properties: normalise(type, resource.properties(BEFORE_ANYTHING).values).values },
    ];
  } catch (error) {
    // The error is reported later, when the resource itself is evaluated.
    if (error instanceof Failure) return [];
    throw error;
  }
}

function implicitDependencies(sketches: readonly Sketch[]): Multimap<string, string> {
  const providers = new Multimap<string, string>();
  for (const one of sketches) {
    const provided = providedName(one);
    if (provided) providers.add(mentionKey(provided), one.resource.name);
  }

  const targets = new Map<Ordering, Targets>();
  const dependencies = new Multimap<string, string>();
  for (const one of sketches) {
    const byName = mentionsIn(one).flatMap((mention) => [...providers.get(mentionKey(mention))]);
    const byType = (one.type.planning?.after ?? []).flatMap((ordering) => {
      const found = targets.get(ordering) ?? new Targets(ordering, sketches);
      targets.set(ordering, found);
      return found.awaitedBy(one.properties);
    });
    for (const other of [...byName, ...byType]) dependencies.add(one.resource.name, other);
  }
  return dependencies;
}

/**
 * For each resource that reads an attribute, the resources that add to that attribute, such as the subnets in
 * a network's `subnets`. The reader waits for them.
 */
function awaitedContributors(
  resources: ReadonlyMap<string, BoundResource>,
  sketches: readonly Sketch[],
): Multimap<string, string> {
  const byName = new Map(sketches.map((one) => [one.resource.name, one]));
  const referrers = new Multimap<string, string>();
  for (const { resource, type, properties } of sketches) {
    for (const [key, value] of properties)
      for (const target of referencesIn(value)) referrers.add(`${type.type} ${key} ${target}`, resource.name);
  }

  const awaited = new Multimap<string, string>();
  for (const [reader, { attributeReads }] of resources) {
    for (const { resource, attribute } of attributeReads) {
      const owner = byName.get(resource);
      const contributors = owner?.type.attributes?.[attribute]?.contributions?.by ?? [];
      for (const { type, through, via } of contributors) {
        const targets = via ? valuesAt(owner?.properties, via).flatMap(referencesIn) : [resource];
        const names = targets.flatMap((target) => [...referrers.get(`${type} ${through} ${target}`)]);
        for (const name of names) if (name !== reader) awaited.add(reader, name);
      }
    }
  }
  return awaited;
}

function referencesIn(value: Value | undefined): string[] {
  if (isList(value) || isDict(value)) return [...value.values()].flatMap(referencesIn);
  return value instanceof Reference ? [value.resource] : [];
}

/**
 * The resources that one ordering can wait for. Two values are taken for different objects only when
 * they refer to different resources: templates rely by accident on Heat ordering more than it needs to.
 */
class Targets {
  readonly #ordering: Ordering;
  readonly #all: string[] = [];
  /**
   * The candidates, keyed by the resource that their shared property refers to. Any other value has the key
   * `undefined`.
   */
  readonly #byShared = new Multimap<string | undefined, string>();

  constructor(ordering: Ordering, sketches: readonly Sketch[]) {
    this.#ordering = ordering;
    for (const { resource, type, properties } of sketches) {
      if (type.type !== ordering.type) continue;
      this.#all.push(resource.name);
      for (const value of valuesAt(properties, ordering.sharing?.theirs ?? [])) {
        this.#byShared.add(referredTo(value), resource.name);
      }
    }
  }

  awaitedBy(properties: Dict): string[] {
    const { given, sharing } = this.#ordering;
    if (given && !valuesAt(properties, given).some((value) => isTruthy(value ?? null))) return [];
    if (!sharing) return this.#all;
    return valuesAt(properties, sharing.own).flatMap((value) => {
      const resource = referredTo(value);
      return resource === undefined
        ? this.#all
        : [...this.#byShared.get(resource), ...this.#byShared.get(undefined)];
    });
  }
}

function referredTo(value: Value | undefined): string | undefined {
  return value instanceof Reference ? value.resource : undefined;
}
