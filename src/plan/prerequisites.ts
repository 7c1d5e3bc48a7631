import { Multimap } from '../graph/index.ts';
import type { Address } from '../state/index.ts';
import { parentAddress } from '../state/index.ts';
import { claimsOf, dependencyGraph, type Records, type Scope } from '../tree/index.ts';
import { clash, wantedClaims } from './claims.ts';
import { isWanted, removesObject, type Step } from './plan.ts';
import { withType } from './target.ts';

/** A step, or an address, which stands for its resource with all that is nested in it. */
export type Work = Step | Address;

/** Which steps of a plan cannot be carried out unless which others are, in the same run. */
export class Prerequisites {
  readonly #needs = new Multimap<Work, Work>();
  readonly #neededBy = new Multimap<Work, Work>();
  readonly #wanted: ReadonlyMap<string, Step>;
  readonly #byKey: ReadonlyMap<string, Step>;

  constructor(steps: readonly Step[], root: Scope, records: Records) {
    this.#wanted = new Map(steps.filter(isWanted).map((step) => [step.address, step]));
    this.#byKey = new Map(steps.flatMap((step) => (step.record ? [[step.record.key, step]] : [])));
    const changes = steps.filter(({ action }) => action !== 'keep');
    this.#addDependencies(root);
    this.#addRemovals(changes, records);
    this.#addClaims(changes);
  }

  /** The steps, and all that they need. */
  withNeeded(steps: readonly Step[]): ReadonlySet<Work> {
    return reachable(steps, this.#needs);
  }

  /** The steps, and all that need them. */
  withDependants(steps: readonly Step[]): ReadonlySet<Work> {
    return reachable(steps, this.#neededBy);
  }

  #add(work: Work | undefined, needed: Work | undefined): void {
    if (work === undefined || needed === undefined) return;
    this.#needs.add(work, needed);
    this.#neededBy.add(needed, work);
  }

  #tie(left: Work | undefined, right: Work | undefined): void {
    this.#add(left, right);
    this.#add(right, left);
  }

  #addDependencies(scope: Scope): void {
    const owner = this.#wanted.get(scope.address);
    for (const [name, dependencies] of dependencyGraph(scope.blueprint)) {
      const address = scope.addressOf(name);
      const step = this.#wanted.get(address);
      this.#add(address, step);
      this.#add(scope.address, address);
      this.#add(step, owner);
      for (const other of dependencies) this.#add(step, scope.addressOf(other));
      // A rolling update keeps its group's capacity up with temporary members.
      if (step?.action !== 'keep')
        for (const other of scope.temporary) this.#add(step, scope.addressOf(other));
      const nested = scope.nestedScope(name);
      if (nested) this.#addDependencies(nested);
    }
  }

  /** An object goes only once nothing uses it, and only together with what the cloud deletes along with it. */
  #addRemovals(changes: readonly Step[], records: Records): void {
    const users = new Multimap<string, Step>();
    for (const step of changes) for (const key of step.record?.requires ?? []) users.add(key, step);

    for (const step of changes) {
      const { address, record, goesWith, givesWay, differences } = step;
      this.#tie(step, goesWith && this.#byKey.get(goesWith.key));
      this.#tie(step, givesWay && this.#wanted.get(givesWay.to));
      const disturbsUsers = differences.some(({ deletesParts }) => deletesParts);
      if (!record || !(removesObject(step) || disturbsUsers)) continue;

      // What uses a nested stack may use any of its members.
      for (let used: typeof record | undefined = record; used; used = records.parentOf(used))
        for (const user of users.get(used.key)) this.#add(step, user);
      for (const member of records.within(record)) this.#add(step, this.#byKey.get(member.key));
      // The resource, or whatever now has its address, must stand first.
      this.#add(step, address);
      if (isWanted(step)) continue;

      const owner = this.#byKey.get(records.parentOf(record)?.key ?? '');
      this.#add(step, owner && isWanted(owner) ? owner : this.#wanted.get(parentAddress(address)));
      // Only the run of its owner tells whether an uncertain member goes.
      if (!step.certain) this.#tie(step, owner);
    }
  }

  #addClaims(changes: readonly Step[]): void {
    const held = changes.flatMap((step) =>
      (step.record ? claimsOf(step.record) : []).map((claim) => ({ step, claim })),
    );
    const holders = new Multimap<string, (typeof held)[number]>();
    for (const holder of held) holders.add(holder.claim.key, holder);

    for (const step of changes) {
      const { target, updateClaims = [] } = step;
      for (const claim of [...(target ? wantedClaims(withType(target)) : []), ...updateClaims]) {
        for (const holder of holders.get(claim.key))
          if (clash(claim, holder.claim)) this.#add(step, holder.step);
      }
    }
  }
}

function reachable(start: readonly Work[], edges: Multimap<Work, Work>): ReadonlySet<Work> {
  const found = new Set(start);
  for (const work of found) for (const next of edges.get(work)) found.add(next);
  return found;
}
