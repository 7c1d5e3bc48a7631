import type { RequestOf } from '../../state/index.ts';
import type { Execution } from '../policy.ts';

/** A run that had begun has reported its own cancellation. A job that had not leaves that to this one. */
export function recordCancellation({ operation }: Execution, { action }: RequestOf<'cancel'>): void {
  const { stack, journal } = operation;
  operation.claimStatus();
  if (stack.status !== 'FAILED' || stack.action !== action)
    journal.reportStack({ action, status: 'FAILED', reason: 'The run was cancelled.' });
}
