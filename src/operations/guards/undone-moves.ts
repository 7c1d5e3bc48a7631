import { isDeepStrictEqual } from 'node:util';
import type { Diagnostics } from '../../document/index.ts';
import type { Plan } from '../../plan/index.ts';
import type { Address } from '../../state/index.ts';
import { parentAddress } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { addressBefore } from '../pending-moves.ts';
import { storedInputs } from '../session/stored-stack.ts';
import type { GuardContext } from './guard.ts';

/** Refuses a template that still has a moved resource at its old address, and so would take the object for another. */
export async function refuseUndoneMoves(
  plan: Plan,
  { session, stack, inputs }: GuardContext,
  found: Diagnostics,
): Promise<void> {
  const { name, moves, goodRevision } = stack;
  if (!moves || !inputs) return;
  const lastGood = await storedInputs(session, { ...stack, revision: goodRevision });
  const wanted = new Set(plan.steps.flatMap(({ address, target }) => (target ? address : [])));
  // Where two resources traded addresses, only the template's text tells that it has not followed.
  const isUnedited =
    lastGood !== undefined && isDeepStrictEqual(templateTexts(inputs), templateTexts(lastGood));
  const undone = new Map<Address, Address>();
  for (const { address, action, record } of plan.steps) {
    const former = moves.reduceRight(addressBefore, address);
    if (!record || former === address || !wanted.has(former)) continue;
    if (!wanted.has(address) || (isUnedited && action !== 'keep')) undone.set(address, former);
  }
  for (const [address, former] of undone) {
    // A nested stack answers for its members.
    if (undone.has(parentAddress(address))) continue;
    found.error(
      'move-undone',
      `"${former}" was moved to "${address}", but the template has the old address.`,
      {
        hint: `Give the template that has "${address}" with -t, or move it back with "hearth move ${name} ${address} ${former}".`,
      },
    );
  }
}

function templateTexts({ files, environments }: StackInputs): string[] {
  return [...files].flatMap(([name, text]) => (environments.includes(name) ? [] : text));
}
