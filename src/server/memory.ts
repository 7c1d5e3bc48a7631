import { EventEmitter, once } from 'node:events';
import { fail } from '../document/index.ts';
import type { MemoryAccount } from '../tree/index.ts';

/**
 * How many stacks' worth of memory one claim may take. An update holds a stack's records, those that a failed
 * update left, and the new values.
 */
const STACKS_PER_CLAIM = 3;

/**
 * How many stacks' worth of memory the pool has. A project may take half of it, so it must hold two of the
 * largest claims.
 */
const STACKS_PER_POOL = 2 * STACKS_PER_CLAIM;

/**
 * Thrown when other work holds the memory that a request or job needs. It can start again once there is room.
 */
export class MemoryShortage extends Error {
  /** @param bytes What to reserve for the next try. */
  constructor(
    readonly share: string,
    readonly bytes: number,
  ) {
    super('The service is short of memory.');
  }
}

/**
 * The memory that all the requests and jobs of one process may use for stacks. It is divided into shares, one for
 * each project's jobs and one for its requests. A share grows only while it leaves as much free as it holds, so
 * there is always room for a newcomer.
 */
export class MemoryPool {
  readonly mostPerClaim: number;
  readonly #heldByShare = new Map<string, number>();
  readonly #events = new EventEmitter().setMaxListeners(0);
  #free: number;

  constructor(readonly stackBytes: number) {
    this.mostPerClaim = STACKS_PER_CLAIM * stackBytes;
    this.#free = STACKS_PER_POOL * stackBytes;
  }

  tryToTake(share: string, bytes: number): boolean {
    const held = (this.#heldByShare.get(share) ?? 0) + bytes;
    if (held > this.#free - bytes) return false;
    this.#heldByShare.set(share, held);
    this.#free -= bytes;
    return true;
  }

  async take(share: string, bytes: number, signal: AbortSignal): Promise<void> {
    while (!this.tryToTake(share, bytes)) await once(this.#events, 'freed', { signal });
  }

  giveBack(share: string, bytes: number): void {
    const held = (this.#heldByShare.get(share) ?? 0) - bytes;
    if (held > 0) this.#heldByShare.set(share, held);
    else this.#heldByShare.delete(share);
    this.#free += bytes;
    this.#events.emit('freed');
  }
}

/**
 * The part of the pool that one attempt at a request or job holds. An attempt that runs short releases all of
 * it before it waits, so that two attempts never deadlock.
 */
export class MemoryClaim {
  readonly #parts = new Map<string, number>();
  #needed = 0;
  #taken = 0;
  #share: string | undefined;
  #shortage: MemoryShortage | undefined;
  #isReleased = false;

  /** @param onShortage Called at the moment that the claim runs short, before that is thrown. */
  constructor(
    private readonly pool: MemoryPool,
    private readonly kind: 'requests' | 'jobs',
    private readonly onShortage: (shortage: MemoryShortage) => void = () => {},
  ) {}

  /** Waits until the pool has the memory that an earlier attempt lacked, and takes it. */
  async reserve({ share, bytes }: MemoryShortage, signal: AbortSignal): Promise<void> {
    await this.pool.take(share, bytes, signal);
    this.#share = share;
    this.#taken = bytes;
  }

  /** An account that draws on this claim. The whole claim counts against the first project that uses it. */
  accountFor(project: string): MemoryAccount {
    return { stackBytes: this.pool.stackBytes, hold: (part, bytes) => this.#hold(project, part, bytes) };
  }

  release(): void {
    if (this.#share !== undefined) this.pool.giveBack(this.#share, this.#taken);
    this.#isReleased = true;
  }

  #hold(project: string, part: string, bytes: number): void {
    if (this.#shortage) throw this.#shortage;
    const growth = bytes - (this.#parts.get(part) ?? 0);
    // A failed request may leave promises running after its claim is released. They must take nothing, since
    // nothing would give it back.
    if (growth <= 0 || this.#isReleased) return;
    const { mostPerClaim } = this.pool;
    // The first part may be of any size, so that a stack which outgrew the limits can still be deleted.
    if (this.#parts.size > 0 && this.#needed + growth > mostPerClaim) {
      const most = mostPerClaim.toLocaleString('en');
      fail(
        'over-limit',
        `This needs more than the ${most} bytes that the service gives one request or job.`,
        {
          hint: 'Ask for fewer stacks at a time, or make the stack smaller.',
        },
      );
    }
    this.#parts.set(part, bytes);
    this.#needed += growth;

    this.#share ??= `${this.kind} of ${project}`;
    const wanted = Math.min(this.#needed, mostPerClaim);
    if (wanted > this.#taken && !this.pool.tryToTake(this.#share, wanted - this.#taken)) {
      // Doubling keeps the number of tries small.
      this.#shortage = new MemoryShortage(this.#share, Math.min(2 * wanted, mostPerClaim));
      this.onShortage(this.#shortage);
      throw this.#shortage;
    }
    this.#taken = Math.max(this.#taken, wanted);
  }
}
