import type { Transport } from '../../openstack/index.ts';
import type { StackEvent } from '../../state/index.ts';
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

  /** Notes that the command has logged in. */
  beginPlanning(): void {
    this.#enter('plan and confirm');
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
}
