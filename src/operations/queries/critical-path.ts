import { type Action, goesAgainstDependencies, type StackEvent } from '../../state/index.ts';

/** The work on one resource. Times are in seconds. */
export interface Stretch {
  readonly address: string;
  readonly action: Action;
  /** Set if it is a pause at this hook. */
  readonly hook: string | undefined;
  readonly start: number;
  readonly end: number;
  readonly outcome: 'complete' | 'failed' | 'interrupted' | 'unfinished';
}

/** When each resource was worked on in one run, and which waited for which. */
export class Schedule {
  readonly #ended: Stretch[] = [];
  readonly #begun = new Map<string, Omit<Stretch, 'end' | 'outcome'>>();
  /** The addresses that each address depended on in this run. */
  readonly #needs = new Map<string, Set<string>>();

  /** Notes an event. A nested stack does no work of its own, so only its pauses count. */
  add({ address, action, status, nestedName, needs, interrupted, hook }: StackEvent, time: number): void {
    if (address === '') return;
    if (needs) this.#needs.set(address, new Set([...(this.#needs.get(address) ?? []), ...needs]));
    const key = hook ? `${address}\n${hook.name}` : address;
    const begun = this.#begun.get(key);
    if (nestedName !== undefined) this.#begun.delete(key);
    else if (status === 'IN_PROGRESS' && !hook?.cleared)
      this.#begun.set(key, begun ?? { address, action, hook: hook?.name, start: time });
    else if (begun) {
      const failure = interrupted ? 'interrupted' : 'failed';
      this.#begun.delete(key);
      this.#ended.push({ ...begun, action, end: time, outcome: status === 'FAILED' ? failure : 'complete' });
    }
  }

  /** All the work, in the order in which it ended. What has not ended lasts until `now`. */
  stretches(now: number): Stretch[] {
    const unfinished = [...this.#begun.values()].map(
      (begun): Stretch => ({ ...begun, end: now, outcome: 'unfinished' }),
    );
    return [...this.#ended, ...unfinished.reverse()];
  }

  /**
   * The chain among `stretches`, each waiting for the one before, that ended last. It is empty for a run whose
   * events name no dependencies.
   */
  criticalPath(stretches: readonly Stretch[] = this.#ended): Stretch[] {
    if (this.#needs.size === 0) return [];
    // What a failure interrupted ends later than the failure, but it is the failure that ended the run.
    const hasFailure = stretches.some(({ outcome }) => outcome === 'failed');
    const path: Stretch[] = [];
    for (const stretch of stretches.toReversed()) {
      const next = path.at(-1);
      if (hasFailure && stretch.outcome === 'interrupted') continue;
      if (!next || this.#waited(next, stretch)) path.push(stretch);
    }
    return path.reverse();
  }

  #waited(later: Stretch, earlier: Stretch): boolean {
    if (earlier.end > later.start) return false;
    if (earlier.address === later.address) return true;
    if (!goesAgainstDependencies(later.action)) return this.#dependsOn(later.address, earlier.address);
    // Deleting begins once everything else is built.
    return earlier.action !== later.action || this.#dependsOn(earlier.address, later.address);
  }

  /** To depend on a nested stack is to depend on all that is in it. */
  #dependsOn(address: string, other: string): boolean {
    const names = other.split('/');
    return names.some((_, index) => this.#needs.get(address)?.has(names.slice(0, index + 1).join('/')));
  }
}
