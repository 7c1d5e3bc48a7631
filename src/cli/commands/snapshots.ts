import { deleteSnapshot, listSnapshots, restoreSnapshot, snapshotStack } from '../../operations/index.ts';
import type { ApplyFlags } from '../definitions/deployment.ts';
import type { CloudFlags, RunFlags } from '../definitions/options.ts';
import { printJson, printTable } from '../output/terminal.ts';
import { previewData, showAndConfirm } from './deployment.ts';
import { inRun, inSession } from './session.ts';

export function create(stack: string, name: string, flags: RunFlags): Promise<void> {
  return inRun(stack, flags, async (session, options) => {
    await snapshotStack(session, stack, name, options);
    if (flags.json) printJson(await listSnapshots(session, stack));
  });
}

export function remove(stack: string, name: string, flags: RunFlags): Promise<void> {
  return inRun(stack, flags, async (session, options) => {
    await deleteSnapshot(session, stack, name, options);
    if (flags.json) printJson(await listSnapshots(session, stack));
  });
}

export async function list(stack: string, flags: CloudFlags): Promise<void> {
  const snapshots = await inSession(flags, (session) => listSnapshots(session, stack));
  if (flags.json) return printJson(snapshots);
  printTable(
    ['NAME', 'STATUS', 'CREATED', 'RESOURCES'],
    snapshots.map(({ name, complete, createdAt, resources }) => [
      name,
      complete ? 'COMPLETE' : 'INCOMPLETE',
      createdAt,
      resources.join(', '),
    ]),
  );
}

export async function restore(stack: string, name: string, flags: ApplyFlags): Promise<void> {
  const preview = await inRun(stack, flags, (session, options, progress) =>
    restoreSnapshot(session, stack, name, {
      ...options,
      rollback: flags.rollback,
      allowDataLoss: flags.allowDataLoss,
      approve: (proposal) =>
        showAndConfirm(
          proposal.preview,
          progress,
          'Restore the snapshot, and lose what has been written since?',
          flags,
        ),
    }),
  );
  if (flags.json) printJson(previewData(preview));
}
