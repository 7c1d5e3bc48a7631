import { Diagnostics, Failure } from '../../document/index.ts';
import { restoringPatches } from '../../engine/index.ts';
import type { Plan } from '../../plan/index.ts';
import type { Action, ApplyRequest, RequestOf } from '../../state/index.ts';
import { areSameInputs, isNewStack, isPastRollback } from '../../state/index.ts';
import type { Goal } from '../planning.ts';
import { goalOfApply, planUnattended, proposeUpdate } from '../planning.ts';
import type { Execution, Outcome } from '../policy.ts';
import { requireSnapshot } from '../queries/snapshots.ts';
import { storedInputs } from '../session/stored-stack.ts';
import { undoRun } from './rollback.ts';
import { applyPlan, planningContext } from './run-plan.ts';

export async function apply(execution: Execution, request: ApplyRequest): Promise<Outcome> {
  const { stack } = execution.operation;
  const { action = isNewStack(stack) ? 'CREATE' : 'UPDATE', tags = stack.tags, rollback } = request;
  const { approved } = execution;
  const goal = approved
    ? { inputs: approved.inputs, purpose: approved.plan.purpose }
    : await goalOfApply(planningContext(execution), request);
  return update(execution, goal, { action, tags, rollback });
}

/**
 * Updates the stack to a snapshot's template and values, and gives servers and volumes the snapshot's
 * contents.
 */
export async function restore(
  execution: Execution,
  { snapshot, rollback }: RequestOf<'restore'>,
): Promise<Outcome> {
  const { session, operation } = execution;
  const saved = requireSnapshot(operation.stack, snapshot);
  const inputs = await session.store.inputs(operation.stack.id, saved.revision);
  const goal: Goal = { inputs, purpose: { is: 'restore', patches: restoringPatches(saved) } };
  return update(execution, goal, { action: 'RESTORE', tags: operation.stack.tags, rollback });
}

interface UpdateSettings {
  readonly action: Action;
  readonly tags: readonly string[];
  readonly rollback: boolean | undefined;
}

/**
 * Stores the goal's inputs, and updates the stack to match them. If that fails, it rolls back when asked to.
 */
async function update(
  execution: Execution,
  goal: Goal,
  { action, tags, rollback = false }: UpdateSettings,
): Promise<Outcome> {
  const { session, operation, policy } = execution;
  const { journal, stack: before } = operation;
  const proposal =
    execution.approved ?? (policy.approve && (await proposeUpdate(planningContext(execution), goal)));
  if (proposal) await policy.approve?.(proposal);

  const wasEmpty =
    before.goodRevision === undefined && (action === 'CREATE' || operation.records.all.length === 0);
  const isUnchanged = areSameInputs(goal.inputs, await storedInputs(session, before));
  const revision = (isUnchanged ? before.revision : undefined) ?? before.serial + 1;
  if (!isUnchanged) journal.saveRevision(revision, goal.inputs);
  journal.saveStack({ revision, tags, recovery: undefined });
  try {
    await applyPlan(execution, action, goal.inputs, async () => {
      const plan = proposal?.plan ?? (await planWithinRun(execution, goal));
      journal.saveStack({ vetted: plan.vetted });
      return plan;
    });
    return { preview: proposal?.preview };
  } catch (error) {
    const isWanted = operation.beginRollback(rollback);
    if (!isWanted || !(error instanceof Failure) || isPastRollback(operation.stack)) throw error;
    const errors = new Diagnostics();
    errors.absorb(error);
    await undoRun(execution, before.tags, wasEmpty).catch((second) => errors.absorb(second));
    throw new Failure(errors.all);
  }
}

/**
 * Plans inside a run. A restricted action is also reported in the resource's own events, where Heat's clients
 * look for it.
 */
async function planWithinRun(execution: Execution, goal: Goal): Promise<Plan> {
  const { records, journal } = execution.operation;
  try {
    return await planUnattended(planningContext(execution), goal);
  } catch (error) {
    for (const { code, facts, message } of error instanceof Failure ? error.diagnostics : []) {
      const record = code === 'restricted-action' && records.get(facts?.key ?? '');
      if (record)
        journal.note(
          record,
          { action: 'UPDATE', status: 'FAILED', reason: message },
          { restricted: facts?.action },
        );
    }
    throw error;
  }
}
