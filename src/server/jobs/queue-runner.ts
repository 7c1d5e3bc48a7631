import { setTimeout as sleep } from 'node:timers/promises';
import { fail } from '../../document/index.ts';
import type { Job } from '../../state/index.ts';
import type { Backlog } from '../../store/index.ts';
import type { JobHost } from './host.ts';
import { StackQueue, type Ticket } from './queue.ts';
import type { Engine, JobRunner } from './runner.ts';
import { Worker } from './worker.ts';

const SWEEP_MILLISECONDS = 5000;
const WATCH_MILLISECONDS = 250;
const PUT_OFF_MILLISECONDS = 2000;
/** How long to wait for a stack to become idle. It is longer than it takes to replace a lost worker. */
const IDLE_TIMEOUT_MILLISECONDS = 20_000;

/** Shares the jobs among all the workers on one database, of which this process may be one. */
export class QueueRunner implements JobRunner {
  readonly #queue: StackQueue;
  readonly #worker: Worker;
  /** The tickets that this process is working on. */
  readonly #tickets = new Set<Ticket>();
  readonly #stopper = new AbortController();
  readonly #chores = new Set<Promise<void>>();

  constructor(
    private readonly service: JobHost,
    url: string,
    private readonly isWorker: boolean,
  ) {
    this.#queue = new StackQueue(url, this.#warn);
    this.#worker = new Worker(service);
  }

  get load(): number {
    return this.#worker.load;
  }

  async start(): Promise<void> {
    await this.#queue
      .ready()
      .catch(({ message }) => fail('unreadable-state', `Cannot open the job queue: ${message}.`));
    if (!this.isWorker) return;
    await this.#queue.consume({
      name: nameOf(this.service.engine),
      concurrency: this.service.config.worker.stacksAtOnce,
      take: (ticket) => this.#take(ticket),
    });
    this.#every(SWEEP_MILLISECONDS, () => this.#sweep());
    this.#every(WATCH_MILLISECONDS, () => this.#worker.noticeReplacements());
  }

  async stop(): Promise<void> {
    const drained = this.#queue.stopConsuming();
    await Promise.race([drained, sleep(this.service.config.worker.drainSeconds * 1000, 0, { ref: false })]);
    this.#stopper.abort();
    await this.#worker.stop();
    await Promise.all([drained, ...this.#chores]);
    await this.#queue.close();
  }

  wake(stackId: string): void {
    this.#chore(async () => {
      const { stateReader, jobs } = this.service;
      const root = await stateReader.stack(stackId);
      const backlog = root ? ranked(await jobs.unfinished(root.project)) : [];
      await this.#queue.offer(backlog.filter((ticket) => ticket.stackId === stackId));
    });
  }

  /**
   * This only wakes the stack. The worker that runs the old job notices for itself that the job has been
   * replaced.
   */
  interrupt(stackId: string, _successor: Job): void {
    this.wake(stackId);
  }

  async idle(stackId: string): Promise<void> {
    const deadline = Date.now() + IDLE_TIMEOUT_MILLISECONDS;
    while (Date.now() < deadline && (await this.service.jobs.of([stackId])).length > 0) await sleep(50);
  }

  async engines(): Promise<Engine[]> {
    return (await this.#queue.consumers()).map(engineNamed);
  }

  /**
   * Runs a ticket's stack, or puts it off. A project gets another slot only while more are free than it has,
   * so that one is always left for another project.
   */
  async #take(ticket: Ticket): Promise<number | undefined> {
    const free = this.service.config.worker.stacksAtOnce - this.#tickets.size;
    const own = [...this.#tickets].filter(({ project }) => project === ticket.project).length;
    if (own >= free) return PUT_OFF_MILLISECONDS * (0.5 + Math.random());

    this.#tickets.add(ticket);
    this.#worker.wake(ticket.stackId);
    await this.#worker.idle(ticket.stackId);
    this.#tickets.delete(ticket);
    return this.#stopper.signal.aborted ? 0 : undefined;
  }

  /**
   * Offers a ticket for every stack that has jobs and no holder. A process may have died between storing a
   * job and offering its ticket.
   */
  async #sweep(): Promise<void> {
    await this.#queue.offer(ranked(await this.service.jobs.unfinished()).filter(({ isHeld }) => !isHeld));
  }

  #every(milliseconds: number, work: () => Promise<void>): void {
    const { signal } = this.#stopper;
    this.#chore(async () => {
      while (!signal.aborted) {
        await work().catch(this.#warn);
        await sleep(milliseconds, 0, { signal }).catch(() => {});
      }
    });
  }

  #chore(work: () => Promise<void>): void {
    const chore = work()
      .catch(this.#warn)
      .finally(() => this.#chores.delete(chore));
    this.#chores.add(chore);
  }

  readonly #warn = ({ message: reason }: Error): void =>
    this.service.log.warn({ reason }, 'The job queue has met an error, and carries on.');
}

/** Ranks stacks so that every project's first comes before any project's second. */
function ranked(backlog: readonly Backlog[]): (Backlog & { readonly rank: number })[] {
  const counts = new Map<string, number>();
  return backlog.map((stack) => {
    const rank = (counts.get(stack.project) ?? 0) + 1;
    counts.set(stack.project, rank);
    return { ...stack, rank };
  });
}

/** The name of a worker's connection. PostgreSQL keeps only 63 bytes of it, so the host comes last. */
function nameOf({ id, startedAt, host }: Engine): string {
  return `${id.slice(0, 8)}/${startedAt.toString(36)}/${host}`;
}

function engineNamed(name: string): Engine {
  const [id = '', startedAt = '0', host = ''] = name.split('/');
  return { id, host, startedAt: Number.parseInt(startedAt, 36) };
}
