import type { Address } from '../state/index.ts';
import type { Message } from '../store/index.ts';
import { type Lease, RENEWAL_MILLISECONDS } from '../store/index.ts';
import { Interruption } from './timer.ts';

const POLL_MILLISECONDS = 500;

export class Cancellation extends Interruption {
  constructor(readonly rollback: boolean) {
    super('cancelled', 'The run was cancelled.');
  }
}

/** Stops a run whose work another run will carry on, so that the stack stays in progress. */
export class Handover extends Interruption {
  constructor() {
    super('cancelled', 'Another run has taken over.');
  }
}

/** Renews a lease and receives its messages. It uses real time, even if the run has a simulated clock. */
export class Inbox {
  readonly #lease: Lease;
  readonly #timers: readonly NodeJS.Timeout[];
  readonly #clears: Extract<Message, { kind: 'clear-hook' }>[] = [];
  readonly #bells = new Map<string, AbortController>();
  readonly #stop: (reason: unknown) => void;

  /** @param stop Called for a cancel, and if the lease is lost. */
  constructor(lease: Lease, stop: (reason: unknown) => void) {
    this.#lease = lease;
    this.#stop = stop;
    const every = (milliseconds: number, work: () => Promise<void>): NodeJS.Timeout =>
      setInterval(() => work().catch((error) => this.#giveUp(error)), milliseconds).unref();
    this.#timers = [
      every(POLL_MILLISECONDS, () => this.#poll()),
      every(RENEWAL_MILLISECONDS, () => lease.renew()),
    ];
  }

  /** Whether someone has cleared this hook. Each clear counts once. */
  async takeClear(address: Address, hook: string): Promise<boolean> {
    await this.#poll();
    const index = this.#clears.findIndex(
      (clear) => clear.address === address && (clear.hook ?? hook) === hook,
    );
    if (index >= 0) this.#clears.splice(index, 1);
    return index >= 0;
  }

  /** Returns a signal that aborts when a guest next signals the object with this key. */
  nextSignal(key: string): AbortSignal {
    const bell = new AbortController();
    this.#bells.set(key, bell);
    return bell.signal;
  }

  close(): void {
    for (const timer of this.#timers) clearInterval(timer);
  }

  async #poll(): Promise<void> {
    for (const message of await this.#lease.receive()) {
      if (message.kind === 'cancel') this.#stop(new Cancellation(message.rollback));
      else if (message.kind === 'signal') this.#bells.get(message.key)?.abort();
      else this.#clears.push(message);
    }
  }

  #giveUp(error: unknown): void {
    this.close();
    this.#stop(error);
  }
}
