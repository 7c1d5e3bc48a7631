import type { ResourceRecord } from '../resources/index.ts';
import type { StackInputs } from '../template/index.ts';
import { Directory } from './directory.ts';
import { decodeInputs, decodeResource, type EncodedInputs, type EncodedResource } from './encoding.ts';
import { acquireLease, type Lease, type Tenure, tenureOf } from './lease.ts';
import type { Holder, Message, StackEvent, StackRecord } from './model.ts';
import type { Database } from './schema.ts';
import { Signals } from './signals.ts';
import { SoftwareRows } from './software.ts';
import type { Storage } from './sqlite.ts';
import type { Vault } from './vault.ts';

export interface StoredStack {
  readonly record: StackRecord;
  /** Who is running it now, if anyone is. */
  readonly tenure: Tenure | undefined;
}

/** A revision never changes, and templates stay compiled for as long as their inputs are kept. */
const recentInputs = new WeakMap<Database, Map<string, StackInputs>>();
const RECENT_INPUTS = 32;

/** The stacks of one project of one cloud. Anyone may read; writing takes a `Lease`. */
export class Store {
  readonly vault: Vault;
  readonly directory: Directory;
  readonly signals: Signals;
  readonly software: SoftwareRows;
  readonly #database: Database;
  readonly project: string;

  constructor({ database, vault }: Storage, project: string) {
    this.vault = vault;
    this.directory = new Directory({ database, vault });
    this.signals = new Signals({ database, vault });
    this.software = new SoftwareRows({ database, vault }, project);
    this.#database = database;
    this.project = project;
  }

  /** Takes the stack called `blank.name`, storing `blank` if there is none. */
  acquire(blank: StackRecord, holder: Holder): Promise<Lease> {
    return acquireLease({ database: this.#database, vault: this.vault }, this.project, blank, holder);
  }

  /** Those that a run has begun on, by name. */
  async stacks(name?: string): Promise<StoredStack[]> {
    const all = this.#database
      .selectFrom('stacks')
      .selectAll()
      .where('project', '=', this.project)
      .where('deleted_at', 'is', null);
    const rows = await (name === undefined ? all : all.where('name', '=', name)).orderBy('name').execute();
    return rows
      .map((row) => ({ record: this.vault.open<StackRecord>(row.sealed), tenure: tenureOf(row) }))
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

  async #readInputs(stackId: string, revision: number): Promise<StackInputs> {
    const { sealed } = await this.#database
      .selectFrom('revisions')
      .select('sealed')
      .where('stack_id', '=', stackId)
      .where('revision', '=', revision)
      .executeTakeFirstOrThrow();
    return decodeInputs(this.vault.open<EncodedInputs>(sealed));
  }

  /** The records of a root stack and of every stack nested in it, oldest first. */
  async resources(stackId: string): Promise<ResourceRecord[]> {
    const rows = await this.#database
      .selectFrom('resources')
      .select('sealed')
      .where('stack_id', '=', stackId)
      .orderBy('id')
      .execute();
    return rows.map(({ sealed }) => decodeResource(this.vault.open<EncodedResource>(sealed)));
  }

  /** The record of an object in any of the project's stacks. */
  async resourceWithId(physicalId: string): Promise<ResourceRecord | undefined> {
    const row = await this.#database
      .selectFrom('resources')
      .innerJoin('stacks', 'stacks.id', 'resources.stack_id')
      .select('resources.sealed')
      .where('project', '=', this.project)
      .where('physical_id', '=', physicalId)
      .executeTakeFirst();
    return row && decodeResource(this.vault.open<EncodedResource>(row.sealed));
  }

  /** Oldest first. */
  async events(stackId: string): Promise<StackEvent[]> {
    const rows = await this.#database
      .selectFrom('events')
      .select('sealed')
      .where('stack_id', '=', stackId)
      .orderBy('id')
      .execute();
    return rows.flatMap(({ sealed }) => this.vault.open<StackEvent[]>(sealed));
  }

  /** An event that comes from outside any run, as a signal's does. */
  async announce(stackId: string, event: StackEvent): Promise<void> {
    await this.#database
      .insertInto('events')
      .values({ stack_id: stackId, sealed: this.vault.seal([event]) })
      .execute();
  }

  async send(stackId: string, message: Message): Promise<void> {
    await this.#database
      .insertInto('inbox')
      .values({ stack_id: stackId, message: JSON.stringify(message) })
      .execute();
  }
}
