import type { Job } from '../../state/index.ts';

/**
 * Whatever has the stored jobs run: stacks side by side, and each stack's jobs in order.
 * A job is durable before its runner hears of it, so a runner needs to remember nothing.
 */
export interface JobRunner {
  /** How many stacks this process is working on. */
  readonly load: number;
  /** Takes up what was accepted before the last stop or crash. */
  start(): Promise<void>;
  /** Waits for the requests that are on their way to the cloud. The jobs stay stored. */
  stop(): Promise<void>;
  /** The stack has a new job, to run after those that it has. */
  wake(stackId: string): void;
  /** The stack has a new job, which takes the place of the one that is under way. */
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
