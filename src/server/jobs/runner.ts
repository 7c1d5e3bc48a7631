import type { Job } from '../../state/index.ts';

/**
 * Runs the stored jobs: different stacks in parallel, and each stack's jobs in order. A job is stored before
 * its runner hears of it, so a runner needs to remember nothing.
 */
export interface JobRunner {
  /** How many stacks this process is working on. */
  readonly load: number;
  /** Resumes the jobs that were accepted before the last stop or crash. */
  start(): Promise<void>;
  /** Stops working, once the requests already sent to the cloud are answered. The jobs stay stored. */
  stop(): Promise<void>;
  /** Tells the runner that the stack has a new job, to run after its others. */
  wake(stackId: string): void;
  /** Tells the runner that the stack has a new job, which replaces the one under way. */
  interrupt(stackId: string, successor: Job): void;
  /** Resolves once the stack has no job left. */
  idle(stackId: string): Promise<void>;
  /** The processes that run jobs. */
  engines(): Promise<Engine[]>;
}

export interface Engine {
  readonly id: string;
  readonly host: string;
  readonly startedAt: number;
}
