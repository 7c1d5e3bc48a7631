import { hostname } from 'node:os';
import type { OperationOptions } from '../engine/index.ts';
import type { Job, Payload, StackRecord, StatusReport } from '../state/index.ts';
import { ROOT, STACK_TYPE } from '../state/index.ts';
import type { Store } from '../store/index.ts';
import { handle } from './execute.ts';
import { JOB_POLICY } from './guards/policies.ts';
import { scaleGroups } from './handlers/scale.ts';
import { holdStack } from './session/locking.ts';
import type { Session } from './session/session.ts';

/**
 * Executes a job of the service, whose preconditions were checked when it was accepted. A job that was cut
 * short is run again, and carries on. The outcome is recorded in the stack's status.
 */
export function runJob(
  session: Session,
  stack: StackRecord,
  job: Job,
  { inputs, adopting }: Payload,
  controls: OperationOptions,
): Promise<void> {
  const request = job.request.kind === 'apply' ? { ...job.request, inputs, adopting } : job.request;
  const { timeoutMinutes } = (request.kind === 'apply' ? job : stack.settings) ?? {};
  return holdStack(session, stack.name, { ...controls, timeoutMinutes, jobId: job.id }, async (operation) => {
    const { id, jobId, status, action } = operation.stack;
    const hasBegun = jobId === job.id;
    if (id !== stack.id || !(await isStillWanted(session.store, id, job))) return;
    try {
      if (hasBegun && status !== 'IN_PROGRESS') return;
      if (request.kind === 'apply')
        operation.journal.saveStack({ settings: { rollback: request.rollback ?? false, timeoutMinutes } });
      const isRollingBack = hasBegun && action === 'ROLLBACK';
      await handle(
        { session, operation, policy: JOB_POLICY },
        isRollingBack ? { kind: 'rollback' } : request,
      );
    } finally {
      // This job may have replaced one that a scaling signal asked for.
      if (!controls.signal?.aborted && !controls.windDown?.aborted) await scaleGroups(session, operation);
    }
  });
}

/** Records a failure that came before the job's run could begin, and so is not in the stack's status yet. */
export async function failJob(
  store: Store,
  stack: StackRecord,
  job: Job,
  failure: Omit<StatusReport, 'status'>,
  time: number,
): Promise<void> {
  const [stored] = await store.stacks(stack.name);
  if (stored?.record.id !== stack.id) return;
  const lease = await store.acquire(stack, { host: hostname(), pid: process.pid, user: 'the service' });
  const state = { ...failure, status: 'FAILED', brokenObject: undefined } as const;
  const batch = {
    stack: { ...lease.stack, ...state, jobId: job.id, updatedAt: time },
    events: [{ ...state, time, address: ROOT, type: STACK_TYPE, physicalId: stack.id }],
  };
  try {
    if (lease.stack.jobId === job.id && lease.stack.status !== 'IN_PROGRESS') return;
    if (await isStillWanted(store, stack.id, job))
      await lease.write({ ...batch, revisions: new Map(), resources: new Map() });
  } finally {
    await lease.release();
  }
}

/**
 * Whether the job is still stored. While a worker was frozen, another may have finished it and the jobs after
 * it.
 */
async function isStillWanted({ stateReader }: Store, stackId: string, job: Job): Promise<boolean> {
  return (await stateReader.stack(stackId))?.jobs.some(({ id }) => id === job.id) ?? false;
}
