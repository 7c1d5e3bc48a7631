import { Diagnostics, EMPTY_DICT } from '../../document/index.ts';
import type { Operation } from '../../engine/index.ts';
import { historyNote, type StateChange } from '../../plan/index.ts';
import type { Address, LifecycleRules, ResourceRecord, StackRecord } from '../../state/index.ts';
import { isNewStack } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { Records } from '../../tree/index.ts';
import type { Editor } from '../pending-moves.ts';

const NO_RESOURCES: StackInputs = {
  template: 'empty.yaml',
  environments: [],
  files: new Map([['empty.yaml', 'heat_template_version: 2021-04-16\n']]),
  parameters: EMPTY_DICT,
};

/** A copy of a stack's state, changed as its rules ask. A plan is made for the copy, which is stored once that is approved. */
export class StagedStack implements Editor {
  stack: StackRecord;
  readonly records: Records;
  /** Those of its last `up`. */
  readonly formerRules: LifecycleRules;
  readonly changes: StateChange[] = [];
  readonly found = new Diagnostics();
  readonly #remarks: { readonly address: Address; readonly text: string }[] = [];

  constructor(stack: StackRecord, records: Records, rules: LifecycleRules | undefined) {
    this.stack = { ...stack, rules: rules ?? stack.rules };
    this.records = new Records(records.all);
    this.formerRules = stack.rules ?? {};
  }

  get hasArrivals(): boolean {
    return this.stack.transfers?.some(({ direction }) => direction === 'in') ?? false;
  }

  save<R extends ResourceRecord>(record: R, changes: Partial<R> = {}): R {
    const saved = { ...this.records.latest(record), ...changes };
    this.records.set(saved);
    return saved;
  }

  saveStack(changes: Partial<StackRecord>): void {
    this.stack = { ...this.stack, ...changes };
  }

  /** An event for the resource, once the copy is stored. */
  remark(address: Address, text: string): void {
    this.#remarks.push({ address, text });
  }

  /** A record that has gone to another stack is not deleted here: storing that stack moves its row. */
  store({ journal, records }: Operation): Promise<void> {
    for (const record of records.all) if (!this.records.get(record.key)) records.delete(record);
    for (const record of this.records.all)
      if (records.get(record.key) !== record) journal.save(record, record);
    const byAddress = new Map(records.all.map((record) => [record.address, record]));
    for (const { address, text } of this.#remarks) {
      const record = byAddress.get(address);
      if (record) journal.remark(record, text);
    }
    const { name, rules, moves, transfers, protections } = this.stack;
    const notes = [this.stack.nextRunNote ?? [], ...this.changes.map(historyNote)].flat();
    const nextRunNote = notes.join(', ') || undefined;
    journal.saveStack({ name, rules, moves, transfers, protections, nextRunNote });
    // A stack with no inputs is erased with its records if its run never begins.
    if (isNewStack(this.stack) && this.hasArrivals) {
      journal.saveRevision(1, NO_RESOURCES);
      journal.saveStack({ serial: 1, revision: 1 });
    }
    return journal.commit();
  }
}
