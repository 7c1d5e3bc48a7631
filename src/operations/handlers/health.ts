import { fail } from '../../document/index.ts';
import { checkObjects, markHealth } from '../../engine/index.ts';
import type { RequestOf } from '../../state/index.ts';
import { isExternal } from '../../state/index.ts';
import type { Execution } from '../policy.ts';
import { requireResource } from '../session/stored-stack.ts';

export function check({ operation }: Execution): Promise<void> {
  return operation.perform('CHECK', checkObjects);
}

/** Marks a resource as healthy or not, for the next update to act on. */
export function mark({ operation }: Execution, request: RequestOf<'mark'>): void {
  const { address, isHealthy, reason, replaceEvenWithData } = request;
  const { journal, records, stack } = operation;
  const record = requireResource(records, stack, address);
  if (isExternal(record))
    fail('not-owned', `"${address}" has an external_id, so the stack never replaces it.`);
  if (isHealthy && !record.isUnhealthy) return;
  journal.beginRun({ action: 'MARK', note: `marked ${address} ${isHealthy ? 'healthy' : 'unhealthy'}` });
  markHealth(journal, record, isHealthy, reason, replaceEvenWithData);
}
