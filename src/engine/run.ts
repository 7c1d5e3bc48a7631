import { setMaxListeners } from 'node:events';
import { Diagnostics, Failure, type Span } from '../document/index.ts';
import type { Address, Work } from '../state/index.ts';
import {
  type Action,
  abortWork,
  beginWork,
  completeWork,
  goesAgainstDependencies,
  type ResourceRecord,
  statusText,
} from '../state/index.ts';
import { objectTypeOf, type Records } from '../tree/index.ts';
import type { Contexts } from './context.ts';
import { Handover, type Inbox } from './inbox.ts';
import type { Journal } from './journal.ts';
import { Locks } from './locks.ts';
import { CloudObserver } from './observer.ts';
import { Interruption, Timer } from './timer.ts';

/** Stops the rest of a run when one resource fails. It is never reported as an error. */
const KNOCK_ON = new Interruption('stopped', 'Another resource failed.');

const WORK_OF = {
  CREATE: 'create',
  ADOPT: 'create',
  UPDATE: 'update',
  SUSPEND: 'suspend',
  RESUME: 'resume',
  DELETE: 'delete',
} as const satisfies Partial<Record<Action, Work>>;

/** The action that events show for the work on one record. */
export type RecordAction = keyof typeof WORK_OF;

/** A controller on whose signal any number of resources can wait at once. */
export function newStopper(): AbortController {
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  return stopper;
}

/**
 * One pass over a stack, such as an update or its rollback. It holds what the resources share, collects their
 * errors, and stops them.
 */
export class Run {
  readonly locks = new Locks();
  readonly observer: CloudObserver;
  readonly timer: Timer;
  readonly #stopper = newStopper();
  readonly #errors = new Set<unknown>();
  /** The keys of the records that this run has worked on. */
  readonly #worked = new Set<string>();
  #windingDown: Interruption | undefined;

  constructor(
    readonly contexts: Contexts,
    readonly journal: Journal,
    readonly inbox: Inbox,
    timeoutMinutes: number,
  ) {
    this.observer = new CloudObserver(contexts);
    this.timer = new Timer(contexts.runtime.clock, this.#stopper.signal).within(timeoutMinutes);
  }

  get records(): Records {
    return this.journal.records;
  }

  /** Notes an error, and lets independent work go on. */
  note(error: unknown): void {
    if (error !== KNOCK_ON) this.#errors.add(error);
  }

  /**
   * Notes an error, starts nothing more, and ends every wait. Requests that have been sent still get their
   * answers.
   */
  stop(error: unknown): void {
    this.note(error);
    if (error !== this.#windingDown) this.#stopper.abort(error instanceof Interruption ? error : KNOCK_ON);
  }

  /** Starts no further resource, and lets those that are under way finish. */
  windDown(reason: Interruption): void {
    this.note(reason);
    this.#windingDown = reason;
  }

  throwIfWindingDown(): void {
    if (this.#windingDown) throw this.#windingDown;
  }

  /** Throws every error that was noted, as one. */
  throwIfFailed(): void {
    const diagnostics = new Diagnostics();
    for (const error of this.#errors) diagnostics.absorb(error);
    diagnostics.throwIfErrors();
  }

  /**
   * Does one piece of work on a record, and keeps its phase and events in step. A failure is recorded and
   * rethrown.
   * @param onSuccess Fields that are stored in the same commit as the work's success.
   */
  async perform<R extends ResourceRecord>(
    record: R,
    action: RecordAction,
    work: () => Promise<unknown>,
    onSuccess: Partial<R> = {},
  ): Promise<void> {
    const { inTurn } = this.contexts.runtime;
    // Nested stacks and wait conditions only wait for others, so they must not take those others' turns.
    if (!inTurn || !objectTypeOf(record)?.create) return this.#perform(record, action, work, onSuccess);
    return inTurn(() => {
      this.timer.throwIfStopped();
      return this.#perform(record, action, work, onSuccess);
    });
  }

  async #perform<R extends ResourceRecord>(
    record: R,
    action: RecordAction,
    work: () => Promise<unknown>,
    onSuccess: Partial<R>,
  ): Promise<void> {
    const { journal } = this;
    // An adopted nested stack was complete already, so a failure here must not leave it `incomplete`.
    const kind = action === 'ADOPT' && record.kind === 'stack' ? 'update' : WORK_OF[action];
    journal.advance(record, (phase) => beginWork(phase, kind));
    this.#worked.add(record.key);
    journal.report(
      record,
      { action, status: 'IN_PROGRESS', reason: '' },
      { needs: this.#needsOf(record, action) },
    );
    try {
      await work();
      journal.save(
        record,
        kind === 'update' || kind === 'create' ? { isUnhealthy: undefined, ...onSuccess } : onSuccess,
      );
      journal.advance(record, completeWork);
      journal.report(record, { action, status: 'COMPLETE', reason: '' });
    } catch (error) {
      const isInterrupted = error instanceof Interruption || !(error instanceof Failure);
      journal.advance(record, (phase) => abortWork(phase, isInterrupted ? 'interrupted' : 'failed'));
      // The next run carries this work on, so clients go on seeing it in progress.
      if (error instanceof Handover) throw error;
      journal.report(
        record,
        { action, status: 'FAILED', reason: (error as Error).message },
        { interrupted: error instanceof Interruption || undefined },
      );
      throw error;
    }
  }

  /** An event's `needs`, from which the run's critical path is worked out. */
  #needsOf(record: ResourceRecord, action: Action): Address[] {
    const keys = new Set(this.records.latest(record).requires);
    if (!goesAgainstDependencies(action)) {
      // A resource that needs no work still makes its dependants wait for all that it depends on.
      for (const key of keys)
        if (!this.#worked.has(key)) for (const next of this.records.get(key)?.requires ?? []) keys.add(next);
      for (const key of keys) if (!this.#worked.has(key)) keys.delete(key);
    }
    return [...keys].flatMap((key) => this.records.get(key)?.address ?? []);
  }

  /** Pauses at a hook that the environment has set, until someone clears it. */
  async pauseAt(hook: string, record: ResourceRecord, timer: Timer): Promise<void> {
    if (!record.hooks.includes(hook)) return;
    const action = hook.slice(hook.indexOf('-') + 1).toUpperCase() as Action;
    const state = statusText(this.records.latest(record).lastEvent);
    const note = (cleared: boolean, reason: string): void =>
      this.journal.note(
        record,
        { action, status: 'IN_PROGRESS', reason },
        { hook: { name: hook, cleared, state }, needs: this.#needsOf(record, action) },
      );
    note(false, `Waiting for the hook ${hook} to be cleared.`);
    await timer.waitFor(`the hook ${hook} of ${record.address} to be cleared`, () =>
      this.inbox.takeClear(record.address, hook),
    );
    note(true, `The hook ${hook} is cleared.`);
  }
}

/** An error that already names its resource. */
class ResourceFailure extends Failure {}

/** Adds the resource's address to an error's messages, unless they have it already. */
export function withAddress(error: unknown, address: Address, span?: Span): unknown {
  if (!(error instanceof Failure) || error instanceof Interruption || error instanceof ResourceFailure)
    return error;
  return new ResourceFailure(
    error.diagnostics.map((diagnostic) => ({
      ...diagnostic,
      message: `${address}: ${diagnostic.message}`,
      span: diagnostic.span ?? span,
      facts: { ...diagnostic.facts, failedAt: address },
    })),
  );
}
