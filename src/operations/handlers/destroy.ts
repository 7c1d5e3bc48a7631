import type { Diagnostic } from '../../document/index.ts';
import { Failure } from '../../document/index.ts';
import { discardSnapshot, tearDown } from '../../engine/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import { unlessMissing } from '../../openstack/index.ts';
import type { Step } from '../../plan/index.ts';
import type { RequestOf, Snapshot, Trust } from '../../state/index.ts';
import { toAddress } from '../../state/index.ts';
import { planDeletion } from '../planning.ts';
import type { Execution, Outcome } from '../policy.ts';
import type { Proposal } from '../proposal.ts';
import { previewOf } from '../proposal.ts';
import { openStack } from '../queries/stack-view.ts';
import { deleteHeatUserProject } from './heat-users.ts';
import { planningContext } from './run-plan.ts';

/** Deletes a stack's snapshots and objects, and then the stack. */
export async function destroy(execution: Execution): Promise<Outcome> {
  const { session, operation, policy } = execution;
  const { stack, records, journal } = operation;
  const proposal = policy.approve && (await proposeDestroy(execution));
  if (proposal) await policy.approve?.(proposal);

  await operation.perform('DELETE', async (run) => {
    for (const snapshot of stack.snapshots) await discardSnapshot(run, snapshot);
    await tearDown(run, records.all);
    run.throwIfFailed();
    // A command cannot log in to the stack domain. There, these stay with Heat's own record of the stack.
    const domain = stack.heatUserProjects && (await run.contexts.runtime.guests?.domain?.());
    for (const id of stack.heatUserProjects ?? [])
      if (domain) await run.timer.retry(() => deleteHeatUserProject(domain, id));
    if (policy.keepsDeleted) journal.saveStack({ deletedAt: session.clock.now() });
  });
  return { preview: proposal?.preview, warnings: policy.keepsDeleted ? [] : await forget(execution) };
}

export async function destroyNested(
  { operation }: Execution,
  { key }: RequestOf<'destroy-nested'>,
): Promise<void> {
  const { records } = operation;
  const owner = records.get(key);
  if (owner) await operation.aside((run) => tearDown(run, [owner, ...records.within(owner)]));
}

/** Forgets a stack, and leaves its objects in the cloud. */
export async function abandon(execution: Execution): Promise<Outcome> {
  const { session, operation, policy } = execution;
  await operation.journal.commit();
  await policy.handOver?.(await openStack(session, operation.stack.name));
  return { warnings: await forget(execution) };
}

async function proposeDestroy(execution: Execution): Promise<Proposal> {
  const { stack } = execution.operation;
  const plan = await planDeletion(planningContext(execution), { isRead: true });
  const steps = [...stack.snapshots.map(snapshotDeletion), ...plan.steps];
  return { stack, plan, preview: previewOf(execution.session, stack, { ...plan, steps }) };
}

function snapshotDeletion({ name }: Snapshot): Step {
  return {
    address: toAddress(`snapshot ${name}`),
    type: 'snapshot',
    action: 'delete',
    certain: true,
    differences: [],
  };
}

/** Removes a stack from the state. If the service made it, its trust must not outlive it. */
async function forget({ session, operation, policy }: Execution): Promise<Diagnostic[]> {
  const trust = (await session.store.stateReader.stack(operation.stack.id))?.trust;
  await operation.erase();
  try {
    if (trust && !policy.revokesTrusts) await deleteTrust(session.cloud, trust);
    return [];
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const message = `The stack's trust is still in Keystone: ${error.message}`;
    const hint = `The user who made it, or an administrator, can run "openstack trust delete ${trust?.id}".`;
    return [{ severity: 'warning', code: 'trust-left', message, hint }];
  }
}

export async function deleteTrust({ keystone }: Cloud, { id, isBorrowed }: Trust): Promise<void> {
  if (!isBorrowed) await unlessMissing(keystone.delete(['OS-TRUST', 'trusts', id]));
}
