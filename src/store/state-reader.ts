import { type Expression, type Selectable, type SelectQueryBuilder, sql } from 'kysely';
import type { Address, Job, Owner, ResourceRecord, StackEvent, StackRecord, Trust } from '../state/index.ts';
import { decodeJob, toAddress } from '../state/index.ts';
import { lockHolderOf } from './lease.ts';
import { type ResourceRow, readRecords, resourceRows } from './resource-rows.ts';
import type { Tables } from './schema.ts';
import type { Storage } from './storage.ts';
import { stackLabel } from './vault.ts';

/** A root stack, with what the service keeps beside it. */
export interface RootStack {
  /** The key of the stack's project, as `Store` takes it. */
  readonly project: string;
  readonly record: StackRecord;
  readonly owner: Owner | undefined;
  readonly trust: Trust | undefined;
  readonly isHeld: boolean;
  /** The stack's unfinished jobs, oldest first. */
  readonly jobs: readonly Job[];
}

export interface StackFilter {
  readonly project?: string | undefined;
  readonly id?: string | undefined;
  readonly name?: string | undefined;
  readonly withDeleted?: boolean | undefined;
  /** A query for ids. */
  readonly among?: Expression<{ id: string }> | undefined;
}

/**
 * An event with its position in the state: the id of the batch that it was stored in, and its index there.
 */
export interface PlacedEvent extends StackEvent {
  readonly batch: number;
  readonly index: number;
}

type StackQuery = SelectQueryBuilder<Tables, 'stacks', Selectable<Tables['stacks']>>;

/**
 * Reads the state across all projects, and only the rows that a query needs. The caller checks permissions.
 */
export class StateReader {
  constructor(private readonly storage: Storage) {}

  async stacks(filter: StackFilter): Promise<RootStack[]> {
    return (await this.#entries(this.#matching(filter))).filter(hasBegun);
  }

  #matching({ project, id, name, withDeleted, among }: StackFilter): StackQuery {
    let query = this.storage.database.selectFrom('stacks').selectAll();
    if (project !== undefined) query = query.where('project', '=', project);
    if (id !== undefined) query = query.where('id', '=', id);
    if (name !== undefined) query = query.where('name', '=', name);
    if (among) query = query.where(sql<boolean>`id in ${among}`);
    return withDeleted ? query : query.where('deleted_at', 'is', null);
  }

  async #entries(stacks: StackQuery): Promise<RootStack[]> {
    const { database, vault } = this.storage;
    // One statement, so that a stack and its jobs are seen at the same moment.
    const query = database
      .selectFrom(stacks.as('stack'))
      .leftJoin('jobs', 'jobs.stack_id', 'stack.id')
      .selectAll('stack')
      .select('jobs.sealed as job')
      .orderBy('created_at')
      .orderBy('stack.id')
      .orderBy('jobs.id');

    const entries = new Map<string, RootStack>();
    for (const row of await query.execute()) {
      const subject = stackLabel(row.name);
      const entry = entries.get(row.id) ?? {
        project: row.project,
        record: vault.open<StackRecord>(row.sealed, subject),
        owner: row.owner ? vault.open<Owner>(row.owner, `the owner of ${subject}`) : undefined,
        trust: row.trust ? vault.open<Trust>(row.trust, `the trust of ${subject}`) : undefined,
        isHeld: lockHolderOf(this.storage, row) !== undefined,
        jobs: [],
      };
      const job = row.job && decodeJob(vault.open<Job>(row.job, `a job of ${subject}`));
      entries.set(row.id, job ? { ...entry, jobs: [...entry.jobs, job] } : entry);
    }
    return [...entries.values()];
  }

  /** The root stack with this id, even if it has been deleted. */
  async stack(id: string): Promise<RootStack | undefined> {
    return (await this.stacks({ id, withDeleted: true }))[0];
  }

  /**
   * The key that the project's rows are stored under, if it has any. A key is `HOST/REGION/PROJECT_ID`. One Keystone
   * may have several host names, so the rows may have been stored under another than that of `key`.
   */
  async storedProjectKey(key: string): Promise<string | undefined> {
    const ending = key.slice(key.indexOf('/'));
    for (const table of ['stacks', 'software_configs'] as const) {
      const keys = this.storage.database.selectFrom(table).select('project');
      if (await keys.where('project', '=', key).limit(1).executeTakeFirst()) return key;
      const others = await keys
        .distinct()
        .where('project', 'like', `%${ending}`)
        .orderBy('project')
        .execute();
      const other = others.find(({ project }) => project.endsWith(ending));
      if (other) return other.project;
    }
    return undefined;
  }

  async countStacks(project: string): Promise<number> {
    const { count } = await this.storage.database
      .selectFrom('stacks')
      .select(({ fn }) => fn.countAll().as('count'))
      .where('project', '=', project)
      .where('deleted_at', 'is', null)
      .executeTakeFirstOrThrow();
    return Number(count);
  }

  /** The records with this key or physical id, each with the id of its root stack. */
  async resourcesBy(
    column: 'key' | 'physical_id',
    value: string,
  ): Promise<{ rootId: string; record: ResourceRecord }[]> {
    const query = resourceRows(this.storage.database).where(column, '=', value);
    const found = await readRecords(this.storage, () => query.execute());
    return found.map(({ row, record }) => ({ rootId: row.stack_id, record }));
  }

  /** The records at these addresses, oldest first. */
  resourcesAt(rootId: string, addresses: readonly string[]): Promise<ResourceRecord[]> {
    const query = resourceRows(this.storage.database)
      .where('stack_id', '=', rootId)
      .where('address', 'in', addresses);
    return this.#records(() => query.execute());
  }

  /** The records whose addresses pass `test`, oldest first. No others are decrypted. */
  resourcesWhere(rootId: string, test: (address: Address) => boolean): Promise<ResourceRecord[]> {
    const query = resourceRows(this.storage.database).where('stack_id', '=', rootId);
    return this.#records(async () =>
      (await query.execute()).filter(({ address }) => test(toAddress(address))),
    );
  }

  /** A stack's events in either order, from the batch `from` on. Each batch is decrypted when it is reached. */
  async events(rootId: string, order: 'asc' | 'desc', from?: number): Promise<Iterable<PlacedEvent>> {
    const { database, vault } = this.storage;
    const all = database.selectFrom('events').select(['id', 'sealed']).where('stack_id', '=', rootId);
    const some = from === undefined ? all : all.where('id', order === 'asc' ? '>=' : '<=', from);
    const rows = await some.orderBy('id', order).execute();
    const subject = `the events of ${stackLabel(rootId)}`;
    return (function* (): Iterable<PlacedEvent> {
      for (const { id: batch, sealed } of rows) {
        const events = vault
          .open<StackEvent[]>(sealed, subject)
          .map((event, index) => ({ ...event, batch, index }));
        yield* order === 'asc' ? events : events.reverse();
      }
    })();
  }

  async #records(read: () => Promise<ResourceRow[]>): Promise<ResourceRecord[]> {
    return (await readRecords(this.storage, read)).map(({ record }) => record);
  }
}

function hasBegun({ record }: RootStack): boolean {
  return record.revision !== undefined;
}
