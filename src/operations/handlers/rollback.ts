import { fail } from '../../document/index.ts';
import { tearDown } from '../../engine/index.ts';
import { changesOf, type Plan, type Step } from '../../plan/index.ts';
import { asObject, canRollBack, type ResourceRecord, type StackRecord } from '../../state/index.ts';
import { Records } from '../../tree/index.ts';
import type { Guard } from '../guards/guard.ts';
import { recordsAt, stackAt, storeRecordsAt } from '../pending-moves.ts';
import type { Goal, PlanningContext } from '../planning.ts';
import { planDeletion, planUnattended, proposeUpdate } from '../planning.ts';
import type { Execution, Outcome } from '../policy.ts';
import { notSuspended } from '../preconditions.ts';
import type { Session } from '../session/session.ts';
import { applyPlan, planningContext } from './run-plan.ts';

/** An imported object is given back. If the earlier template has it too, it gets that template's policy again. */
const GIVEN_BACK = { deletionPolicy: 'Retain' } as const;

/** Undoes the stack's last run, or carries on with a rollback that was cut short. */
export async function rollback(execution: Execution): Promise<Outcome> {
  if (execution.policy.approve) return reviewedRollback(execution);
  const { goodRevision, tags, action, status } = execution.operation.stack;
  // A rollback that is under way, and has no good revision, is the rollback of a create.
  const wasEmpty = goodRevision === undefined && action === 'ROLLBACK' && status === 'IN_PROGRESS';
  await undoRun(execution, tags, wasEmpty);
  return {};
}

/** A rollback that somebody asks for afterwards. Its plan is shown, and passes the guards of any update. */
async function reviewedRollback(execution: Execution): Promise<Outcome> {
  const { session, operation, policy } = execution;
  const { stack } = operation;
  notSuspended(operation);
  if (!canRollBack(stack)) refuseRollback(stack);
  refuseAcrossTransfers(stack);
  const records = new Records(
    operation.records.all.map((record) => (isImported(record) ? { ...record, ...GIVEN_BACK } : record)),
  );
  const context = {
    ...planningContext(execution),
    stack: stackAt(stack, 'before'),
    records: recordsAt(stack, records, 'before'),
  };
  const proposal = await proposeUpdate(
    context,
    await goalOfRollback(session, stack, stack.goodRevision as number),
  );
  await policy.approve?.(proposal);
  await undoRun(execution, stack.tags, false, [refuseOtherThan(proposal.plan)]);
  return { preview: proposal.preview };
}

function refuseRollback({ name, goodRevision }: StackRecord): never {
  if (goodRevision === undefined)
    fail('nothing-to-roll-back-to', `No run of "${name}" has succeeded, so there is nothing to go back to.`);
  return fail('nothing-to-roll-back-to', `"${name}" has no failed update that can be undone.`, {
    hint: `To return to an earlier run that "hearth history ${name}" lists, use "hearth up ${name} --from-run N".`,
  });
}

/** The earlier template would delete what has come from another stack, and make again what has gone to one. */
function refuseAcrossTransfers({ name, transfers: [transfer] = [] }: StackRecord): void {
  if (!transfer) return;
  const reason = `"${transfer.address}" has moved between it and "${transfer.stack}"`;
  fail('nothing-to-roll-back-to', `"${name}" cannot be rolled back, since ${reason}.`);
}

/** The run plans again, since only then are the records stored at their earlier addresses. */
function refuseOtherThan(approved: Plan): Guard {
  const essence = (plan: Plan): string =>
    JSON.stringify(
      changesOf(plan).map(({ address, action, certain, losses = [] }) => [
        address,
        action,
        certain,
        losses.length,
      ]),
    );
  return (plan, _context, found) => {
    if (essence(plan) !== essence(approved))
      found.error(
        'plan-outdated',
        'The cloud has changed since the plan was shown, so nothing was rolled back.',
      );
  };
}

async function goalOfRollback(
  { store }: Session,
  { id, serial }: StackRecord,
  revision: number,
): Promise<Goal> {
  return { inputs: await store.inputs(id, revision), purpose: { is: 'rollback', failedRun: serial } };
}

function isImported(record: ResourceRecord): boolean {
  return asObject(record)?.ownership === 'imported';
}

/**
 * @param wasEmpty The stack had no resources before the failed run, so undoing that run deletes all.
 * @param ownGuards Take the place of the policy's, for a plan that has been approved.
 */
export async function undoRun(
  execution: Execution,
  tags: readonly string[],
  wasEmpty: boolean,
  ownGuards?: readonly Guard[],
): Promise<void> {
  const { session, operation, policy } = execution;
  const { journal, records } = operation;
  const { name, goodRevision, serial } = operation.stack;
  await operation.settleIntents();
  refuseAcrossTransfers(operation.stack);
  if (!wasEmpty && goodRevision === undefined)
    fail('nothing-to-roll-back-to', `"${name}" has no good state to go back to, so it was not rolled back.`);
  for (const record of records.all.filter(isImported)) journal.save(record, GIVEN_BACK);

  const guards = ownGuards ?? policy.rollbackGuards.map((guard) => sparingNewObjects(guard, serial));
  const context = (): PlanningContext => ({ ...planningContext(execution), guards });
  if (wasEmpty || goodRevision === undefined) {
    return operation.perform('ROLLBACK', async (run) => {
      await planDeletion(context());
      await tearDown(run, records.all);
    });
  }

  const goal = await goalOfRollback(session, operation.stack, goodRevision);
  journal.saveStack({ revision: goodRevision, tags });
  // The earlier inputs use the addresses from before any move. The moves are undone for the rollback, and
  // made again after it.
  storeRecordsAt(operation, 'before');
  try {
    await applyPlan(execution, 'ROLLBACK', goal.inputs, () => planUnattended(context(), goal));
  } finally {
    storeRecordsAt(operation, 'after');
  }
}

/**
 * Wraps a guard so that it sees only what the rollback does to objects and data that are older than the
 * failed run.
 */
function sparingNewObjects(guard: Guard, failedRun: number): Guard {
  const olderPart = (step: Step): Step[] => {
    if (step.record?.createdInRun !== failedRun) return [step];
    const losses = step.losses?.filter(({ isOlder }) => isOlder) ?? [];
    return losses.length > 0 ? [{ ...step, losses }] : [];
  };
  return (plan, context, found) =>
    guard(
      { ...plan, purpose: { is: 'rollback', failedRun }, steps: plan.steps.flatMap(olderPart) },
      context,
      found,
    );
}
