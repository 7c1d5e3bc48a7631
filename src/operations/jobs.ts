import { hostname } from 'node:os';
import { Diagnostics, Failure, fail, type PlainObject } from '../document/index.ts';
import {
  CloudObserver,
  checkObjects,
  discardSnapshot,
  type Operation,
  type OperationOptions,
  restoringPatches,
  switchObjects,
  takeSnapshot,
  tearDown,
} from '../engine/index.ts';
import { type Adoptee, type Mode, makePlan, type Plan, refuseProtected } from '../plan/index.ts';
import type { Address, Snapshot, StackRecord, StatusReport } from '../state/index.ts';
import { childAddress, isExternal, ROOT, STACK_TYPE } from '../state/index.ts';
import type { Job, Payload, Store } from '../store/index.ts';
import type { StackInputs } from '../template/index.ts';
import { pursue, rollBack } from './deploy.ts';
import { refuseHarmToOtherStacks } from './guards/other-stacks.ts';
import { scaleGroups } from './scale.ts';
import { holdStack, storedInputs } from './session/locking.ts';
import { rootScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';

/**
 * Does what a client of the service asked for, with no confirmation and no guard but protection. A job that was
 * cut short is run again, and carries on. How it went is in the stack's status.
 */
export function runJob(
  session: Session,
  stack: StackRecord,
  job: Job,
  payload: Payload,
  options: OperationOptions,
): Promise<void> {
  const { timeoutMinutes } = ('rollback' in job ? job : stack.settings) ?? {};
  return holdStack(session, stack.name, { ...options, timeoutMinutes, jobId: job.id }, async (operation) => {
    const { id, jobId, status, action } = operation.stack;
    const hasBegun = jobId === job.id;
    if (id !== stack.id || !(await isStillWanted(session.store, id, job))) return;
    try {
      if (hasBegun && status !== 'IN_PROGRESS') return;
      if (hasBegun && action === 'ROLLBACK') await goBack(session, operation);
      else await perform(session, operation, job, payload);
    } finally {
      // This job may have taken the place of one that a scaling signal asked for.
      if (!options.signal?.aborted && !options.windDown?.aborted) await scaleGroups(session, operation);
    }
  });
}

async function perform(session: Session, operation: Operation, job: Job, payload: Payload): Promise<void> {
  const { stack, records, journal } = operation;
  const begin = (): void => journal.saveStack({ jobId: job.id });
  switch (job.kind) {
    case 'CREATE':
    case 'UPDATE':
    case 'ADOPT': {
      const { tags, rollback, timeoutMinutes } = job;
      const inputs = payload.inputs ?? ((await storedInputs(session, stack)) as StackInputs);
      const mode = {
        pausesAlways: true,
        adopting: payload.adopting && new Map(adoptees(payload.adopting, ROOT)),
      };
      const changes = { jobId: job.id, tags, settings: { rollback, timeoutMinutes } };
      const plan = (): Promise<Plan> => planJob(session, operation, inputs, mode);
      return pursue(session, operation, { action: job.kind, inputs, plan, changes, rollback });
    }
    case 'RESTORE': {
      const snapshot = snapshotWithId(stack, job.snapshotId);
      const inputs = await session.store.inputs(stack.id, snapshot.revision);
      const plan = (): Promise<Plan> =>
        planJob(session, operation, inputs, { patches: restoringPatches(snapshot) });
      return pursue(session, operation, { action: 'RESTORE', inputs, plan, changes: { jobId: job.id } });
    }
    case 'ROLLBACK':
      return goBack(session, operation, job.id);
    case 'cancel':
      begin();
      if (stack.status === 'FAILED' && stack.action === job.action) return;
      return journal.reportStack({ action: job.action, status: 'FAILED', reason: 'The run was cancelled.' });
    case 'DELETE':
      begin();
      return operation.perform('DELETE', async (run) => {
        for (const snapshot of stack.snapshots) await discardSnapshot(run, snapshot);
        await tearDown(run, records.all);
        run.throwIfFailed();
        journal.saveStack({ deletedAt: session.clock.now() });
      });
    case 'CHECK':
      begin();
      return operation.perform('CHECK', checkObjects);
    case 'SUSPEND':
    case 'RESUME': {
      const action = job.kind;
      begin();
      return operation.perform(action, (run) => switchObjects(run, action));
    }
    case 'SNAPSHOT':
      begin();
      return operation.perform('SNAPSHOT', async (run) => {
        const unfinished = stack.snapshots.find(({ id }) => id === job.snapshotId);
        if (unfinished) await discardSnapshot(run, unfinished);
        await takeSnapshot(run, job.name, stack.revision as number, job.snapshotId);
      });
    case 'discard-snapshot': {
      const snapshot = stack.snapshots.find(({ id }) => id === job.snapshotId);
      return snapshot && operation.aside((run) => discardSnapshot(run, snapshot));
    }
    case 'delete-nested': {
      const owner = records.get(job.ownerKey);
      return owner && operation.aside((run) => tearDown(run, [owner, ...records.within(owner)]));
    }
    case 'adjust':
      return;
  }
}

async function goBack(session: Session, operation: Operation, jobId = operation.stack.jobId): Promise<void> {
  const { goodRevision, tags, action, status } = operation.stack;
  // A rollback that has begun with nothing to go back to is that of a create.
  const wasEmpty = goodRevision === undefined && action === 'ROLLBACK' && status === 'IN_PROGRESS';
  operation.journal.saveStack({ jobId, status: 'IN_PROGRESS', reason: '' });
  await rollBack(session, operation, tags, wasEmpty);
}

async function planJob(
  session: Session,
  operation: Operation,
  inputs: StackInputs,
  mode: Mode,
): Promise<Plan> {
  const { stack, records, contexts, journal } = operation;
  const root = await rootScope(session, stack, inputs, new CloudObserver(contexts));
  const plan = await makePlan(root, records, { ...mode, vetted: stack.vetted, unread: true }).catch(
    (error) => {
      for (const { code, facts, message } of error instanceof Failure ? error.diagnostics : []) {
        const record = code === 'restricted-action' && records.get(facts?.key ?? '');
        const state = { action: 'UPDATE', status: 'FAILED', reason: message } as const;
        if (record) journal.note(record, state, { restricted: facts?.action });
      }
      throw error;
    },
  );
  const refusals = new Diagnostics();
  refuseProtected(plan, stack.name, stack.protections, refusals);
  await refuseHarmToOtherStacks(session.store, stack, plan, refusals, { onlyProtected: true });
  for (const { address, record, assessment } of plan.steps) {
    // Heat never lets go of an object in this way, and its clients count on the failure.
    if (record && !isExternal(record) && assessment?.desired.externalId)
      refusals.error(
        'impossible-change',
        `"${address}" belongs to the stack, so it cannot get an external_id.`,
      );
  }
  refusals.throwIfErrors();
  journal.saveStack({ vetted: plan.vetted });
  return plan;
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
  const state = { ...failure, status: 'FAILED' } as const;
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

/** While a worker was frozen, another may have finished its job and those that came after. */
async function isStillWanted({ directory }: Store, stackId: string, job: Job): Promise<boolean> {
  return (await directory.stack(stackId))?.jobs.some(({ id }) => id === job.id) ?? false;
}

/** The objects in the `resources` of an export, by address. */
function adoptees(resources: PlainObject, parent: Address): [Address, Adoptee][] {
  return Object.entries(resources).flatMap(([name, described]): [Address, Adoptee][] => {
    const { resources: members, resource_id: id, resource_data: data } = (described ?? {}) as PlainObject;
    const address = childAddress(parent, name);
    if (members) return adoptees(members as PlainObject, address);
    return typeof id === 'string' && id ? [[address, { id, data: (data ?? {}) as PlainObject }]] : [];
  });
}

export function snapshotWithId({ name, snapshots }: StackRecord, id: string): Snapshot {
  return (
    snapshots.find((snapshot) => snapshot.id === id) ??
    fail('no-such-snapshot', `The stack "${name}" has no snapshot "${id}".`)
  );
}
