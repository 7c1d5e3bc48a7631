import type { ObjectRecord, ResourceRecord, StackEvent, StackRecord } from '../state/index.ts';
import { decodeInputs, isExternal, type StoredInputs } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { type AdoptedStackData, storeAdoptedStack } from './adopted-stack.ts';
import { databaseFailure } from './faults.ts';
import type { Holder, Message } from './lease.ts';
import { acquireLease, type Lease, type LockHolder, lockHolderOf } from './lease.ts';
import { readRecords, resourceRows } from './resource-rows.ts';
import type { Database } from './schema.ts';
import { Signals } from './signals.ts';
import { SoftwareRows } from './software.ts';
import { StateReader } from './state-reader.ts';
import type { Storage } from './storage.ts';
import { stackLabel, type Vault } from './vault.ts';

export interface StoredStack {
  readonly record: StackRecord;
  /** The process that holds the stack's lease, if any does. */
  readonly lockHolder: LockHolder | undefined;
}

/**
 * Caches decoded inputs. A revision never changes, and a template stays compiled for as long as its inputs
 * are kept.
 */
const recentInputs = new WeakMap<Database, Map<string, StackInputs>>();
const RECENT_INPUTS = 32;

/** The stacks of one project of one cloud. Anyone may read; writing takes a `Lease`. */
export class Store {
  readonly vault: Vault;
  readonly stateReader: StateReader;
  readonly signals: Signals;
  readonly software: SoftwareRows;
  readonly #storage: Storage;
  readonly #database: Database;
  readonly project: string;

  constructor(storage: Storage, project: string) {
    this.vault = storage.vault;
    this.stateReader = new StateReader(storage);
    this.signals = new Signals(storage);
    this.software = new SoftwareRows(storage, project);
    this.#storage = storage;
    this.#database = storage.database;
    this.project = project;
  }

  /** The same state, for another of its projects. */
  inProject(project: string): Store {
    return new Store(this.#storage, project);
  }

  adopt(adopted: AdoptedStackData): Promise<void> {
    return storeAdoptedStack(this.#storage, this.project, adopted);
  }

  /** Takes the lease on the stack called `blank.name`, and stores `blank` if there is no such stack. */
  acquire(blank: StackRecord, holder: Holder, jobId?: string): Promise<Lease> {
    return acquireLease(this.#storage, this.project, blank, holder, jobId);
  }

  /** The holder of the lease on the stack with this name, even if its first run has not begun. */
  async lockHolder(name: string): Promise<LockHolder | undefined> {
    const row = await this.#database
      .selectFrom('stacks')
      .select(['holder', 'held_until'])
      .where('project', '=', this.project)
      .where('name', '=', name)
      .executeTakeFirst();
    return row && lockHolderOf(this.#storage, row);
  }

  /** The project's stacks, sorted by name. A stack whose first run has not begun is left out. */
  async stacks(name?: string): Promise<StoredStack[]> {
    const all = this.#database
      .selectFrom('stacks')
      .selectAll()
      .where('project', '=', this.project)
      .where('deleted_at', 'is', null);
    const rows = await (name === undefined ? all : all.where('name', '=', name)).execute();
    // The stacks are sorted here, because a database's order depends on its locale.
    return rows
      .sort((left, right) => (left.name < right.name ? -1 : 1))
      .map((row) => ({
        record: this.vault.open<StackRecord>(row.sealed, stackLabel(row.name)),
        lockHolder: lockHolderOf(this.#storage, row),
      }))
      .filter(({ record }) => record.revision !== undefined);
  }

  async inputs(stackId: string, revision: number): Promise<StackInputs> {
    const recent = recentInputs.get(this.#database) ?? new Map<string, StackInputs>();
    recentInputs.set(this.#database, recent);
    const key = `${stackId} ${revision}`;
    const inputs = recent.get(key) ?? (await this.#readInputs(stackId, revision));
    recent.delete(key);
    recent.set(key, inputs);
    if (recent.size > RECENT_INPUTS) recent.delete(recent.keys().next().value as string);
    return inputs;
  }

  /** Drops the cached inputs, after a recovery has replaced some revisions. */
  forgetInputs(): void {
    recentInputs.delete(this.#database);
  }

  /**
   * Whether the revision is still stored. The service purges revisions that no rollback or snapshot needs.
   */
  async hasInputs(stack_id: string, revision: number): Promise<boolean> {
    const found = this.#database.selectFrom('revisions').select('revision');
    return (await found.where((where) => where.and({ stack_id, revision })).execute()).length > 0;
  }

  async #readInputs(stackId: string, revision: number): Promise<StackInputs> {
    const row = await this.#database
      .selectFrom('revisions')
      .select('sealed')
      .where('stack_id', '=', stackId)
      .where('revision', '=', revision)
      .executeTakeFirst();
    const subject = `the template and parameters of ${stackLabel(await this.#nameOf(stackId))}`;
    if (!row) throw databaseFailure('damaged-state', this.#storage.label, `${subject} are missing`);
    return decodeInputs(this.vault.open<StoredInputs>(row.sealed, subject));
  }

  /** The records of a root stack and of every stack nested in it, oldest first. */
  resources(stackId: string): Promise<ResourceRecord[]> {
    return this.stateReader.resourcesWhere(stackId, () => true);
  }

  /**
   * The project's stacks that own an object with this id. Users choose some ids, such as a key pair's, so
   * objects of different types can share one.
   */
  async ownersOf(physicalId: string): Promise<{ stack: StackRecord; record: ObjectRecord }[]> {
    const query = resourceRows(this.#database)
      .select('stacks.sealed as stack')
      .where('project', '=', this.project)
      .where('physical_id', '=', physicalId);
    return (await readRecords(this.#storage, () => query.execute()))
      .map(({ row, record }) => ({
        stack: this.vault.open<StackRecord>(row.stack, stackLabel(row.name)),
        record,
      }))
      .flatMap(({ stack, record }) =>
        record.kind === 'object' && !isExternal(record) ? { stack, record } : [],
      );
  }

  /** The stack's events, oldest first. */
  async events(stackId: string): Promise<StackEvent[]> {
    const rows = await this.#database
      .selectFrom('events')
      .select('sealed')
      .where('stack_id', '=', stackId)
      .orderBy('id')
      .execute();
    const subject = `the events of ${stackLabel(await this.#nameOf(stackId))}`;
    return rows.flatMap(({ sealed }) => this.vault.open<StackEvent[]>(sealed, subject));
  }

  /** Stores an event that belongs to no run, such as the arrival of a signal. */
  announce(stackId: string, event: StackEvent): Promise<void> {
    return this.#database.transaction().execute(async (transaction) => {
      // With the row locked, events are stored in the order of their ids, and a client's marker skips none.
      await transaction.updateTable('stacks').set({ id: stackId }).where('id', '=', stackId).execute();
      await transaction
        .insertInto('events')
        .values({ stack_id: stackId, sealed: this.vault.seal([event]) })
        .execute();
    });
  }

  async send(stackId: string, message: Message): Promise<void> {
    await this.#database
      .insertInto('inbox')
      .values({ stack_id: stackId, message: JSON.stringify(message) })
      .execute();
  }

  async #nameOf(stackId: string): Promise<string> {
    const named = this.#database.selectFrom('stacks').select('name').where('id', '=', stackId);
    return (await named.executeTakeFirst())?.name ?? stackId;
  }
}
