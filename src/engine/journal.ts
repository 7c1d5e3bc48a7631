import { setImmediate } from 'node:timers/promises';
import type { Batch, ResourceRecord, RunOrigin, StackEvent, StackRecord, State } from '../state/index.ts';
import type { Lease } from '../store/index.ts';
import type { StackInputs } from '../template/index.ts';
import { objectTypeOf, type Records } from '../tree/index.ts';
import type { Runtime } from './runtime.ts';

/**
 * The one way in which a run changes the state. A change shows in `records` at once, and reaches the
 * disk in order, together with the others of its moment. Await `commit` before any write to the cloud.
 */
export class Journal {
  readonly #runtime: Runtime;
  readonly #lease: Lease;
  #stack: StackRecord;
  #batch: Batch | undefined;
  /** A failed write fails all later ones, so what is stored is always a prefix of what happened. */
  #written: Promise<void> = Promise.resolve();

  constructor(
    runtime: Runtime,
    lease: Lease,
    readonly records: Records,
  ) {
    this.#runtime = runtime;
    this.#lease = lease;
    this.#stack = lease.stack;
  }

  get stack(): StackRecord {
    return this.#stack;
  }

  commit(): Promise<void> {
    return this.#written;
  }

  saveStack(changes: Partial<StackRecord>): void {
    this.#stack = { ...this.#stack, ...changes };
    this.#open().stack = this.#stack;
  }

  reportStack(state: State, origin?: RunOrigin): void {
    const reason = this.#redact(state.reason);
    this.saveStack({ ...state, reason, updatedAt: this.#runtime.clock.now() });
    this.announce({ ...state, address: '', type: 'OS::Heat::Stack', physicalId: this.#stack.id, origin });
  }

  saveRevision(revision: number, inputs: StackInputs): void {
    this.#open().revisions.set(revision, inputs);
  }

  /** Changes a record as it is now, which may not be as `record` has it. */
  save(record: ResourceRecord, changes: Partial<ResourceRecord> = {}): ResourceRecord {
    const saved = { ...(this.records.get(record.key) ?? record), ...changes };
    this.records.set(saved);
    this.#open().resources.set(saved.key, saved);
    return saved;
  }

  /** As `save`, with an event. */
  report(record: ResourceRecord, changes: State & Partial<ResourceRecord>): ResourceRecord {
    const reason = this.#redact(changes.reason);
    const saved = this.save(record, {
      interrupted: false,
      ...changes,
      reason,
      updatedAt: this.#runtime.clock.now(),
    });
    this.note(saved, saved, { nestedName: objectTypeOf(saved) ? undefined : saved.physicalName });
    return saved;
  }

  drop(record: ResourceRecord): void {
    this.records.delete(record);
    this.#open().resources.set(record.key, undefined);
  }

  /** An event that leaves the record as it is. */
  note(record: ResourceRecord, { action, status, reason }: State, more: Partial<StackEvent> = {}): void {
    const { address, declaredType, physicalId, secretKeys, external, stackId } = record;
    const owner = this.records.ownerOf(record);
    const within = owner && { id: stackId, name: owner.physicalName };
    const shown = physicalId && (secretKeys.length > 0 || external) ? this.#redact(physicalId) : physicalId;
    this.announce({
      action,
      status,
      reason,
      address,
      type: declaredType,
      physicalId: shown,
      within,
      ...more,
    });
  }

  announce(facts: Omit<StackEvent, 'time'>): void {
    const event = { ...facts, time: this.#runtime.clock.now(), reason: this.#redact(facts.reason) };
    this.#open().events.push(event);
    this.#runtime.onEvent?.(event);
  }

  #redact(text: string): string {
    return text && this.#runtime.secrets.redact(text);
  }

  #open(): Batch {
    if (this.#batch) return this.#batch;
    const batch: Batch = { revisions: new Map(), resources: new Map(), events: [] };
    this.#batch = batch;
    this.#written = this.#written.then(async () => {
      await setImmediate();
      this.#batch = undefined;
      await this.#lease.write(batch);
    });
    // The failure reaches whoever commits next.
    this.#written.catch(() => {});
    return batch;
  }
}
