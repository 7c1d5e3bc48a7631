import { didYouMean, fail } from '../document/index.ts';
import { discardSnapshot, type OperationOptions, restoringPatches, takeSnapshot } from '../engine/index.ts';
import type { Snapshot, StackRecord } from '../state/index.ts';
import { type ApplyOptions, carryOut } from './deploy.ts';
import { refuseIfSuspended, requireSettled } from './operate.ts';
import { type Preview, propose } from './preview.ts';
import { isoTime } from './queries/inspect.ts';
import { holdExistingStack, requireStack, stoppable } from './session/locking.ts';
import type { Session } from './session/session.ts';

export interface SnapshotSummary {
  readonly name: string;
  readonly id: string;
  readonly complete: boolean;
  readonly createdAt: string;
  /** The addresses of the resources of which it holds a copy. */
  readonly resources: readonly string[];
}

export async function listSnapshots(session: Session, stackName: string): Promise<SnapshotSummary[]> {
  const { record } = await requireStack(session, stackName);
  return record.snapshots.map(({ name, id, complete, createdAt, parts }) => ({
    name,
    id,
    complete,
    createdAt: isoTime(createdAt),
    resources: parts.map(({ address }) => address),
  }));
}

export function snapshotStack(
  session: Session,
  stackName: string,
  name: string,
  options: OperationOptions,
): Promise<void> {
  return holdExistingStack(session, stackName, options, (operation) => {
    const { stack } = operation;
    refuseIfSuspended(stack);
    requireSettled(operation, 'snapshotted', ['SNAPSHOT']);
    if (stack.snapshots.some((snapshot) => snapshot.name === name)) {
      fail('snapshot-exists', `The stack "${stackName}" already has a snapshot "${name}".`);
    }
    return operation.perform('SNAPSHOT', (run) => takeSnapshot(run, name, stack.revision as number));
  });
}

export function deleteSnapshot(
  session: Session,
  stackName: string,
  name: string,
  options: OperationOptions,
): Promise<void> {
  return holdExistingStack(session, stackName, options, (operation) =>
    operation.aside((run) => discardSnapshot(run, requireSnapshot(operation.stack, name))),
  );
}

/** An update to the snapshot's template and values, in which servers and volumes get its contents back. */
export function restoreSnapshot(
  session: Session,
  stackName: string,
  name: string,
  options: ApplyOptions,
): Promise<Preview> {
  return holdExistingStack(session, stackName, options, async (operation) => {
    const { stack, records } = operation;
    const snapshot = requireSnapshot(stack, name);
    if (!snapshot.complete)
      fail('wrong-state', `The snapshot "${name}" is not complete, so it can only be deleted.`);
    const request = { name: stackName, inputs: () => session.store.inputs(stack.id, snapshot.revision) };
    const proposal = await propose(stoppable(session, operation), stack, records, request, {
      patches: restoringPatches(snapshot),
    });
    await carryOut(session, operation, 'RESTORE', proposal, options);
    return proposal.preview;
  });
}

function requireSnapshot({ name: stackName, snapshots }: StackRecord, name: string): Snapshot {
  return (
    snapshots.find((snapshot) => snapshot.name === name) ??
    fail('no-such-snapshot', `The stack "${stackName}" has no snapshot "${name}".`, {
      hint: didYouMean(
        name,
        snapshots.map((snapshot) => snapshot.name),
      ),
    })
  );
}
