import { Diagnostics, fail } from '../document/index.ts';
import { discardSnapshot, type OperationOptions, tearDown } from '../engine/index.ts';
import { planRemoval, refuseProtected, type Step } from '../plan/index.ts';
import type { Snapshot, StackRecord } from '../store/index.ts';
import { holdExistingStack } from './access.ts';
import { checkBlockers } from './blockers.ts';
import { checkGuests } from './guests/reach.ts';
import { type Preview, previewOf } from './preview.ts';
import type { Session } from './session.ts';

export interface DestroyRequest extends OperationOptions {
  readonly name: string;
  readonly ignoreBlockers?: boolean | undefined;
  /** Sees the plan before anything is deleted, and throws to refuse it. */
  approve(preview: Preview): void | Promise<void>;
}

/** Deletes a stack's objects and snapshots, and then the stack. */
export function destroyStack(session: Session, request: DestroyRequest): Promise<Preview> {
  return holdExistingStack(session, request.name, request, async (operation) => {
    const { stack, records, contexts } = operation;
    refuseIfProtected(stack);
    const plan = planRemoval(records);
    const guards = new Diagnostics();
    refuseProtected(plan, stack.name, stack.protections, guards);
    checkGuests(session, plan, guards);
    if (!request.ignoreBlockers) await checkBlockers(contexts, plan, guards);
    guards.throwIfErrors();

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

function discarding({ name }: Snapshot): Step {
  return { address: `snapshot ${name}`, type: 'snapshot', action: 'delete', certain: true, differences: [] };
}

export function refuseIfProtected({ name, protections }: StackRecord): void {
  if (!protections.includes('')) return;
  fail('protected', `The stack "${name}" is protected.`, {
    hint: `To allow this, run "hearth unprotect ${name}".`,
  });
}
