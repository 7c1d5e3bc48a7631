import type { OperationOptions } from '../../engine/index.ts';
import { Operation } from '../../engine/index.ts';
import { isNewStack, type StackRecord } from '../../state/index.ts';
import { backUp, laterBackup } from '../copies/backups.ts';
import { hasOtherServiceRegions, refuseObjectsOutOfReach } from '../guards/service-regions.ts';
import { storeRecordsAt } from '../pending-moves.ts';
import { acquireWithWait } from './lock-wait.ts';
import type { Session } from './session.ts';
import { blankStack } from './stored-stack.ts';

/** Locks a stack, which need not exist yet, repairs what a dead run left, runs `work`, and backs the stack up. */
export async function holdStack<T>(
  session: Session,
  name: string,
  options: OperationOptions,
  work: (operation: Operation) => Promise<T>,
): Promise<T> {
  const { store, holder, lockWait } = session;
  const blank = blankStack(session, name);
  const lease = await (lockWait
    ? acquireWithWait(session, blank, lockWait, options.signal)
    : store.acquire(blank, holder, options.jobId));
  return Operation.under(session, lease, options, async (operation) => {
    // A rollback that was killed may have left moved records at their old addresses.
    storeRecordsAt(operation, 'after');
    if (operation.jobId === undefined && hasOtherServiceRegions(session, operation.stack)) {
      await refuseObjectsOutOfReach(session, operation.stack, operation.records);
      operation.journal.saveStack({ serviceRegions: blank.serviceRegions });
    }
    return work(operation).finally(() => backUpIfChanged(session, lease.stack, operation));
  });
}

/** A run that failed is backed up too, since it may have generated secrets. */
async function backUpIfChanged(session: Session, before: StackRecord, operation: Operation): Promise<void> {
  const { stack, journal, isErased } = operation;
  if (!session.backups || stack === before || isNewStack(stack) || isErased) return;
  // A stale state that was refused may still have had a dead run repaired.
  if (stack.serial === before.serial && (await laterBackup(session, before))) return;
  // A state that cannot be written fails the run by itself, when the operation closes.
  await journal.commit().then(
    () => backUp(session, stack),
    () => {},
  );
}
