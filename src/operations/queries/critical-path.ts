import type { ResourceRecord, StackEvent } from '../../state/index.ts';

/** The work on one resource. Times are in seconds. */
export interface Stretch {
  readonly address: string;
  readonly action: string;
  readonly start: number;
  readonly end: number;
}

/** When each resource was worked on in one run, and which waited for which. */
export class Schedule {
  /** The finished work, in the order in which it ended. */
  readonly stretches: Stretch[] = [];
  readonly #begun = new Map<string, number>();
  /** The addresses that each address depends on. */
  readonly #needs = new Map<string, Set<string>>();

  /** Notes an event. Only objects count, since a nested stack does no work of its own. */
  add({ address, action, status, nestedName }: StackEvent, time: number): void {
    if (address === '' || nestedName !== undefined) return;
    const start = this.#begun.get(address) ?? time;
    if (status === 'IN_PROGRESS') this.#begun.set(address, start);
    else if (this.#begun.delete(address)) this.stretches.push({ address, action, start, end: time });
  }

  learnDependencies(records: readonly ResourceRecord[]): void {
    const addresses = new Map(records.map(({ key, address }) => [key, address]));
    for (const { address, requires } of records) {
      const needed = requires.flatMap((key) => addresses.get(key) ?? []);
      this.#needs.set(address, new Set([...(this.#needs.get(address) ?? []), ...needed]));
    }
  }

  /** The chain of resources, each waiting for the one before, that ended last. */
  criticalPath(): Stretch[] {
    const path: Stretch[] = [];
    for (const stretch of this.stretches.toReversed()) {
      const next = path.at(-1);
      if (!next || this.#waited(next, stretch)) path.push(stretch);
    }
    return path.reverse();
  }

  #waited(later: Stretch, earlier: Stretch): boolean {
    if (earlier.end > later.start) return false;
    if (later.action !== 'DELETE') return this.#dependsOn(later.address, earlier.address);
    // Deleting goes against the dependencies, and begins once everything else is built.
    return earlier.action !== 'DELETE' || this.#dependsOn(earlier.address, later.address);
  }

  /** To depend on a nested stack is to depend on all that is in it. */
  #dependsOn(address: string, other: string): boolean {
    const names = other.split('/');
    return names.some((_, index) => this.#needs.get(address)?.has(names.slice(0, index + 1).join('/')));
  }
}
