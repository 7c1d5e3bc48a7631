import { Diagnostics, fail } from '../document/index.ts';
import {
  CloudObserver,
  Contexts,
  discardSnapshot,
  type OperationOptions,
  tearDown,
} from '../engine/index.ts';
import { type Plan, planRemoval, refuseIndirectDeletion, refuseProtected, type Step } from '../plan/index.ts';
import type { Snapshot, StackRecord } from '../state/index.ts';
import { ROOT, toAddress } from '../state/index.ts';
import type { Records } from '../tree/index.ts';
import { checkBlockers } from './guards/blockers.ts';
import { checkGuests } from './guards/guest-channels.ts';
import { refuseHarmToOtherStacks } from './guards/other-stacks.ts';
import { type Preview, previewOf } from './preview.ts';
import { loadRecords } from './queries/inspect.ts';
import { holdExistingStack } from './session/locking.ts';
import type { Session } from './session/session.ts';

export interface DestroyRequest extends OperationOptions {
  readonly name: string;
  readonly ignoreBlockers?: boolean | undefined;
  /** Sees the plan before anything is deleted, and throws to refuse it. */
  approve(preview: Preview): void | Promise<void>;
}

/** Deletes a stack's objects and snapshots, and then the stack. */
export function destroyStack(session: Session, request: DestroyRequest): Promise<Preview> {
  return holdExistingStack(session, request.name, request, async (operation) => {
    const { stack, records } = operation;
    const plan = await guardedRemoval(session, stack, records, request);
    const preview = previewOf(session, stack, {
      ...plan,
      steps: [...stack.snapshots.map(discarding), ...plan.steps],
    });
    await request.approve(preview);
    await operation.perform('DELETE', async (run) => {
      for (const snapshot of stack.snapshots) await discardSnapshot(run, snapshot);
      await tearDown(run, records.all);
    });
    await operation.erase();
    return preview;
  });
}

export interface RemovalOptions extends Pick<DestroyRequest, 'ignoreBlockers'> {
  /** The plans of the stacks that are deleted before this one. Their objects block nothing. */
  readonly earlier?: readonly Plan[] | undefined;
}

/** The plan that `destroyStack` would carry out, or its refusal. It takes no lease, and writes nothing. */
export async function previewRemoval(
  session: Session,
  name: string,
  options: RemovalOptions,
): Promise<Plan | undefined> {
  const [stored] = await session.store.stacks(name);
  return stored && guardedRemoval(session, stored.record, await loadRecords(session, stored.record), options);
}

async function guardedRemoval(
  session: Session,
  stack: StackRecord,
  records: Records,
  { ignoreBlockers, earlier = [] }: RemovalOptions,
): Promise<Plan> {
  refuseIfProtected(stack);
  const contexts = new Contexts(session, stack.name, records);
  const plan = await planRemoval(records, new CloudObserver(contexts));
  const guards = new Diagnostics();
  refuseProtected(plan, stack.name, stack.protections, guards);
  refuseIndirectDeletion(plan, guards);
  await refuseHarmToOtherStacks(session.store, stack, plan, guards, { earlier });
  checkGuests(session, plan, guards);
  if (!ignoreBlockers) await checkBlockers(contexts, plan, guards, earlier);
  guards.throwIfErrors();
  return plan;
}

function discarding({ name }: Snapshot): Step {
  return {
    address: toAddress(`snapshot ${name}`),
    type: 'snapshot',
    action: 'delete',
    certain: true,
    differences: [],
  };
}

export function refuseIfProtected({ name, protections }: StackRecord): void {
  if (!protections.includes(ROOT)) return;
  fail('protected', `The stack "${name}" is protected.`, {
    hint: `To allow this, run "hearth unprotect ${name}".`,
  });
}
