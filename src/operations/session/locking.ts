import type { OperationOptions } from '../../engine/index.ts';
import { Operation } from '../../engine/index.ts';
import { hasOtherServiceRegions, refuseObjectsOutOfReach } from '../guards/service-regions.ts';
import { storeRecordsAt } from '../pending-moves.ts';
import { acquireWithWait } from './lock-wait.ts';
import type { Session } from './session.ts';
import { blankStack } from './stored-stack.ts';

/** Locks a stack, which need not exist yet, while `work` runs. */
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
    // A rollback that was killed leaves the pending moves undone.
    storeRecordsAt(operation, 'after');
    if (operation.jobId === undefined && hasOtherServiceRegions(session, operation.stack)) {
      await refuseObjectsOutOfReach(session, operation.stack, operation.records);
      operation.journal.saveStack({ serviceRegions: blank.serviceRegions });
    }
    return work(operation);
  });
}
