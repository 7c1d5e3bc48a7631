import type { StackSummary } from '../../operations/queries/stack-summary.ts';
import { listWithoutLogin } from '../../operations/quick-listing.ts';
import type { CloudFlags } from '../flags.ts';
import { printJson, printTable, stderr } from '../output/terminal.ts';

export async function list(flags: CloudFlags): Promise<void> {
  const { osCloud: cloud, sandbox, database, pinnedProject } = flags;
  const known = await listWithoutLogin({ env: process.env, cloud, sandbox, database, pinnedProject });
  // Only a login can confirm that an empty project is the one that was meant.
  const stacks = known.length > 0 ? known : await listAfterLogin(flags);
  if (flags.json) return printJson(stacks);
  if (stacks.length === 0) return stderr.line('This project has no stacks.');
  printTable(
    ['NAME', 'STATUS', 'UPDATED', 'TAGS'],
    stacks.map(({ name, status, updatedAt, tags }) => [name, status, updatedAt, tags.join(', ')]),
  );
}

async function listAfterLogin(flags: CloudFlags): Promise<StackSummary[]> {
  const { inSession } = await import('./session.ts');
  return inSession(flags, (await import('../../operations/index.ts')).listStacks);
}
