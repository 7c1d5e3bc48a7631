import { isDeepStrictEqual } from 'node:util';
import { Diagnostics, Failure, fail } from '../document/index.ts';
import { Applier, CloudObserver, type Operation, type OperationOptions, tearDown } from '../engine/index.ts';
import {
  type Mode,
  makePlan,
  type Plan,
  planRemoval,
  refuseDataLoss,
  refuseProtected,
  type Step,
} from '../plan/index.ts';
import type { Action } from '../state/index.ts';
import { encodeInputs, type StackRecord } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { refuseHarmToOtherStacks } from './guards/other-stacks.ts';
import { storeRecordsAt } from './pending-moves.ts';
import { type Preview, type PreviewRequest, type Proposal, propose } from './preview.ts';
import { scaleGroups } from './scale.ts';
import { holdStack, stoppable, storedInputs } from './session/locking.ts';
import { rootScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';

export interface ApplyOptions extends OperationOptions {
  /** Go back to the last good state if the run fails. */
  readonly rollback?: boolean | undefined;
  readonly allowDataLoss?: boolean | undefined;
  /** Sees the plan before anything changes, and throws to refuse it. */
  approve(proposal: Proposal): void | Promise<void>;
}

export interface DeployRequest extends PreviewRequest, ApplyOptions {
  /** In place of the stack's tags. */
  readonly tags?: readonly string[] | undefined;
}

/** Creates or updates a stack: recover, plan, approve, apply. */
export function deployStack(session: Session, request: DeployRequest): Promise<Preview> {
  checkTags(request.tags ?? []);
  return holdStack(session, request.name, request, async (operation) => {
    const proposal = await propose(
      stoppable(session, operation),
      operation.stack,
      operation.records,
      request,
    );
    const action = operation.stack.revision === undefined ? 'CREATE' : 'UPDATE';
    await carryOut(session, operation, action, proposal, request);
    await scaleGroups(session, operation);
    return proposal.preview;
  });
}

export async function carryOut(
  session: Session,
  operation: Operation,
  action: Action,
  proposal: Proposal,
  options: ApplyOptions & Pick<DeployRequest, 'tags'>,
): Promise<void> {
  const { inputs, plan } = proposal;
  const guards = new Diagnostics();
  if (!options.allowDataLoss) refuseDataLoss(plan, guards);
  guards.throwIfErrors();
  await options.approve(proposal);

  const changes = { vetted: plan.vetted, tags: options.tags ?? operation.stack.tags };
  await pursue(session, operation, { action, inputs, plan, changes, rollback: options.rollback });
}

export interface Goal {
  readonly action: Action;
  readonly inputs: StackInputs;
  /** If it is still to be made, its errors fail the stack. */
  readonly plan: Plan | (() => Promise<Plan>);
  /** Stored as the run begins. */
  readonly changes: Partial<StackRecord>;
  readonly rollback?: boolean | undefined;
}

/** Makes `inputs` the stack's own and brings it there, or back to where it was. */
export async function pursue(session: Session, operation: Operation, goal: Goal): Promise<void> {
  const { action, inputs, plan } = goal;
  const { journal, stack } = operation;
  const wasEmpty =
    stack.goodRevision === undefined && (action === 'CREATE' || operation.records.all.length === 0);
  const unchanged = isSame(inputs, await storedInputs(session, stack));
  const revision = (unchanged ? stack.revision : undefined) ?? stack.serial + 1;
  if (!unchanged) journal.saveRevision(revision, inputs);
  journal.saveStack({ revision, ...goal.changes });
  try {
    await converge(session, operation, action, inputs, plan);
  } catch (error) {
    const wanted = operation.beginRollback(goal.rollback ?? false);
    // Once old objects are being deleted, there is nothing to go back to.
    if (!wanted || !(error instanceof Failure) || operation.stack.builtIn === operation.stack.serial)
      throw error;
    const errors = new Diagnostics();
    errors.absorb(error);
    await rollBack(session, operation, stack.tags, wasEmpty).catch((second) => errors.absorb(second));
    throw new Failure(errors.all);
  }
}

function converge(
  session: Session,
  operation: Operation,
  action: Action,
  inputs: StackInputs,
  plan: Plan | (() => Promise<Plan>),
): Promise<void> {
  return operation.perform(action, async (run) => {
    const { journal, observer } = run;
    const applier = new Applier(run, typeof plan === 'function' ? await plan() : plan);
    const root = await rootScope(session, journal.stack, inputs, observer);
    journal.saveStack({ description: root.blueprint.description });
    await applier.build(root);
    run.timer.throwIfStopped();
    run.throwIfWindingDown();
    journal.saveStack({ goodRevision: journal.stack.revision, builtIn: journal.stack.serial });
    if (action !== 'ROLLBACK') journal.saveStack({ moves: undefined });
    await applier.cleanUp();
  });
}

export async function rollBack(
  session: Session,
  operation: Operation,
  tags: readonly string[],
  wasEmpty: boolean,
): Promise<void> {
  const { id, name, goodRevision, serial } = operation.stack;
  await operation.settleIntents();
  if (!wasEmpty && goodRevision === undefined) {
    fail('nothing-to-roll-back-to', `"${name}" has no good state to go back to, so it was not rolled back.`);
  }
  // An imported object is given back. If the earlier template has it too, it gets that one's policy again.
  for (const record of operation.records.objects.filter(({ ownership }) => ownership === 'imported'))
    operation.journal.save(record, { deletionPolicy: 'Retain' });
  if (wasEmpty || goodRevision === undefined) {
    return operation.perform('ROLLBACK', async (run) => {
      await guardRollback(session, operation, await planRemoval(run.records, run.observer), serial);
      await tearDown(run, run.records.all);
    });
  }

  const inputs = await session.store.inputs(id, goodRevision);
  operation.journal.saveStack({ revision: goodRevision, tags });
  const planBack = async (): Promise<Plan> => {
    const mode: Mode = { undoing: serial };
    const root = await rootScope(session, operation.stack, inputs, new CloudObserver(operation.contexts));
    const plan = await makePlan(root, operation.records, mode);
    await guardRollback(session, operation, plan, serial);
    return plan;
  };
  // Those inputs have the addresses from before any move, but the next run must find the moves still made.
  storeRecordsAt(operation, 'before');
  try {
    await converge(session, operation, 'ROLLBACK', inputs, planBack);
  } finally {
    storeRecordsAt(operation, 'after');
  }
}

/** Nobody sees a rollback's plan, so it may destroy data or protected objects only if the failed run made them. */
async function guardRollback(
  { store }: Session,
  operation: Operation,
  plan: Plan,
  failedRun: number,
): Promise<void> {
  const { stack } = operation;
  const steps = plan.steps.flatMap((step): Step[] => {
    if (step.record?.createdInRun !== failedRun) return [step];
    const losses = step.losses?.filter(({ isOlder }) => isOlder) ?? [];
    return losses.length > 0 ? [{ ...step, losses }] : [];
  });
  const older = { ...plan, steps };
  const guards = new Diagnostics();
  // As in Heat, a rollback that the service's API asked for is guarded only by protection.
  if (!operation.isJob) refuseDataLoss(older, guards);
  refuseProtected(older, stack.name, stack.protections, guards);
  await refuseHarmToOtherStacks(store, stack, older, guards, { onlyProtected: true });
  guards.throwIfErrors();
}

/** `isDeepStrictEqual` takes no notice of the order of a map's keys, which a parameter's text can show. */
export function isSame(inputs: StackInputs, stored: StackInputs | undefined): boolean {
  return stored !== undefined && isDeepStrictEqual(encodeInputs(inputs), encodeInputs(stored));
}

export function checkTags(tags: readonly string[]): void {
  const bad = tags.find((tag) => tag.includes(',') || tag.length > 80);
  if (bad !== undefined)
    fail('invalid-tag', `The tag "${bad}" has a comma, or is longer than 80 characters.`);
}
