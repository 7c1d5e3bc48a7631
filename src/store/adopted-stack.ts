import { fail } from '../document/index.ts';
import type { Deployment, StoredConfig } from '../resources/index.ts';
import type { ResourceRecord, StackEvent, StackRecord, Trust } from '../state/index.ts';
import { type Owner, ROOT, STACK_TYPE } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { writeBatch } from './batch.ts';
import { clearName, refuseName } from './jobs.ts';
import type { Holder } from './lease.ts';
import { newStackRow } from './lease.ts';
import { listRoot } from './listing-rows.ts';
import type { Database } from './schema.ts';
import { writeUnlessMoved } from './sharing.ts';
import { SoftwareRows } from './software.ts';
import type { Storage } from './storage.ts';

/** A stack that was built elsewhere. */
export interface AdoptedStackData {
  readonly stack: StackRecord & { readonly revision: number };
  /** The inputs of the stack and of its snapshots, by revision. */
  readonly revisions: ReadonlyMap<number, StackInputs>;
  /** What happened to the stack before it was adopted, oldest first. */
  readonly events: readonly StackEvent[];
  readonly records: readonly ResourceRecord[];
  readonly deployments: readonly (readonly [Deployment, StoredConfig | undefined])[];
  readonly owner: Owner;
  readonly trust?: Trust | undefined;
  /** The process that adopts the stack. */
  readonly holder: Holder;
}

/**
 * Stores an adopted stack in one transaction. If only a part were stored, the next run would build the rest
 * again.
 */
export function storeAdoptedStack(
  storage: Storage,
  project: string,
  adopted: AdoptedStackData,
): Promise<void> {
  const { stack, revisions, events, records, deployments, owner, trust, holder } = adopted;
  const { id, name, serial, revision } = stack;
  const event = {
    time: storage.now(),
    address: ROOT,
    type: STACK_TYPE,
    physicalId: id,
    action: 'ADOPT',
    reason: '',
  } as const;
  const origin = { serial, revision, user: holder.user, host: holder.host };

  return writeUnlessMoved(storage.database, async (transaction) => {
    await storage.lock(transaction, project);
    await clearName(storage, transaction, project, name);
    const { numInsertedOrUpdatedRows } = await transaction
      .insertInto('stacks')
      .values({
        ...newStackRow(storage, project, stack),
        owner: storage.vault.seal(owner),
        owner_name: owner.userName,
        trust: trust && storage.vault.seal(trust),
      })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirstOrThrow();
    if (!numInsertedOrUpdatedRows) refuseName(name);
    await listRoot(transaction, stack);

    await requireFreeKeys(transaction, name, records);
    // Heat's events are a batch of their own, so that the purge can drop them and keep the adoption's.
    await writeBatch(transaction, storage.vault, id, {
      revisions: new Map(),
      resources: new Map(),
      events: [...events],
    });
    await writeBatch(transaction, storage.vault, id, {
      revisions: new Map(revisions),
      resources: new Map(records.map((record) => [record.key, record])),
      events: [
        { ...event, status: 'IN_PROGRESS', origin },
        { ...event, status: 'COMPLETE' },
      ],
    });
    const software = new SoftwareRows(storage, project, async (work) => void (await work(transaction)));
    for (const [deployment, config] of deployments) await software.saveDeployment(deployment, config);
  });
}

/** Some keys come from what Heat shows, which a tenant can influence. None may take over another stack's record. */
async function requireFreeKeys(
  transaction: Database,
  name: string,
  records: readonly ResourceRecord[],
): Promise<void> {
  for (const { key, address } of records) {
    if (await transaction.selectFrom('resources').select('id').where('key', '=', key).executeTakeFirst())
      fail(
        'cannot-adopt',
        `"${address}" of "${name}" has the credential or the name of another stack's resource.`,
      );
  }
}
