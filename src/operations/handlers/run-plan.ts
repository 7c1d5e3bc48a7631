import { Applier, renewMarks } from '../../engine/index.ts';
import type { Plan } from '../../plan/index.ts';
import { goesBack, leftOutOf } from '../../plan/index.ts';
import { type Action, withMovesApplied } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import type { PlanningContext } from '../planning.ts';
import type { Execution } from '../policy.ts';
import { rootScope } from '../session/root-scope.ts';

/**
 * The context for planning while the stack is locked. Stopping the operation then ends the plan's retries
 * too.
 */
export function planningContext({ session, operation, policy }: Execution): PlanningContext {
  const { stack, records, contexts } = operation;
  return { session: { ...session, cloud: contexts.runtime.cloud }, stack, records, guards: policy.guards };
}

/**
 * Carries out a plan in one run: it builds what is wanted, and then deletes the rest.
 * @param getPlan Called once the run has begun, so that its errors fail the stack.
 */
export function applyPlan(
  { session, operation, policy, beforeDeleting }: Execution,
  action: Action,
  inputs: StackInputs,
  getPlan: () => Promise<Plan>,
): Promise<void> {
  return operation.perform(action, async (run) => {
    const { journal, observer } = run;
    const plan = await getPlan();
    const applier = new Applier(run, plan, policy.pausesAtEveryHook && !goesBack(plan.purpose));
    const root = await rootScope(session, journal.stack, inputs, observer);
    journal.saveStack({ description: root.blueprint.description });
    await applier.build(root);
    run.timer.throwIfStopped();
    run.throwIfWindingDown();
    journal.saveStack({ builtIn: journal.stack.serial });
    // A run for part of the stack has not brought it to match its inputs.
    if (leftOutOf(plan).length === 0) {
      journal.saveStack({ goodRevision: journal.stack.revision });
      if (plan.purpose.is !== 'rollback')
        journal.saveStack({ ...withMovesApplied(journal.stack), transfers: undefined });
    }
    // A rollback has not built what the plan promised, so nothing may take it as built.
    await applier.cleanUp(run.records.all, plan.purpose.is === 'rollback' ? undefined : beforeDeleting);
    await renewMarks(run, plan);
  });
}
