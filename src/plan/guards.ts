import type { Diagnostics } from '../document/index.ts';
import type { ResourceRecord } from '../resources/index.ts';
import { holdsData, objectTypeOf } from './instance.ts';
import type { Plan, Step } from './plan.ts';

/** The object that the step deletes from the cloud, or may. */
export function destroyedBy({ action, record, assessment }: Step): ResourceRecord | undefined {
  if (action !== 'delete' && action !== 'replace') return undefined;
  if (record?.physicalId === undefined || record.external || record.deletionPolicy === 'Retain')
    return undefined;
  return assessment?.decision.candidate?.vanished ? undefined : record;
}

/** Whether the step destroys data of which no copy is saved. An object that never came to life holds none. */
export function losesData(step: Step): boolean {
  if (step.action === 'update') return step.differences.some(({ erases }) => erases);
  const record = destroyedBy(step);
  if (!record || !holdsData(record)) return false;
  if (record.deletionPolicy === 'Snapshot' && !step.beyondCopying) return false;
  return record.action !== 'CREATE' || record.status === 'COMPLETE';
}

export function refuseDataLoss(plan: Plan, diagnostics: Diagnostics): void {
  // Putting the earlier contents back is what a restore or a rollback is for.
  const isGoingBack = plan.mode.patches !== undefined || plan.mode.undoing !== undefined;
  for (const step of plan.steps.filter(losesData)) {
    if (isGoingBack && step.action === 'update') continue;
    diagnostics.error(
      'data-loss',
      `The plan ${step.certain ? 'destroys' : 'may destroy'} the data in "${step.address}".`,
      {
        span: step.assessment?.desired.resource.span,
        hint: 'If that is meant, add --allow-data-loss. To keep the data, first apply "deletion_policy: Retain".',
      },
    );
  }
}

/** @param protections Addresses, each covering all that is nested in it. The empty one covers the stack. */
export function refuseProtected(
  plan: Plan,
  stackName: string,
  protections: readonly string[],
  diagnostics: Diagnostics,
): void {
  for (const step of protections.length > 0 ? plan.steps : []) {
    const { address, action, certain } = step;
    const protection = protections.find((one) => one === '' || `${address}/`.startsWith(`${one}/`));
    const record = destroyedBy(step);
    if (protection === undefined || !record || !objectTypeOf(record) || isLeftover(record)) continue;
    diagnostics.error(
      'protected',
      `"${address}" is protected, and the plan ${certain ? 'would' : 'may'} ${action} it.`,
      {
        span: step.assessment?.desired.resource.span,
        hint: `To allow it, run "hearth unprotect ${`${stackName} ${protection}`.trim()}".`,
      },
    );
  }
}

/** Protection must not keep a stack from getting past a failed run. */
function isLeftover({ retired, action, status }: ResourceRecord): boolean {
  return retired || (action === 'CREATE' && status !== 'COMPLETE');
}
