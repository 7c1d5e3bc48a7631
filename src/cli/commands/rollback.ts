import { commandPolicy, execute, type Policy, reportOf } from '../../operations/index.ts';
import type { ApplyFlags } from '../flags.ts';
import { printJson } from '../output/terminal.ts';
import { showAndConfirm } from './deployment.ts';
import { inRun } from './session.ts';

export async function rollback(stack: string, flags: ApplyFlags): Promise<void> {
  const { preview } = await inRun(stack, flags, (session, options, progress) => {
    const policy: Policy = {
      ...commandPolicy(flags),
      approve: (proposal) =>
        showAndConfirm([proposal.preview], progress, 'Go back to the last good run?', flags),
    };
    return execute(session, stack, { kind: 'rollback' }, policy, options);
  });
  if (flags.json && preview) printJson(reportOf(preview));
}
