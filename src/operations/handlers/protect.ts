import { fail } from '../../document/index.ts';
import type { RequestOf } from '../../state/index.ts';
import { ROOT } from '../../state/index.ts';
import type { Execution } from '../policy.ts';
import { requireResource } from '../session/stored-stack.ts';

export function protect({ operation }: Execution, { address, isProtected }: RequestOf<'protect'>): void {
  const { journal, records, stack } = operation;
  if (isProtected && address !== ROOT) requireResource(records, stack, address);
  if (!isProtected && !stack.protections.includes(address) && stack.rules?.protect?.includes(address)) {
    fail('not-protected', `"${address}" is protected by hearth.yaml, not by this command.`, {
      hint: 'Take it out of "protect" there, and run "hearth up".',
    });
  }
  if (!isProtected && !stack.protections.includes(address)) {
    fail('not-protected', `"${address || stack.name}" has no protection of its own.`, {
      hint: `"hearth show ${stack.name}" lists the protections.`,
    });
  }
  const others = stack.protections.filter((one) => one !== address);
  journal.saveStack({ protections: isProtected ? [...others, address] : others });
}
