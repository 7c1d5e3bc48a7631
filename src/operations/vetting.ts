import { type Diagnostic, Diagnostics, Failure, isError } from '../document/index.ts';
import { CloudObserver, Contexts } from '../engine/index.ts';
import { type Plan, planRemoval, refuseProtected } from '../plan/index.ts';
import type { StackRecord } from '../state/index.ts';
import type { Blueprint, StackInputs } from '../template/index.ts';
import { holdRecords, Records } from '../tree/index.ts';
import { isSame } from './deploy.ts';
import { refuseHarmToOtherStacks } from './guards/other-stacks.ts';
import { propose } from './preview.ts';
import type { StackView } from './queries/stack-view.ts';
import { storedInputs } from './session/locking.ts';
import { rootScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';

/** What `inputs` would do to a stack, with none of the command line's guards. It writes nothing. */
export async function planRequest(session: Session, stack: StackRecord, inputs: StackInputs): Promise<Plan> {
  const records = new Records(await session.store.resources(stack.id));
  holdRecords(session.memory, stack.id, records.all);
  const unguarded = { ignoreBlockers: true, ignoreQuota: true, ignoreExisting: true, asHeat: true };
  return (await propose(session, stack, records, { name: stack.name, inputs: () => inputs, ...unguarded }))
    .plan;
}

/** The root template of `inputs`, bound. */
export async function blueprintFor(
  session: Session,
  stack: StackRecord,
  inputs: StackInputs,
): Promise<Blueprint> {
  const observer = new CloudObserver(new Contexts(session, stack.name, new Records([])));
  return (await rootScope(session, stack, inputs, observer)).blueprint;
}

/** Refuses what Heat refuses before it accepts a request. */
export async function vetRequest(session: Session, stack: StackRecord, inputs: StackInputs): Promise<void> {
  // These very inputs have been built, and their job is about to ask the cloud the same questions.
  const isBuilt = stack.revision === stack.goodRevision && !stack.moves;
  if (isBuilt && isSame(inputs, await storedInputs(session, stack))) return;
  try {
    await planRequest(session, stack, inputs);
  } catch (error) {
    if (!(error instanceof Failure && error.diagnostics.filter(isError).every(failsTheRun))) throw error;
  }
}

/** Heat finds these only when it reaches the resource, so its clients expect a failed stack. */
function failsTheRun({ code, facts }: Diagnostic): boolean {
  return code === 'restricted-action' || (code === 'impossible-change' && facts?.parameter === undefined);
}

/** Refuses to delete a stack, or a nested one, if that would destroy anything that is protected. */
export async function vetDeletion(view: StackView): Promise<void> {
  const { session, root } = view;
  const { name, protections } = root.record;
  const isAnyProtected = (await session.store.stacks()).some(({ record }) => record.protections.length > 0);
  if (!isAnyProtected) return;
  const records = await view.records(Number.POSITIVE_INFINITY);
  const plan = await planRemoval(records, new CloudObserver(new Contexts(session, name, records)));
  const found = new Diagnostics();
  refuseProtected(plan, name, protections, found);
  await refuseHarmToOtherStacks(session.store, root.record, plan, found, { onlyProtected: true });
  found.throwIfErrors();
}
