import { Handover } from '../../engine/index.ts';
import type { Job } from '../../state/index.ts';
import type { RootStack } from '../../store/index.ts';
import { MemoryClaim, type MemoryShortage } from '../memory.ts';
import { attemptJob } from './attempt.ts';
import type { JobHost } from './host.ts';
import type { Engine, JobRunner } from './runner.ts';

const RETRY_MILLISECONDS = 2000;
const HELD_MILLISECONDS = 500;

/** The work on one stack, from when it is woken until it has no job left. */
interface JobLoop {
  done: Promise<void>;
  /** The stack was woken again after its jobs were last read. */
  hasNews: boolean;
  job?: Job;
  /** The memory that the last attempt lacked, if it stopped for that reason. */
  lacking?: { readonly jobId: string; readonly shortage: MemoryShortage } | undefined;
  stop: AbortController;
  windDown: AbortController;
}

/** Runs jobs in this process. */
export class Worker implements JobRunner {
  readonly #loops = new Map<string, JobLoop>();
  #stopped = false;

  constructor(private readonly service: JobHost) {}

  get load(): number {
    return this.#loops.size;
  }

  async start(): Promise<void> {
    for (const { stackId } of await this.service.jobs.unfinished()) this.wake(stackId);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    const loops = [...this.#loops.values()];
    for (const { stop } of loops) stop.abort(new Handover());
    await Promise.all(loops.map(({ done }) => done));
    await this.service.trusts.settled();
  }

  wake(stackId: string): void {
    const running = this.#loops.get(stackId);
    if (running) running.hasNews = true;
    if (running || this.#stopped) return;
    const loop: JobLoop = { done: Promise.resolve(), hasNews: true, ...controllers() };
    this.#loops.set(stackId, loop);
    loop.done = this.#work(stackId, loop);
  }

  interrupt(stackId: string, successor: Job): void {
    const loop = this.#loops.get(stackId);
    if (loop && loop.job?.id !== successor.id) {
      if (successor.request.kind === 'cancel') loop.windDown.abort();
      else loop.stop.abort(new Handover());
    }
    this.wake(stackId);
  }

  async idle(stackId: string): Promise<void> {
    await this.#loops.get(stackId)?.done;
  }

  async engines(): Promise<Engine[]> {
    return [this.service.engine];
  }

  /** Interrupts each job whose place has been taken by one that another process accepted. */
  async noticeReplacements(): Promise<void> {
    const underWay = new Map([...this.#loops].map(([stackId, { job }]) => [stackId, job?.id]));
    if (underWay.size === 0) return;
    const stored = await this.service.jobs.of([...underWay.keys()]);
    const kept = new Set(stored.map(({ job }) => job.id));
    for (const { stackId, job } of stored) {
      const id = underWay.get(stackId);
      const isReplaced = id !== undefined && !kept.has(id) && this.#loops.get(stackId)?.job?.id === id;
      if (isReplaced) this.interrupt(stackId, job);
    }
  }

  async #work(stackId: string, loop: JobLoop): Promise<void> {
    const { stateReader, clock, log } = this.service;
    while (loop.hasNews && !this.#stopped) {
      Object.assign(loop, controllers(), { hasNews: false, job: undefined });
      const { signal } = loop.stop;
      try {
        const root = await stateReader.stack(stackId);
        const [job] = root?.jobs ?? [];
        if (!root || !job) continue;
        Object.assign(loop, { hasNews: true, job });
        if (root.isHeld) await clock.sleep(HELD_MILLISECONDS, signal).catch(() => {});
        else if (!signal.aborted) await this.#attempt(root, job, loop);
      } catch (error) {
        log.warn({ stackId, err: error }, 'A job cannot run now, and will be tried again.');
        loop.hasNews = true;
        await clock.sleep(RETRY_MILLISECONDS, signal).catch(() => {});
      }
    }
    this.#loops.delete(stackId);
  }

  /**
   * Makes one attempt at a job. If memory is short, the attempt hands over to the next, which waits for room.
   */
  async #attempt(root: RootStack, job: Job, loop: JobLoop): Promise<void> {
    const { stop, windDown, lacking } = loop;
    const { signal } = stop;
    loop.lacking = undefined;
    const claim = new MemoryClaim(this.service.memory, 'jobs', (shortage) => {
      this.service.log.warn({ stackId: root.record.id, jobId: job.id }, 'A job waits for memory.');
      loop.lacking = { jobId: job.id, shortage };
      stop.abort(new Handover());
    });
    try {
      // A cancel must not wait behind the job that it replaces.
      const unwanted = AbortSignal.any([signal, windDown.signal]);
      if (lacking?.jobId === job.id) await claim.reserve(lacking.shortage, unwanted).catch(() => {});
      if (!unwanted.aborted)
        await attemptJob(this.service, root, job, { signal, windDown: windDown.signal, claim });
    } finally {
      claim.release();
    }
  }
}

function controllers(): Pick<JobLoop, 'stop' | 'windDown'> {
  return { stop: new AbortController(), windDown: new AbortController() };
}
