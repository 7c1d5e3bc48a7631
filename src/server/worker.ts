import { Failure } from '../document/index.ts';
import { Handover } from '../engine/index.ts';
import { CloudError } from '../openstack/index.ts';
import { failJob, runJob, type Session } from '../stacks/index.ts';
import { type Entry, type Job, type Payload, Store } from '../store/index.ts';
import type { Service } from './service.ts';
import { stateOnAccepting } from './status.ts';

const RETRY_MILLISECONDS = 2000;

/** The work on one stack, from when it is woken until it has no job left. */
interface Shift {
  done: Promise<void>;
  /** It was woken again after it last read its jobs. */
  hasNews: boolean;
  job?: Job;
  stop: AbortController;
  windDown: AbortController;
}

/** Runs stored jobs in this process: stacks side by side, and each stack's jobs in order. */
export class Worker {
  readonly #shifts = new Map<string, Shift>();
  #stopped = false;

  constructor(private readonly service: Service) {}

  /** How many stacks are being worked on. */
  get load(): number {
    return this.#shifts.size;
  }

  /** Takes up what was accepted before the last stop or crash. */
  async start(): Promise<void> {
    for (const stackId of await this.service.jobs.unfinished()) this.wake(stackId);
  }

  /** Waits for the requests that are on their way to the cloud. The jobs stay stored. */
  async stop(): Promise<void> {
    this.#stopped = true;
    const shifts = [...this.#shifts.values()];
    for (const { stop } of shifts) stop.abort(new Handover());
    await Promise.all(shifts.map(({ done }) => done));
  }

  /** Tells it that a stack has a new job. */
  wake(stackId: string): void {
    const running = this.#shifts.get(stackId);
    if (running) running.hasNews = true;
    if (running || this.#stopped) return;
    const shift: Shift = { done: Promise.resolve(), hasNews: true, ...controls() };
    this.#shifts.set(stackId, shift);
    shift.done = this.#work(stackId, shift);
  }

  /** Ends the job that is under way, since `successor` has taken its place. */
  interrupt(stackId: string, successor: Job): void {
    const shift = this.#shifts.get(stackId);
    if (!shift || shift.job?.id === successor.id) return;
    if (successor.kind === 'cancel') shift.windDown.abort();
    else shift.stop.abort(new Handover());
  }

  /** Resolves once the stack has no job left. */
  async idle(stackId: string): Promise<void> {
    await this.#shifts.get(stackId)?.done;
  }

  async #work(stackId: string, shift: Shift): Promise<void> {
    const { directory, clock, log } = this.service;
    while (shift.hasNews && !this.#stopped) {
      Object.assign(shift, controls(), { hasNews: false, job: undefined });
      try {
        const entry = await directory.stack(stackId);
        const [job] = entry?.jobs ?? [];
        if (!entry || !job) continue;
        Object.assign(shift, { hasNews: true, job });
        await this.#take(entry, job, shift);
      } catch (error) {
        log.warn({ stackId, err: error }, 'A job cannot run now, and will be tried again.');
        shift.hasNews = true;
        await clock.sleep(RETRY_MILLISECONDS, shift.stop.signal).catch(() => {});
      }
    }
    this.#shifts.delete(stackId);
  }

  async #take(entry: Entry, job: Job, shift: Shift): Promise<void> {
    const { jobs, directory, delegation } = this.service;
    const { id } = entry.record;
    const payload = await jobs.payload(id, job);
    if (!payload) return;
    if (entry.record.deletedAt === undefined) {
      // Keystone is slow, and the work has the caller's token to go on with.
      const trusting = job.kind !== 'DELETE' && stateOnAccepting(job) && this.#keepTrust(entry);
      await this.#run(entry, job, payload, shift).finally(() => trusting);
    }
    if (this.#stopped) return;
    if (job.kind === 'DELETE' && (await directory.stack(id))?.record.deletedAt !== undefined)
      await delegation.revoke(entry).catch((error) => this.#warnOfTrust(entry, error));
    await jobs.finish(id, job);
  }

  /** Throws only if the job should be tried again. */
  async #run(entry: Entry, job: Job, payload: Payload, { stop, windDown }: Shift): Promise<void> {
    const { log, storage, clock } = this.service;
    const facts = { stackId: entry.record.id, jobId: job.id, kind: job.kind };
    let session: Session | undefined;
    try {
      session = await this.#logIn(entry, payload);
      await runJob(session, entry.record, job, payload, { signal: stop.signal, windDown: windDown.signal });
    } catch (error) {
      const code = error instanceof Failure ? error.diagnostics[0]?.code : undefined;
      if (code === 'stack-busy' || (!session && error instanceof CloudError)) throw error;
      if (stop.signal.aborted || code === 'lease-lost') return;
      if (code === undefined) log.error({ ...facts, err: error }, 'A job met a fault in Hearth itself.');
      const message = code === undefined ? 'Hearth itself failed.' : (error as Error).message;
      const reason = session?.secrets.redact(message) ?? message;
      log.info({ ...facts, reason }, 'A job failed.');
      const action = stateOnAccepting(job)?.action;
      if (action)
        await failJob(new Store(storage, entry.project), entry.record, job, { action, reason }, clock.now());
    }
  }

  async #logIn(entry: Entry, { spareToken }: Payload): Promise<Session> {
    const { service } = this;
    return service.sessionOf(entry).catch(async (error) => {
      if (!spareToken || error instanceof CloudError) throw error;
      return service.session((await service.callers.identify(spareToken)).cloud, entry.project);
    });
  }

  /** A stack works without a trust for as long as its owner's token does, so this never fails a job. */
  async #keepTrust(entry: Entry): Promise<void> {
    const { delegation, jobs } = this.service;
    try {
      const trust = await delegation.renew(entry);
      if (!trust) return;
      await jobs.saveTrust(entry.record.id, trust);
      await delegation.revoke(entry);
    } catch (error) {
      this.#warnOfTrust(entry, error);
    }
  }

  #warnOfTrust({ record }: Entry, error: unknown): void {
    this.service.log.warn(
      { stackId: record.id, reason: (error as Error).message },
      'A trust could not be made or deleted.',
    );
  }
}

function controls(): Pick<Shift, 'stop' | 'windDown'> {
  return { stop: new AbortController(), windDown: new AbortController() };
}
