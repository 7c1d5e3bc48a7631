import { fail } from '../../document/index.ts';
import { tearDown } from '../../engine/index.ts';
import type { Step } from '../../plan/index.ts';
import type { Guard } from '../guards/guard.ts';
import { storeRecordsAt } from '../pending-moves.ts';
import type { Goal, PlanningContext } from '../planning.ts';
import { planDeletion, planUnattended } from '../planning.ts';
import type { Execution } from '../policy.ts';
import { applyPlan, planningContext } from './run-plan.ts';

/** Undoes the stack's last run, or carries on with a rollback that was cut short. */
export function rollback(execution: Execution): Promise<void> {
  const { goodRevision, tags, action, status } = execution.operation.stack;
  // A rollback that has begun with nothing to go back to is that of a create.
  const wasEmpty = goodRevision === undefined && action === 'ROLLBACK' && status === 'IN_PROGRESS';
  return undoRun(execution, tags, wasEmpty);
}

/** @param wasEmpty The stack had no resources before the failed run, so undoing that run deletes all. */
export async function undoRun(
  execution: Execution,
  tags: readonly string[],
  wasEmpty: boolean,
): Promise<void> {
  const { session, operation, policy } = execution;
  const { journal, records } = operation;
  const { id, name, goodRevision, serial } = operation.stack;
  await operation.settleIntents();
  if (!wasEmpty && goodRevision === undefined)
    fail('nothing-to-roll-back-to', `"${name}" has no good state to go back to, so it was not rolled back.`);
  // An imported object is given back. If the earlier template has it too, it gets that template's policy again.
  for (const record of records.objects.filter(({ ownership }) => ownership === 'imported'))
    journal.save(record, { deletionPolicy: 'Retain' });

  const guards = policy.rollbackGuards.map((guard) => sparingNewObjects(guard, serial));
  const context = (): PlanningContext => ({ ...planningContext(execution), guards });
  if (wasEmpty || goodRevision === undefined) {
    return operation.perform('ROLLBACK', async (run) => {
      await planDeletion(context());
      await tearDown(run, records.all);
    });
  }

  const goal: Goal = {
    inputs: await session.store.inputs(id, goodRevision),
    purpose: { is: 'rollback', failedRun: serial },
  };
  journal.saveStack({ revision: goodRevision, tags });
  // Those inputs have the addresses from before any move, but the next run must find the moves still made.
  storeRecordsAt(operation, 'before');
  try {
    await applyPlan(execution, 'ROLLBACK', goal.inputs, () => planUnattended(context(), goal));
  } finally {
    storeRecordsAt(operation, 'after');
  }
}

/** Shows a guard only what the rollback does to things that are older than the failed run. */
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
