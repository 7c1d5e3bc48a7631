import type { Transport } from '../../openstack/index.ts';
import type { StackEvent } from '../../state/index.ts';
import type { Store } from '../../store/index.ts';
import { Schedule, type Stretch } from '../queries/critical-path.ts';

export interface RequestCount {
  readonly kind: string;
  readonly count: number;
  /** The sum of the requests' times, even where they overlap. */
  readonly seconds: number;
}

export interface TimingReport {
  readonly phases: readonly { readonly name: string; readonly seconds: number }[];
  /** The critical path, with times that count from the start of the process. */
  readonly criticalPath: readonly Stretch[];
  readonly requests: readonly RequestCount[];
}

const now = (): number => performance.now() / 1000;

/** Notes where the time of one command goes. */
export class Timings {
  readonly #phases = [{ name: 'start and log in', start: 0 }];
  readonly #requests = new Map<string, RequestCount>();
  readonly #schedule = new Schedule();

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

  add(event: StackEvent): void {
    const { address, action, status } = event;
    if (address === '') this.#enter(status === 'IN_PROGRESS' ? action.toLowerCase() : 'finish');
    this.#schedule.add(event, now());
  }

  async during<T>(store: Store, stackName: string, work: () => Promise<T>): Promise<T> {
    // Dependencies are read twice: those of deleted resources are known only before, and those of new ones
    // only after.
    await this.#learnDependencies(store, stackName);
    this.#enter('plan and confirm');
    return work().finally(() => this.#learnDependencies(store, stackName));
  }

  report(): TimingReport {
    const phases = this.#phases.map(({ name, start }, index) => ({
      name,
      seconds: (this.#phases[index + 1]?.start ?? now()) - start,
    }));
    const requests = [...this.#requests.values()].sort((left, right) => right.seconds - left.seconds);
    return { phases, criticalPath: this.#schedule.criticalPath(), requests };
  }

  #enter(name: string): void {
    this.#phases.push({ name, start: now() });
  }

  async #learnDependencies(store: Store, stackName: string): Promise<void> {
    const [stack] = await store.stacks(stackName);
    this.#schedule.learnDependencies(stack ? await store.resources(stack.record.id) : []);
  }
}
