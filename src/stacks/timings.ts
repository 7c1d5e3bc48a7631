import type { Transport } from '../openstack/index.ts';
import type { StackEvent } from '../store/index.ts';
import type { Session } from './session.ts';

/** The work on one resource. Times are seconds since the process began. */
export interface Stretch {
  readonly address: string;
  readonly action: string;
  readonly start: number;
  readonly end: number;
}

export interface RequestCount {
  readonly kind: string;
  readonly count: number;
  /** Summed, though requests overlap. */
  readonly seconds: number;
}

export interface TimingReport {
  readonly phases: readonly { readonly name: string; readonly seconds: number }[];
  /** The chain of resources, each waiting for the one before, that ended last. */
  readonly criticalPath: readonly Stretch[];
  readonly requests: readonly RequestCount[];
}

const now = (): number => performance.now() / 1000;

/** Notes where the time of one command goes. */
export class Timings {
  readonly #phases = [{ name: 'start and log in', start: 0 }];
  readonly #requests = new Map<string, RequestCount>();
  readonly #begun = new Map<string, number>();
  /** In the order in which they ended. */
  readonly #stretches: Stretch[] = [];
  /** The addresses that each address depends on. */
  readonly #needs = new Map<string, Set<string>>();

  watch(transport: Transport): Transport {
    return (request) => {
      const start = now();
      return transport(request).finally(() => {
        const kind = `${request.service} ${request.method === 'GET' ? 'reads' : 'writes'}`;
        const { count = 0, seconds = 0 } = this.#requests.get(kind) ?? {};
        this.#requests.set(kind, { kind, count: count + 1, seconds: seconds + now() - start });
      });
    };
  }

  add({ address, action, status, nestedName }: StackEvent): void {
    if (address === '') {
      this.#enter(status === 'IN_PROGRESS' ? action.toLowerCase() : 'finish');
    } else if (nestedName === undefined) {
      const start = this.#begun.get(address) ?? now();
      if (status === 'IN_PROGRESS') this.#begun.set(address, start);
      else if (this.#begun.delete(address)) this.#stretches.push({ address, action, start, end: now() });
    }
  }

  async during<T>(session: Session, stackName: string, work: () => Promise<T>): Promise<T> {
    // What is deleted is known only beforehand, and what is created only afterwards.
    await this.#learnDependencies(session, stackName);
    this.#enter('plan and confirm');
    return work().finally(() => this.#learnDependencies(session, stackName));
  }

  report(): TimingReport {
    const phases = this.#phases.map(({ name, start }, index) => ({
      name,
      seconds: (this.#phases[index + 1]?.start ?? now()) - start,
    }));
    const requests = [...this.#requests.values()].sort((left, right) => right.seconds - left.seconds);
    return { phases, criticalPath: this.#criticalPath(), requests };
  }

  #enter(name: string): void {
    this.#phases.push({ name, start: now() });
  }

  async #learnDependencies({ store }: Session, stackName: string): Promise<void> {
    const [stack] = await store.stacks(stackName);
    const records = stack ? await store.resources(stack.record.id) : [];
    const addresses = new Map(records.map(({ key, address }) => [key, address]));
    for (const { address, requires } of records) {
      const needed = requires.flatMap((key) => addresses.get(key) ?? []);
      this.#needs.set(address, new Set([...(this.#needs.get(address) ?? []), ...needed]));
    }
  }

  #criticalPath(): Stretch[] {
    const path: Stretch[] = [];
    for (const stretch of this.#stretches.toReversed()) {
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
