import type { Diagnostics } from '../../document/index.ts';
import { isWanted, type Plan, unusedPatternWarnings } from '../../plan/index.ts';
import type { Membership, StackRecord } from '../../state/index.ts';
import { isNewStack } from '../../state/index.ts';
import type { Guard, GuardContext } from './guard.ts';

/** Refuses a template that has not followed a move between stacks, and so would delete the object or make a second. */
export function refuseUndoneTransfers({ steps }: Plan, { stack }: GuardContext, found: Diagnostics): void {
  const wanted = new Map(steps.filter(isWanted).map((step) => [step.address, step]));
  for (const { direction, address, stack: other } of stack.transfers ?? []) {
    const step = wanted.get(address);
    const isDropped = !step && steps.some((one) => one.address === address && one.certain);
    if (direction === 'in' && isDropped)
      found.error(
        'move-undone',
        `"${address}" moves here from the stack "${other}", but the template does not have it.`,
      );
    if (direction === 'out' && step && !step.record && !step.target?.externalId) {
      found.error(
        'move-undone',
        `"${address}" moves to the stack "${other}", but this template still has it.`,
        { span: step.span },
      );
    }
  }
}

export function findUnusedRules(
  { steps, purpose }: Plan,
  { stack: { rules } }: GuardContext,
  found: Diagnostics,
): void {
  if (purpose.is !== 'update') return;
  const addresses = steps.map(({ address }) => address);
  for (const warning of unusedPatternWarnings(rules, addresses)) found.add(warning);
  for (const { address, span } of steps.filter(
    (step) => step.target && rules?.removed?.includes(step.address),
  )) {
    found.warn(
      'unused-rule',
      `"removed" has "${address}", but the stack keeps it while the template has it.`,
      { span },
    );
  }
}

/**
 * Reports the stacks that have left the project, and refuses to build one of them again under another key.
 * @param mayRebuild The user has said that the new stack is another.
 */
export function findStacksLeft(membership: Membership, mayRebuild: boolean): Guard {
  return async (plan, context, found) => {
    const { session, stack } = context;
    for (const { record: other } of await session.store.stacks()) {
      const theirs = other.rules?.membership;
      if (!theirs || theirs.target !== membership.target || membership.stacks.includes(other.name)) continue;
      const isSameProject =
        theirs.folder === membership.folder || theirs.stacks.some((name) => membership.stacks.includes(name));
      const isSameTemplate = theirs.template === membership.template;
      const isRebuilt =
        isNewStack(stack) &&
        (isSameProject || isSameTemplate) &&
        ((isSameProject && isSameTemplate) || (await hasMostOf(plan, other, context)));
      const down = `"hearth down ${other.name}${membership.target ? ` --target ${membership.target}` : ''}"`;
      if (isRebuilt && !mayRebuild) {
        found.error(
          'stack-left-project',
          `The stack "${other.name}" is not in hearth.yaml, and "${stack.name}" would build it again.`,
          {
            hint: `To keep its objects, write "renamed_from: ${theirs.key}" under "${membership.key}". Otherwise, run ${down} or add --ignore-existing.`,
          },
        );
      } else if (isSameProject) {
        found.warn(
          'stack-left-project',
          `The stack "${other.name}" has left hearth.yaml, and its objects remain.`,
          {
            hint: `${down} deletes them. If it has a new key, write "renamed_from: ${theirs.key}" under that.`,
          },
        );
      }
    }
  };
}

async function hasMostOf({ steps }: Plan, other: StackRecord, { session }: GuardContext): Promise<boolean> {
  const types = new Map(steps.map(({ address, target }) => [address, target?.typeName]));
  const records = await session.store.resources(other.id);
  return records.filter(({ address, type }) => types.get(address) === type).length > records.length / 2;
}
