import {
  createPostgresBackend,
  DEFAULT_SCHEMA,
  DelayedError,
  type Job,
  type PgPool,
  Queue,
  runMigrations,
  Worker,
} from 'bullmq';
import { createPool } from '../../store/postgres.ts';

const QUEUE = 'stacks';
const MOST_PRIORITY = 2 ** 21 - 1;

/**
 * BullMQ's settings for stalled jobs. They put a lost worker's stacks back in the queue before their leases
 * run out.
 */
const STALLING = {
  lockDuration: 6000,
  stalledInterval: 1000,
  maxStalledCount: Number.MAX_SAFE_INTEGER >>> 1,
};
const RETRY_MILLISECONDS = 1000;

/** The size of the pool: two connections for queries, and one that a worker keeps for `LISTEN`. */
const CONNECTIONS = 3;
/** A listening connection sends nothing, so only keep-alive probes show that it has broken. */
const KEEP_ALIVE_MILLISECONDS = 10_000;

/** A queue entry that only says that a stack has work. The jobs themselves are in the state. */
export interface Ticket {
  readonly stackId: string;
  readonly project: string;
}

export interface Consumer {
  readonly name: string;
  readonly concurrency: number;
  /**
   * Works on the ticket's stack. It may return a delay in milliseconds, after which the ticket is offered
   * again.
   */
  take(ticket: Ticket): Promise<number | undefined>;
}

/** The queue of tickets. No other code uses BullMQ. */
export class StackQueue {
  readonly #queue;
  readonly #pools: PgPool[] = [];
  #migration: Promise<unknown> | undefined;
  #consumer: { close(): Promise<void> } | undefined;

  constructor(
    private readonly url: string,
    private readonly onError: (error: Error) => void,
  ) {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const options = { connection: this.#newPool(), defaultJobOptions, streams: { events: { maxLen: 100 } } };
    this.#queue = new Queue(QUEUE, options, createPostgresBackend).on('error', onError);
  }

  async ready(): Promise<void> {
    await this.#queue.waitUntilReady();
  }

  /**
   * Adds tickets to the queue. A stack has at most one ticket waiting, and one with a worker.
   * @param tickets A ticket with a lower rank is served first.
   */
  async offer(tickets: readonly (Ticket & { readonly rank: number })[]): Promise<void> {
    await this.#queue.addBulk(
      tickets.map(({ stackId, project, rank }) => ({
        name: QUEUE,
        data: { stackId, project },
        opts: {
          priority: Math.min(rank, MOST_PRIORITY),
          deduplication: { id: stackId, keepLastIfActive: true },
        },
      })),
    );
  }

  async consume({ name, concurrency, take }: Consumer): Promise<void> {
    const process = async (job: Job<Ticket>, token?: string): Promise<void> => {
      const delay = await take(job.data);
      if (delay === undefined) return;
      await job.moveToDelayed(Date.now() + delay, token);
      throw new DelayedError();
    };
    const options = { connection: this.#newPool(), name, concurrency, runRetryDelay: RETRY_MILLISECONDS };
    const worker = new Worker(QUEUE, process, { ...options, ...STALLING }, createPostgresBackend);
    this.#consumer = worker.on('error', this.onError);
    await worker.waitUntilReady();
  }

  /** The names of the consumers that are connected. */
  async consumers(): Promise<string[]> {
    const clients = await this.#queue.getWorkers();
    return clients.flatMap(({ rawname }) => rawname?.split(':w:')[1] ?? []);
  }

  /** Takes no more tickets, and resolves once those that were taken are finished. */
  async stopConsuming(): Promise<void> {
    await this.#consumer?.close();
  }

  async close(): Promise<void> {
    await this.#queue.close();
    await Promise.all(this.#pools.splice(0).map((pool) => pool.end()));
  }

  /**
   * Makes a pool for BullMQ. Its own pool would name its schema in a startup parameter, which PgBouncer
   * refuses. Given ours, BullMQ leaves the schema and its migration to us.
   */
  #newPool(): PgPool {
    const pool = createPool(this.url, {
      max: CONNECTIONS,
      keepAliveInitialDelayMillis: KEEP_ALIVE_MILLISECONDS,
      onConnect: async (client) => {
        await client.query(`set search_path = ${DEFAULT_SCHEMA}`);
        this.#migration ??= runMigrations(client);
        await this.#migration;
      },
    });
    this.#pools.push(pool);
    return pool;
  }
}
