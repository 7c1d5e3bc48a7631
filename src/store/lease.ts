import { hostname } from 'node:os';
import type { Insertable, Selectable, Updateable } from 'kysely';
import { type Failure, fail } from '../document/index.ts';
import type { Fence } from '../openstack/index.ts';
import type { Address, StackRecord } from '../state/index.ts';
import type { Batch } from './batch.ts';
import { writeBatch } from './batch.ts';
import type { Database, Tables } from './schema.ts';
import { readSharing, refuseIfMoved } from './sharing.ts';
import type { Storage } from './storage.ts';
import { stackLabel } from './vault.ts';

/** How long a lease lasts after its last renewal. */
const LEASE_MILLISECONDS = 10_000;

export const RENEWAL_MILLISECONDS = 2500;

/** A request to whoever runs the stack. Sending one needs no lease. */
export type Message =
  | { readonly kind: 'cancel'; readonly rollback: boolean }
  | { readonly kind: 'signal'; readonly key: string }
  | { readonly kind: 'clear-hook'; readonly address: Address; readonly hook?: string | undefined };

/** The process that holds, or wants, a stack. */
export interface Holder {
  readonly host: string;
  readonly pid: number;
  readonly user: string;
}

export interface LockHolder extends Holder {
  readonly since: number;
  /** When the lease runs out. A live holder keeps moving this forward. */
  readonly until: number;
}

type StackRow = Selectable<Tables['stacks']>;

/** Who holds a stack, unless the lease has run out or its process has died. */
export function lockHolderOf(
  storage: Storage,
  { holder, held_until }: Pick<StackRow, 'holder' | 'held_until'>,
): LockHolder | undefined {
  if (holder === null || held_until < storage.now()) return undefined;
  const lockHolder: LockHolder = { ...JSON.parse(holder), until: held_until };
  // A process id is checked only with SQLite. Containers that share PostgreSQL may have one host name, and
  // yet not see each other's processes.
  const isLocal = !storage.url && lockHolder.host === hostname();
  return isLocal && !isRunning(lockHolder.pid) ? undefined : lockHolder;
}

/** The row of a stack that nobody has held yet. */
export function newStackRow(
  { vault }: Storage,
  project: string,
  stack: StackRecord,
): Insertable<Tables['stacks']> {
  const { id, name, createdAt } = stack;
  return {
    id,
    project,
    name,
    sealed: vault.seal(stack),
    created_at: createdAt,
    epoch: 0,
    holder: null,
    held_until: 0,
    is_listed: 1,
  };
}

/**
 * Takes the lease on the stack with the name of `blank`, and stores `blank` if there is no such stack.
 * @param jobId The job to be run. If the stack was left in the middle of it, the messages in its inbox are
 * kept.
 */
export function acquireLease(
  storage: Storage,
  project: string,
  blank: StackRecord,
  holder: Holder,
  jobId?: string,
): Promise<Lease> {
  const { name } = blank;
  return storage.database.transaction().execute(async (transaction) => {
    const row = await transaction
      .insertInto('stacks')
      .values(newStackRow(storage, project, blank))
      // An update that changes nothing locks and returns the row that is there.
      .onConflict((conflict) => conflict.columns(['project', 'name']).doUpdateSet({ name }))
      .returningAll()
      .executeTakeFirstOrThrow();
    refuseIfMoved(await readSharing(transaction));
    const lockHolder = lockHolderOf(storage, row);
    if (lockHolder) refuseBusy(name, lockHolder);

    const now = storage.now();
    const epoch = row.epoch + 1;
    await transaction
      .updateTable('stacks')
      .set({ epoch, holder: JSON.stringify({ ...holder, since: now }), held_until: now + LEASE_MILLISECONDS })
      .where('id', '=', row.id)
      .execute();
    const stack = storage.vault.open<StackRecord>(row.sealed, stackLabel(name));
    if (jobId === undefined || jobId !== stack.jobId)
      await transaction.deleteFrom('inbox').where('stack_id', '=', row.id).execute();
    // If the last holder died, it did so at the latest when its next renewal was due.
    const lastAlive =
      row.holder === null ? row.held_until : row.held_until - LEASE_MILLISECONDS + RENEWAL_MILLISECONDS;
    return new Lease(storage, stack, { epoch, since: now }, Math.max(0, now - lastAlive));
  });
}

/**
 * The right to write one stack. Every write to the state checks the epoch, so a holder that has been replaced
 * writes nothing. Each write to the cloud must also pass the lease, as its `Fence`.
 */
export class Lease implements Fence {
  readonly #storage: Storage;
  readonly #epoch: number;
  readonly #earlierOutage: Failure | undefined;
  #renewedAt: number;

  /**
   * @param stack The stack's record when the lease was taken.
   * @param idleMilliseconds The least time that has passed since an earlier holder was at work.
   */
  constructor(
    storage: Storage,
    readonly stack: StackRecord,
    { epoch, since }: { epoch: number; since: number },
    readonly idleMilliseconds: number,
  ) {
    this.#storage = storage;
    this.#epoch = epoch;
    this.#earlierOutage = storage.lastOutage();
    this.#renewedAt = since;
  }

  isOpen(): boolean {
    return this.#storage.now() - this.#renewedAt < LEASE_MILLISECONDS - RENEWAL_MILLISECONDS;
  }

  async open(): Promise<void> {
    if (this.#storage.now() - this.#renewedAt > LEASE_MILLISECONDS / 2) await this.renew();
  }

  write(batch: Batch): Promise<void> {
    return this.fenced((transaction) => writeBatch(transaction, this.#storage.vault, this.stack.id, batch));
  }

  /** As `write`, but the batch's revisions replace any with the same numbers, and `more` joins the transaction. */
  overwrite(batch: Batch, more: (transaction: Database) => Promise<void>): Promise<void> {
    const { id } = this.stack;
    return this.fenced(async (transaction) => {
      for (const revision of batch.revisions.keys())
        await transaction
          .deleteFrom('revisions')
          .where((where) => where.and({ stack_id: id, revision }))
          .execute();
      await writeBatch(transaction, this.#storage.vault, id, batch);
      await more(transaction);
    });
  }

  renew(): Promise<void> {
    return this.fenced(async () => {});
  }

  /** Returns the messages in the stack's inbox, and removes them from it. */
  async receive(): Promise<Message[]> {
    const { database } = this.#storage;
    const waiting = database
      .selectFrom('inbox')
      .selectAll()
      .where('stack_id', '=', this.stack.id)
      .orderBy('id');
    const rows = await waiting.execute();
    const ids = rows.map(({ id }) => id);
    if (ids.length > 0)
      await this.fenced((transaction) => transaction.deleteFrom('inbox').where('id', 'in', ids).execute());
    return rows.map(({ message }) => JSON.parse(message));
  }

  /** Removes the stack and everything stored about it. */
  erase(): Promise<void> {
    return this.fenced((transaction) =>
      transaction.deleteFrom('stacks').where('id', '=', this.stack.id).execute(),
    );
  }

  async release(): Promise<void> {
    await this.#setWhileHeld(this.#storage.database, { holder: null, held_until: this.#storage.now() });
  }

  /** Runs `work` in one transaction, unless the lease has been lost. */
  async fenced(work: (transaction: Database) => Promise<unknown>): Promise<void> {
    const { database, lastOutage } = this.#storage;
    const outage = lastOutage();
    // After a database outage, the run may have mistaken a failed read for a failed resource. It must store
    // nothing more, and ends as if it had crashed.
    if (outage !== this.#earlierOutage) throw outage;
    const now = this.#storage.now();
    await database.transaction().execute(async (transaction) => {
      if (!(await this.#setWhileHeld(transaction, { held_until: now + LEASE_MILLISECONDS }))) {
        fail(
          'lease-lost',
          `Another run has taken over the stack "${this.stack.name}", so this one has stopped.`,
        );
      }
      await work(transaction);
    });
    this.#renewedAt = now;
  }

  async #setWhileHeld(database: Database, columns: Updateable<Tables['stacks']>): Promise<boolean> {
    const { numUpdatedRows } = await database
      .updateTable('stacks')
      .set(columns)
      .where('id', '=', this.stack.id)
      .where('epoch', '=', this.#epoch)
      // A renewal that arrives after the release must not take the lease back.
      .where('holder', 'is not', null)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }
}

export function refuseBusy(name: string, { user, host, pid, since }: LockHolder): never {
  const who = `${user} on ${host} (process ${pid})`;
  return fail(
    'stack-busy',
    `The stack "${name}" is busy: ${who} has held it since ${new Date(since).toISOString()}.`,
    {
      remedy: { action: 'wait-or-cancel', stack: name },
    },
  );
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
