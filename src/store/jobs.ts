import { fail } from '../document/index.ts';
import type { Crashes, Job, Owner, Payload, StackRecord, Trust } from '../state/index.ts';
import { decodeInputs, decodeJob, encodeInputs, type StoredInputs } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { lockHolderOf, newStackRow } from './lease.ts';
import { listRoot } from './listing-rows.ts';
import type { Database } from './schema.ts';
import { writeUnlessMoved } from './sharing.ts';
import { StateReader } from './state-reader.ts';
import type { Storage } from './storage.ts';
import { stackLabel } from './vault.ts';

export interface Submission {
  readonly job: Job;
  readonly payload?: Payload | undefined;
  readonly owner?: Owner | undefined;
  /** The stored jobs that this job replaces. */
  readonly replacing: readonly Job[];
}

export interface Backlog {
  readonly stackId: string;
  readonly project: string;
  readonly isHeld: boolean;
}

/** The work that the service has accepted, in order for each stack. */
export class Jobs {
  constructor(private readonly storage: Storage) {}

  /** Stores a new stack together with the job that builds it. */
  found(
    project: string,
    stack: StackRecord,
    inputs: StackInputs,
    submission: Submission,
    mostStacks: number,
  ): Promise<void> {
    const { database, vault, lock } = this.storage;
    const { id, name, revision = 0 } = stack;
    return writeUnlessMoved(database, async (transaction) => {
      await lock(transaction, project);
      await clearName(this.storage, transaction, project, name);
      const { numInsertedOrUpdatedRows } = await transaction
        .insertInto('stacks')
        .values(newStackRow(this.storage, project, stack))
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirstOrThrow();
      if (!numInsertedOrUpdatedRows) refuseName(name);
      await listRoot(transaction, stack);
      // The stacks are counted inside the transaction, so that concurrent requests cannot all pass the limit.
      if (
        (await new StateReader({ ...this.storage, database: transaction }).countStacks(project)) > mostStacks
      )
        fail('over-limit', `A project may have at most ${mostStacks} stacks.`);
      const sealed = vault.seal(encodeInputs(inputs));
      await transaction.insertInto('revisions').values({ stack_id: id, revision, sealed }).execute();
      await this.#add(transaction, id, submission);
    });
  }

  /** @param decide Sees the stack's jobs as they are in the transaction, and throws to refuse. */
  submit(stackId: string, decide: (jobs: readonly Job[]) => Submission): Promise<Submission> {
    return writeUnlessMoved(this.storage.database, async (transaction) => {
      // An update that changes nothing locks the row.
      const { numUpdatedRows } = await transaction
        .updateTable('stacks')
        .set({ id: stackId })
        .where('id', '=', stackId)
        .where('deleted_at', 'is', null)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) fail('no-such-stack', `There is no stack "${stackId}".`);
      const rows = await this.#rows(transaction, stackId);
      const submission = decide(rows.map(({ job }) => job));
      for (const { id } of rows.filter(({ job }) => submission.replacing.includes(job)))
        await transaction.deleteFrom('jobs').where('id', '=', id).execute();
      await this.#add(transaction, stackId, submission);
      return submission;
    });
  }

  /** The job's stored payload, or `undefined` if the job has been removed. */
  async payload(stackId: string, job: Job): Promise<Payload | undefined> {
    const { database, vault } = this.storage;
    const row = await database
      .selectFrom('jobs')
      .select('payload')
      .where('id', '=', await this.#rowId(stackId, job))
      .executeTakeFirst();
    if (!row?.payload) return row && {};
    const { inputs, ...rest } = vault.open<Omit<Payload, 'inputs'> & { inputs?: StoredInputs }>(
      row.payload,
      jobLabel(stackId),
    );
    return { ...rest, inputs: inputs && decodeInputs(inputs) };
  }

  /** Stores the job's count of crashes. Does nothing if the job has been removed. */
  async saveCrashes(stackId: string, job: Job, crashes: Crashes): Promise<void> {
    const { database, vault } = this.storage;
    const id = await this.#rowId(stackId, job);
    if (id < 0) return;
    await database
      .updateTable('jobs')
      .set({ sealed: vault.seal({ ...job, crashes }) })
      .where('id', '=', id)
      .execute();
  }

  async finish(stackId: string, job: Job): Promise<void> {
    const id = await this.#rowId(stackId, job);
    await this.storage.database.deleteFrom('jobs').where('id', '=', id).execute();
  }

  /** The stacks that have work left, in the order in which it was accepted. */
  async unfinished(project?: string): Promise<Backlog[]> {
    const all = this.storage.database
      .selectFrom('jobs')
      .innerJoin('stacks', 'stacks.id', 'jobs.stack_id')
      .select(['stacks.id', 'project', 'holder', 'held_until'])
      .groupBy('stacks.id')
      .orderBy(({ fn }) => fn.min('jobs.id'));
    const rows = await (project === undefined ? all : all.where('project', '=', project)).execute();
    return rows.map((row) => ({
      stackId: row.id,
      project: row.project,
      isHeld: lockHolderOf(this.storage, row) !== undefined,
    }));
  }

  /** The jobs of these stacks, oldest first. */
  async of(stackIds: readonly string[]): Promise<{ stackId: string; job: Job }[]> {
    const { database, vault } = this.storage;
    const rows = await database
      .selectFrom('jobs')
      .select(['stack_id', 'sealed'])
      .where('stack_id', 'in', stackIds)
      .orderBy('id')
      .execute();
    return rows.map(({ stack_id, sealed }) => ({
      stackId: stack_id,
      job: decodeJob(vault.open<Job>(sealed, jobLabel(stack_id))),
    }));
  }

  async saveTrust(stackId: string, trust: Trust): Promise<void> {
    const { database, vault } = this.storage;
    await database
      .updateTable('stacks')
      .set({ trust: vault.seal(trust) })
      .where('id', '=', stackId)
      .execute();
  }

  async #add(transaction: Database, stack_id: string, { job, payload, owner }: Submission): Promise<void> {
    const { vault } = this.storage;
    const sealedPayload =
      payload && vault.seal({ ...payload, inputs: payload.inputs && encodeInputs(payload.inputs) });
    await transaction
      .insertInto('jobs')
      .values({ stack_id, sealed: vault.seal(job), payload: sealedPayload })
      .execute();
    if (owner)
      await transaction
        .updateTable('stacks')
        .set({ owner: vault.seal(owner), owner_name: owner.userName })
        .where('id', '=', stack_id)
        .execute();
  }

  async #rowId(stackId: string, { id }: Job): Promise<number> {
    const rows = await this.#rows(this.storage.database, stackId);
    return rows.find(({ job }) => job.id === id)?.id ?? -1;
  }

  async #rows(database: Database, stackId: string): Promise<{ id: number; job: Job }[]> {
    const rows = await database
      .selectFrom('jobs')
      .select(['id', 'sealed'])
      .where('stack_id', '=', stackId)
      .orderBy('id')
      .execute();
    return rows.map(({ id, sealed }) => ({
      id,
      job: decodeJob(this.storage.vault.open<Job>(sealed, jobLabel(stackId))),
    }));
  }
}

function jobLabel(stackId: string): string {
  return `a job of ${stackLabel(stackId)}`;
}

export function refuseName(name: string): never {
  return fail('stack-exists', `The project already has a stack "${name}".`);
}

/**
 * Frees a name for a new stack, if the row that has it was left by a command that died before its first run
 * began.
 */
export async function clearName(
  storage: Storage,
  transaction: Database,
  project: string,
  name: string,
): Promise<void> {
  const named = transaction.selectFrom('stacks').where((where) => where.and({ project, name }));
  const row = await named.selectAll().executeTakeFirst();
  if (!row || lockHolderOf(storage, row)) return;
  if (storage.vault.open<StackRecord>(row.sealed, stackLabel(name)).revision !== undefined) return;
  await transaction.deleteFrom('stacks').where('id', '=', row.id).where('epoch', '=', row.epoch).execute();
}
