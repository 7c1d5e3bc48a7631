import { Failure } from '../document/index.ts';
import { type Clock, CloudError } from '../openstack/index.ts';

/** Work was stopped from outside, and did not fail by a fault of its own. */
export class Interruption extends Failure {
  constructor(code: string, message: string) {
    super([{ severity: 'error', code, message }]);
  }
}

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 3000;

const POLL_BEATS = [250, 500, 1000, 2000, 4000] as const;
const POLLS_BEFORE_SLOWING = 8;

/** How long an object may stay busy or in use before that counts as a failure. */
const BUSY_MILLISECONDS = 60_000;
/** How long the cloud's own work on an object may take, such as a migration or a backup. */
const WORKING_MILLISECONDS = 30 * 60_000;
const ATTEMPTS_WHILE_BROKEN = 8;

/** All of a run's waiting. It ends early when the run is stopped or its time is up. */
export class Timer {
  constructor(
    readonly clock: Clock,
    readonly signal?: AbortSignal,
    readonly deadline: number = Number.POSITIVE_INFINITY,
  ) {}

  within(minutes: number): Timer {
    return new Timer(this.clock, this.signal, Math.min(this.deadline, this.clock.now() + minutes * 60_000));
  }

  throwIfStopped(): void {
    this.signal?.throwIfAborted();
    if (this.clock.now() >= this.deadline) throw new Interruption('timed-out', 'The time limit has passed.');
  }

  /** @param alarm Ends the sleep early. */
  async sleep(milliseconds: number, alarm?: AbortSignal): Promise<void> {
    this.throwIfStopped();
    if (milliseconds <= 0) return;
    const allowed = Math.min(milliseconds, this.deadline - this.clock.now());
    const signal = alarm && this.signal ? AbortSignal.any([alarm, this.signal]) : (alarm ?? this.signal);
    await this.clock.sleep(allowed, signal).catch(() => this.throwIfStopped());
    if (allowed < milliseconds && !alarm?.aborted)
      throw new Interruption('timed-out', 'The time limit has passed.');
  }

  /** @param setAlarm Gives what cuts the next pause short. */
  async waitFor<T>(probe: () => Promise<T | undefined | false>, setAlarm?: () => AbortSignal): Promise<T> {
    const began = this.clock.now();
    for (;;) {
      const alarm = setAlarm?.();
      const asked = this.clock.now();
      const answer = await probe();
      if (answer) return answer;
      await this.sleep(untilNextPoll(began, asked, this.clock.now()), alarm);
    }
  }

  /** Runs `work` again while the cloud is busy or broken. It must be safe to repeat. */
  async retry<T>(work: (isRepeat: boolean) => Promise<T>): Promise<T> {
    let busySince: number | undefined;
    let workingSince: number | undefined;
    let breakdowns = 0;
    for (let attempt = 0; ; attempt++) {
      try {
        return await work(attempt > 0);
      } catch (error) {
        if (!(error instanceof CloudError)) throw error;
        if (error.facts.working) {
          busySince = undefined;
          workingSince ??= this.clock.now();
          if (this.clock.now() - workingSince > WORKING_MILLISECONDS) throw error;
        } else if (error.facts.busy) {
          busySince ??= this.clock.now();
          if (this.clock.now() - busySince > BUSY_MILLISECONDS) throw error;
        } else if (!isBreakdown(error) || ++breakdowns === ATTEMPTS_WHILE_BROKEN) throw error;
      }
      await this.sleep(pause(attempt));
    }
  }
}

function isBreakdown({ facts: { uncertain, status = 0 } }: CloudError): boolean {
  return Boolean(uncertain) || status >= 500;
}

/** Polls fall on a common beat, so that one listing answers many. The beat slows as the wait grows, or the answers do. */
function untilNextPoll(began: number, asked: number, now: number): number {
  const longest = Math.max((now - began) / POLLS_BEFORE_SLOWING, now - asked);
  const beat = POLL_BEATS.findLast((one) => one <= longest) ?? POLL_BEATS[0];
  return beat - (now % beat);
}

function pause(attempt: number): number {
  return Math.min(LONGEST_PAUSE, FIRST_PAUSE * 1.4 ** attempt);
}
