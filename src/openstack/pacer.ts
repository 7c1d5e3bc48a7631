import pLimit from 'p-limit';
import type { Clock } from './clock.ts';

/** Requests a second, at the start. */
const FIRST_RATE = 20;
/** Until the first refusal, each answer multiplies the rate by this. */
const GROWTH = 1.02;
/** Above this rate, a cloud that has refused nothing is taken to have no limit. */
const UNLIMITED_RATE = 1000;
/** How many requests may leave together, until the first refusal. */
const FIRST_BURST = 4;
/** A limiter lets a burst through before it refuses, so the rate at the first refusal is far too high. */
const SHARE_AFTER_FIRST_REFUSAL = 1 / 3;
/** After a later refusal, the new rate is between these shares of the old one. */
const LEAST_SHARE = 0.25;
const SAFE_SHARE = 0.95;
const SLOWEST_RATE = 0.1;
/** After a refusal, the rate doubles over this many seconds' worth of requests: slowly at first, then faster. */
const DOUBLING_SECONDS = 60;

/** What is known since the cloud last refused a request for its rate. */
interface Refusal {
  readonly time: number;
  /** The rate that was chosen then. */
  readonly rate: number;
  acceptedSince: number;
}

/** A request's permission to leave. Exactly one of its methods must be called. */
export interface Turn {
  /** The request ended in any way but a refusal for its rate. */
  end(): void;
  /** The cloud answered 429, and asks for no request for so many milliseconds. */
  refused(pause: number): void;
}

/**
 * Spaces one login's requests, in the order in which they come. It speeds up while they are accepted, and
 * settles just below the rate at which the cloud refuses them.
 */
export class Pacer {
  readonly #queue = pLimit(1);
  #rate: number;
  /** When the next request may leave, but for a burst. */
  #due = 0;
  #inFlight = 0;
  #refusal: Refusal | undefined;
  #wakeOnIdle: AbortController | undefined;

  /** @param fixedRate The user's rate, in requests a second. It takes the place of finding one. */
  constructor(
    private readonly clock: Clock,
    private readonly fixedRate?: number,
  ) {
    this.#rate = fixedRate ?? FIRST_RATE;
  }

  /** Waits until a request may leave. If `stop` aborts while it has to wait, this throws the reason. */
  turn(stop?: AbortSignal): Promise<Turn> {
    return this.#queue(async () => {
      for (let wait = this.#wait(); wait > 0; wait = this.#wait()) await this.#sleep(wait, stop);
      this.#due = Math.max(this.#due, this.clock.now()) + 1000 / this.#rate;
      this.#inFlight++;
      const refusalBefore = this.#refusal;
      return {
        end: () => {
          this.#land();
          this.#speedUp();
        },
        refused: (pause) => {
          // The requests that were in flight together tell of one excess, not of several.
          if (this.#refusal === refusalBefore) this.#slowDown();
          this.#due = Math.max(this.#due, this.clock.now() + pause);
          this.#land();
        },
      };
    });
  }

  get #knowsLimit(): boolean {
    return this.fixedRate !== undefined || this.#refusal !== undefined;
  }

  #wait(): number {
    const wait = Math.floor(this.#due - this.clock.now());
    if (this.#knowsLimit) return wait;
    // With no limit known, a request never waits while the cloud has nothing of ours to do.
    if (this.#inFlight === 0 || this.#rate >= UNLIMITED_RATE) {
      this.#due = Math.min(this.#due, this.clock.now() + this.#burstMilliseconds);
      return 0;
    }
    return Math.floor(wait - this.#burstMilliseconds);
  }

  get #burstMilliseconds(): number {
    return ((FIRST_BURST - 1) * 1000) / this.#rate;
  }

  async #sleep(milliseconds: number, stop: AbortSignal | undefined): Promise<void> {
    if (this.#knowsLimit) return this.clock.sleep(milliseconds, stop).catch(() => stop?.throwIfAborted());
    this.#wakeOnIdle = new AbortController();
    await this.clock.sleep(milliseconds, this.#wakeOnIdle.signal).catch(() => {});
    this.#wakeOnIdle = undefined;
  }

  #land(): void {
    if (--this.#inFlight === 0) this.#wakeOnIdle?.abort();
  }

  #speedUp(): void {
    const refusal = this.#refusal;
    if (this.fixedRate !== undefined) return;
    if (!refusal) this.#rate = Math.min(this.#rate * GROWTH, UNLIMITED_RATE);
    else {
      const seconds = ++refusal.acceptedSince / refusal.rate;
      this.#rate = Math.min(refusal.rate * (1 + (seconds / DOUBLING_SECONDS) ** 2), UNLIMITED_RATE);
    }
  }

  #slowDown(): void {
    if (this.fixedRate !== undefined) return;
    const time = this.clock.now();
    const earlier = this.#refusal;
    let rate = this.#rate * SHARE_AFTER_FIRST_REFUSAL;
    if (earlier) {
      // The allowance was spent at both refusals, so what was accepted between them shows the limit.
      const accepted = (earlier.acceptedSince * 1000) / Math.max(time - earlier.time, 1);
      rate = Math.max(Math.min(accepted, this.#rate) * SAFE_SHARE, this.#rate * LEAST_SHARE);
    }
    this.#rate = Math.max(rate, SLOWEST_RATE);
    this.#refusal = { time, rate: this.#rate, acceptedSince: 0 };
  }
}
