import type { Deployment, StoredConfig } from '../resources/index.ts';
import type { ResourceRecord, StackRecord } from '../state/index.ts';
import { type Owner, ROOT, STACK_TYPE } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { writeBatch } from './batch.ts';
import { clearName, refuseName } from './jobs.ts';
import type { Holder } from './lease.ts';
import { newStackRow } from './lease.ts';
import { writeUnlessMoved } from './sharing.ts';
import { SoftwareRows } from './software.ts';
import type { Storage } from './storage.ts';

/** A stack that was built elsewhere. */
export interface AdoptedStackData {
  readonly stack: StackRecord & { readonly revision: number };
  readonly inputs: StackInputs;
  readonly records: readonly ResourceRecord[];
  readonly deployments: readonly (readonly [Deployment, StoredConfig | undefined])[];
  readonly owner: Owner;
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
  const { stack, inputs, records, deployments, owner, holder } = adopted;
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
      .values({ ...newStackRow(storage, project, stack), owner: storage.vault.seal(owner) })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirstOrThrow();
    if (!numInsertedOrUpdatedRows) refuseName(name);

    await writeBatch(transaction, storage.vault, id, {
      revisions: new Map([[revision, inputs]]),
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
