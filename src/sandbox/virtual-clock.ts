import type { Clock } from '../openstack/index.ts';

interface Sleeper {
  readonly at: number;
  wake(): void;
}

/** A clock that jumps to the next sleeper as soon as nothing else is left to do. */
export class VirtualClock implements Clock {
  #now = Date.UTC(2030, 0, 1);
  #sleepers: Sleeper[] = [];
  #ticking = false;

  now(): number {
    return this.#now;
  }

  sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
    return new Promise<void>((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        this.#sleepers = this.#sleepers.filter((other) => other !== sleeper);
        reject(signal?.reason);
      };
      const sleeper: Sleeper = {
        at: this.#now + milliseconds,
        wake() {
          signal?.removeEventListener('abort', abort);
          resolve();
        },
      };
      signal?.addEventListener('abort', abort, { once: true });
      this.#sleepers.push(sleeper);
      this.#tickSoon();
    });
  }

  #tickSoon(): void {
    if (this.#ticking || this.#sleepers.length === 0) return;
    this.#ticking = true;
    // Two turns of the event loop, so that a commit which is due takes no simulated time.
    setImmediate(() => setImmediate(() => this.#tick()));
  }

  #tick(): void {
    const next = this.#sleepers.reduce(
      (earliest, { at }) => Math.min(earliest, at),
      Number.POSITIVE_INFINITY,
    );
    const due = this.#sleepers.filter(({ at }) => at === next);
    this.#sleepers = this.#sleepers.filter(({ at }) => at !== next);
    if (due.length > 0) this.#now = next;
    for (const sleeper of due) sleeper.wake();
    this.#ticking = false;
    this.#tickSoon();
  }
}
