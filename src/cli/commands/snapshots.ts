import type { Policy } from '../../operations/index.ts';
import { commandPolicy, execute, listSnapshots, reportOf } from '../../operations/index.ts';
import type { ApplyFlags, CloudFlags, RunFlags } from '../flags.ts';
import { printJson, printTable } from '../output/terminal.ts';
import { showAndConfirm } from './deployment.ts';
import { inRun, inSession } from './session.ts';

export function create(stack: string, name: string, flags: RunFlags): Promise<void> {
  return inRun(stack, flags, async (session, options) => {
    await execute(session, stack, { kind: 'snapshot', name }, commandPolicy(), options);
    if (flags.json) printJson(await listSnapshots(session, stack));
  });
}

export function remove(stack: string, name: string, flags: RunFlags): Promise<void> {
  return inRun(stack, flags, async (session, options) => {
    await execute(session, stack, { kind: 'delete-snapshot', snapshot: name }, commandPolicy(), options);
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
  const question = 'Restore the snapshot, and lose what has been written since?';
  const { preview } = await inRun(stack, flags, (session, options, progress) => {
    const policy: Policy = {
      ...commandPolicy(flags),
      approve: (proposal) => showAndConfirm([proposal.preview], progress, question, flags),
    };
    return execute(
      session,
      stack,
      { kind: 'restore', snapshot: name, rollback: flags.rollback },
      policy,
      options,
    );
  });
  if (flags.json && preview) printJson(reportOf(preview));
}
