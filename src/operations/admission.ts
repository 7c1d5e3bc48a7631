import type { Diagnostic } from '../document/index.ts';
import { Failure, isError } from '../document/index.ts';
import type { Plan } from '../plan/index.ts';
import type { StackRecord } from '../state/index.ts';
import { areSameInputs, hasProtections, matchesItsInputs } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { ADMISSION_GUARDS, PROTECTION } from './guards/policies.ts';
import { goalOfApply, planDeletion, proposeUpdate } from './planning.ts';
import type { StackView } from './queries/stack-view.ts';
import type { Session } from './session/session.ts';
import { loadRecords, storedInputs } from './session/stored-stack.ts';

// The checks that the service makes before it accepts a request, where Heat would refuse it too. They write
// nothing.

/** Plans what `inputs` would do to a stack, under the guards for admission. */
export async function planRequest(
  session: Session,
  stack: StackRecord,
  inputs: StackInputs,
  fixDrift = false,
): Promise<Plan> {
  const context = { session, stack, records: await loadRecords(session, stack), guards: ADMISSION_GUARDS };
  return (await proposeUpdate(context, await goalOfApply(context, { kind: 'apply', inputs, fixDrift }))).plan;
}

export async function admitApply(session: Session, stack: StackRecord, inputs: StackInputs): Promise<void> {
  // Planning is skipped if these same inputs have been built. The job is about to ask the cloud the same
  // questions.
  if (matchesItsInputs(stack) && areSameInputs(inputs, await storedInputs(session, stack))) return;
  try {
    await planRequest(session, stack, inputs);
  } catch (error) {
    if (!(error instanceof Failure && error.diagnostics.filter(isError).every(failsTheRun))) throw error;
  }
}

/**
 * Whether an error is left for the run to report. Heat finds these only at the resource, so its clients
 * expect a failed stack.
 */
function failsTheRun({ code, facts }: Diagnostic): boolean {
  return code === 'restricted-action' || (code === 'impossible-change' && facts?.parameter === undefined);
}

/** Refuses to delete a stack, or a nested one, if that would destroy anything that is protected. */
export async function admitDestroy(view: StackView): Promise<void> {
  const { session, root } = view;
  const records = await view.records(Number.POSITIVE_INFINITY);
  const stacks = await session.store.stacks();
  // Only asking the cloud tells what a deletion takes along, and that may be another stack's.
  if (stacks.some(({ record }) => hasProtections(record)))
    await planDeletion({ session, stack: root.record, records, guards: [PROTECTION] });
}
