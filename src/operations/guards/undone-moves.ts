import { isDeepStrictEqual } from 'node:util';
import type { Diagnostics } from '../../document/index.ts';
import type { Plan, Step } from '../../plan/index.ts';
import type { Address } from '../../state/index.ts';
import { isWithin, parentAddress } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { addressBefore } from '../pending-moves.ts';
import type { GuardContext } from './guard.ts';

/**
 * Refuses a template that still has a moved resource at its old address, and so would mistake the object for
 * another.
 */
export async function refuseUndoneMoves(
  plan: Plan,
  context: GuardContext,
  found: Diagnostics,
): Promise<void> {
  const { name, rules, moves: pending = [], pastMoves = [] } = context.stack;
  const touchesMoved = ({ action, address }: Step): boolean =>
    action !== 'keep' &&
    [...pastMoves, ...pending].some(({ from, to }) => isWithin(address, from) || isWithin(address, to));
  if (!context.inputs || !plan.steps.some(touchesMoved)) return;

  // If a move has been applied, or two resources have swapped addresses, only unchanged template text shows
  // that the template has not followed.
  const revision = await lastRevisionLike(context.inputs, context);
  const isUnedited = revision !== undefined;
  const moves = [...pastMoves.filter((move) => isUnedited && move.revision > revision), ...pending];
  const wanted = new Set(plan.steps.flatMap(({ address, target }) => (target ? address : [])));
  const undone = new Map<Address, Address>();
  for (const { address, action, record } of plan.steps) {
    const former = moves.reduceRight(addressBefore, address);
    if (!record || former === address || !wanted.has(former)) continue;
    // A nested stack that has given its address to one of its members is meant to go.
    if (moves.some(({ from, to }) => to === former && isWithin(parentAddress(from), address))) continue;
    if (!wanted.has(address) || (isUnedited && action !== 'keep')) undone.set(address, former);
  }
  for (const [address, former] of undone) {
    // A nested stack's error covers its members.
    if (undone.has(parentAddress(address))) continue;
    found.error(
      'move-undone',
      `"${former}" was moved to "${address}", but the template has the old address.`,
      {
        hint: rules
          ? `Change the template too, or move it back with {from: "${address}", to: "${former}"} under "moved" in hearth.yaml.`
          : `Give the template that has "${address}" with -t, or move it back with "hearth move ${name} ${address} ${former}".`,
      },
    );
  }
}

/** The newest revision with the same templates, up to the last one that was built in full. */
async function lastRevisionLike(
  inputs: StackInputs,
  { session: { store }, stack }: GuardContext,
): Promise<number | undefined> {
  for (let revision = stack.goodRevision ?? 0; revision > 0; revision--) {
    if (!(await store.hasInputs(stack.id, revision))) continue;
    const stored = await store.inputs(stack.id, revision);
    if (isDeepStrictEqual(templateTexts(inputs), templateTexts(stored))) return revision;
  }
  return undefined;
}

function templateTexts({ files, environments }: StackInputs): string[] {
  return [...files].flatMap(([name, text]) => (environments.includes(name) ? [] : text));
}
