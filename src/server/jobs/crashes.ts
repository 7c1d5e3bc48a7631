import pLimit from 'p-limit';
import type { Crashes, Job } from '../../state/index.ts';
import type { ServiceCore } from '../core.ts';

/**
 * How many crashes put a job on trial. All the jobs in a process die together, so one crash says nothing
 * about any of them.
 */
const CRASHES_BEFORE_TRIAL = 2;

/**
 * How many failed trials a job survives. Another job can cause this many crashes before it is on trial
 * itself, and they may fall in this job's trials.
 */
const FAILED_TRIALS_ALLOWED = CRASHES_BEFORE_TRIAL;

const FIRST_TRIAL_MILLISECONDS = 5000;
const LONGEST_TRIAL_MILLISECONDS = 30 * 60_000;

/**
 * The factor by which each crash lengthens the trials, until they last as long as the guilty job takes to
 * crash the process.
 */
const TRIAL_GROWTH = 4;

/**
 * How long other jobs wait for one that failed its last trial. It goes first, so that they are spared its
 * next crash.
 */
const HEAD_START_MILLISECONDS = 1000;

/**
 * Tells a job that crashes its process from the jobs that only ran beside it. Each attempt is marked in the
 * store while it runs, so a mark that the next attempt finds means a crash. Jobs that have been through
 * several crashes start one at a time, each with a trial period, and a crash is blamed on the job in whose
 * trial it falls. A job that outlives its trial goes on running, so a job that waits for a long time holds up
 * no other.
 */
export class CrashWatch {
  readonly #oneAtATime = pLimit(1);

  constructor(private readonly service: ServiceCore) {}

  keepsCrashing(job: Job): boolean {
    return this.#crashesOf(job).failedTrials > FAILED_TRIALS_ALLOWED;
  }

  /** Runs `attempt` when it is the job's turn, unless `signal` is aborted before that. */
  async watch(stackId: string, job: Job, signal: AbortSignal, attempt: () => Promise<void>): Promise<void> {
    const { jobs, engine } = this.service;
    let crashes = this.#crashesOf(job);
    const save = (open?: Crashes['open']): Promise<void> =>
      jobs.saveCrashes(stackId, job, { ...crashes, open });
    const isOnTrial = crashes.count >= CRASHES_BEFORE_TRIAL;
    const endTrial = isOnTrial ? await this.#awaitTurn(crashes, signal) : undefined;
    try {
      if (signal.aborted) return;
      await save({ engine: engine.id, isOnTrial });
      const running = attempt();
      if (isOnTrial && (await this.#outlivesTrial(running, crashes))) {
        crashes = { ...crashes, failedTrials: 0 };
        // The attempt is under way, so it must be awaited whether or not the store answers.
        await save({ engine: engine.id, isOnTrial: false }).catch(() => {});
        endTrial?.();
      }
      await running;
    } finally {
      await save().finally(endTrial);
    }
  }

  /**
   * The job's crashes, including the attempt that it was left in the middle of. An open attempt of this very
   * process is no crash: its end only failed to be stored.
   */
  #crashesOf({ crashes }: Job): Crashes {
    const { count = 0, failedTrials = 0, open } = crashes ?? {};
    if (!open || open.engine === this.service.engine.id) return { count, failedTrials };
    return { count: count + 1, failedTrials: open.isOnTrial ? failedTrials + 1 : 0 };
  }

  /**
   * Waits for the job's turn for a trial. Returns the function that ends the turn, or `undefined` if `signal`
   * was aborted.
   */
  async #awaitTurn({ failedTrials }: Crashes, signal: AbortSignal): Promise<(() => void) | undefined> {
    if (failedTrials === 0) await this.service.clock.sleep(HEAD_START_MILLISECONDS, signal).catch(() => {});
    if (signal.aborted) return undefined;
    return new Promise((resolve) => {
      signal.addEventListener('abort', () => resolve(undefined));
      this.#oneAtATime(() => (signal.aborted ? undefined : new Promise<void>((end) => resolve(end))));
    });
  }

  async #outlivesTrial(running: Promise<void>, { count }: Crashes): Promise<boolean> {
    const length = FIRST_TRIAL_MILLISECONDS * TRIAL_GROWTH ** (count - CRASHES_BEFORE_TRIAL);
    const ended = new AbortController();
    const noteEnd = (): void => ended.abort();
    running.then(noteEnd, noteEnd);
    await this.service.clock
      .sleep(Math.min(length, LONGEST_TRIAL_MILLISECONDS), ended.signal)
      .catch(() => {});
    return !ended.signal.aborted;
  }
}
