import { Failure } from '../document/index.ts';
import type { Action, StackRecord } from '../state/index.ts';
import { intentOf } from '../state/index.ts';
import type { Lease } from '../store/index.ts';
import { holdRecords, Records, typeNamed } from '../tree/index.ts';
import { brokenObjectIn } from './broken-object.ts';
import { Contexts } from './context.ts';
import { Cancellation, Handover, Inbox } from './inbox.ts';
import { Intents } from './intent.ts';
import { Journal } from './journal.ts';
import { newStopper, Run } from './run.ts';
import { behindFence, type Runtime } from './runtime.ts';

export const DEFAULT_TIMEOUT_MINUTES = 60;

export interface OperationOptions {
  readonly timeoutMinutes?: number | undefined;
  /** Aborting it cancels the operation, with no rollback. Its reason may be a `Handover`. */
  readonly signal?: AbortSignal | undefined;
  /** Aborting it fails the operation at once, but lets the resources that are under way finish. */
  readonly windDown?: AbortSignal | undefined;
  /**
   * The service's job. If an earlier attempt at it left the stack in progress, this one carries on without
   * failing the stack.
   */
  readonly jobId?: string | undefined;
}

/** Everything that is done to a stack under one lease. */
export class Operation {
  readonly journal: Journal;
  readonly contexts: Contexts;
  /** The id of the service's job, if the operation runs for one. */
  readonly jobId: string | undefined;
  readonly #lease: Lease;
  readonly #inbox: Inbox;
  readonly #timeoutMinutes: number;
  #run: Run | undefined;
  #stopReason: unknown;
  /** Ends the retries of the cloud's client. A rollback gets a new one. */
  #retries = newStopper();
  #erased = false;

  /**
   * Runs `work` under the lease, after settling what an earlier run left open. Releases the lease at the end.
   */
  static async under<T>(
    runtime: Runtime,
    lease: Lease,
    options: OperationOptions,
    work: (operation: Operation) => Promise<T>,
  ): Promise<T> {
    const operation = await Operation.#open(runtime, lease, options).catch(async (error) => {
      await lease.release();
      throw error;
    });
    const cancel = (): void => {
      const reason = options.signal?.reason;
      operation.#stop(reason instanceof Handover ? reason : new Cancellation(false));
    };
    const windDown = (): void => operation.#windDown();
    options.windDown?.addEventListener('abort', windDown);
    if (options.windDown?.aborted) windDown();
    options.signal?.addEventListener('abort', cancel);
    if (options.signal?.aborted) cancel();
    try {
      await operation.#recover(options.jobId !== undefined);
      return await work(operation);
    } finally {
      options.signal?.removeEventListener('abort', cancel);
      options.windDown?.removeEventListener('abort', windDown);
      await operation.#close();
    }
  }

  static async #open(runtime: Runtime, lease: Lease, options: OperationOptions): Promise<Operation> {
    const records = await runtime.store.resources(lease.stack.id);
    holdRecords(runtime.memory, lease.stack.id, records);
    // If a type's plug-in is missing, this fails before anything is touched.
    for (const { type } of records) typeNamed(type);
    return new Operation(runtime, lease, new Records(records), options);
  }

  private constructor(runtime: Runtime, lease: Lease, records: Records, options: OperationOptions) {
    this.#lease = lease;
    this.jobId = options.jobId;
    this.#timeoutMinutes = options.timeoutMinutes ?? DEFAULT_TIMEOUT_MINUTES;
    this.#inbox = new Inbox(lease, (reason) => this.#stop(reason));
    this.journal = new Journal(runtime, lease, records);
    const fenced = behindFence(runtime, lease, () => this.#retries.signal);
    this.contexts = new Contexts(fenced, lease.stack.name, records, {
      lease,
      journal: this.journal,
      inbox: this.#inbox,
    });
    for (const record of records.all) runtime.secrets.addRecord(record);
  }

  get stack(): StackRecord {
    return this.journal.stack;
  }

  get isErased(): boolean {
    return this.#erased;
  }

  get records(): Records {
    return this.journal.records;
  }

  /**
   * Runs one action on the whole stack, and reports it in the stack's status and events. Throws all its
   * errors together.
   */
  async perform(action: Action, work: (run: Run) => Promise<void>): Promise<void> {
    const { journal } = this;
    this.claimStatus();
    journal.beginRun();
    journal.reportStack({ action, status: 'IN_PROGRESS', reason: '' });
    try {
      await this.aside(work);
      journal.reportStack({ action, status: 'COMPLETE', reason: '' });
    } catch (error) {
      const reason = error instanceof Failure ? error.message : 'Hearth itself failed.';
      if (!(this.#stopReason instanceof Handover) && this.stack.status === 'IN_PROGRESS')
        journal.reportStack({
          action,
          status: 'FAILED',
          reason,
          brokenObject: brokenObjectIn(error, this.records),
        });
      throw error;
    }
    await journal.commit();
  }

  /**
   * Makes the stack's status describe this operation's job, so that the service no longer shows the job as
   * queued.
   */
  claimStatus(): void {
    if (this.jobId !== undefined) this.journal.saveStack({ jobId: this.jobId });
  }

  /** Runs `work` without changing the stack's status. */
  async aside(work: (run: Run) => Promise<void>): Promise<void> {
    this.contexts.renewBudget();
    const run = new Run(this.contexts, this.journal, this.#inbox, this.#timeoutMinutes);
    this.#run = run;
    if (this.#stopReason) run.stop(this.#stopReason);
    try {
      await work(run);
    } catch (error) {
      run.note(error);
    }
    this.#run = undefined;
    run.throwIfFailed();
  }

  /** Clears the reason for stopping, and says whether to roll back. A cancel makes that choice itself. */
  beginRollback(byDefault: boolean): boolean {
    const reason = this.#stopReason;
    this.#stopReason = undefined;
    this.#retries = newStopper();
    return reason === undefined ? byDefault : reason instanceof Cancellation && reason.rollback;
  }

  /** Finds out what became of the create calls that a failed run has left open. */
  async settleIntents(): Promise<void> {
    if (this.records.all.some(({ phase }) => intentOf(phase)))
      await new Intents(this.contexts, this.journal).recover(0);
  }

  /** Removes the stack from the state. */
  async erase(): Promise<void> {
    await this.journal.commit();
    await this.#lease.erase();
    this.#erased = true;
  }

  async #recover(carriesOn: boolean): Promise<void> {
    const { action, status } = this.stack;
    if (status === 'IN_PROGRESS' && !carriesOn) {
      this.journal.reportStack({ action, status: 'FAILED', reason: 'Its run ended without finishing.' });
    }
    await new Intents(this.contexts, this.journal).recover(this.#lease.idleMilliseconds);
  }

  #windDown(): void {
    const { action, status } = this.stack;
    const reason = new Cancellation(false);
    this.#stopReason = reason;
    this.#run?.windDown(reason);
    if (this.#run && status === 'IN_PROGRESS')
      this.journal.reportStack({ action, status: 'FAILED', reason: reason.message });
  }

  #stop(reason: unknown): void {
    this.#stopReason = reason;
    this.#retries.abort(reason);
    this.#run?.stop(reason);
  }

  async #close(): Promise<void> {
    this.#inbox.close();
    try {
      // If no run has begun, the stack was stored only to lock its name.
      if (this.stack.revision === undefined && !this.#erased) await this.erase();
      await this.journal.commit();
    } finally {
      await this.#lease.release();
    }
  }
}
