import { discardSnapshot, takeSnapshot } from '../../engine/index.ts';
import type { RequestOf } from '../../state/index.ts';
import type { Execution } from '../policy.ts';
import { findSnapshot } from '../queries/snapshots.ts';

export function snapshot({ operation }: Execution, { name, id }: RequestOf<'snapshot'>): Promise<void> {
  const { snapshots, revision } = operation.stack;
  return operation.perform('SNAPSHOT', async (run) => {
    // A job that was cut short begins its snapshot again.
    const unfinished = snapshots.find((one) => one.id === id);
    if (unfinished) await discardSnapshot(run, unfinished);
    await takeSnapshot(run, name, revision as number, id);
  });
}

export async function deleteSnapshot(
  { operation }: Execution,
  request: RequestOf<'delete-snapshot'>,
): Promise<void> {
  const found = findSnapshot(operation.stack, request.snapshot);
  if (found) await operation.aside((run) => discardSnapshot(run, found));
}
