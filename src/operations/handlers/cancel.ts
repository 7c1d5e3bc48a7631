import type { RequestOf } from '../../state/index.ts';
import type { Execution } from '../policy.ts';

/**
 * Records a cancellation in the stack's status, unless the cancelled job had begun a run that reported it
 * already.
 */
export function recordCancellation({ operation }: Execution, { action }: RequestOf<'cancel'>): void {
  const { stack, journal } = operation;
  operation.claimStatus();
  if (stack.status !== 'FAILED' || stack.action !== action)
    journal.reportStack({ action, status: 'FAILED', reason: 'The run was cancelled.' });
}
