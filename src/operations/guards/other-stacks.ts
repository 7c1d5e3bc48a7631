import type { Diagnostics } from '../../document/index.ts';
import { destroyedBy, type Plan } from '../../plan/index.ts';
import type { Guard, GuardContext } from './guard.ts';
import { protectionOf } from './losses.ts';

interface Exemptions {
  /** Other stacks' plans, which are carried out before this one. */
  readonly earlier?: readonly Plan[];
  /** As in Heat, the service's API deletes whatever is not protected. */
  readonly onlyProtected?: boolean | undefined;
}

/** Refuses a plan in which the cloud would delete, along with a server, a volume that another stack owns. */
export function refuseHarmToOtherStacks(exemptions: Exemptions): Guard {
  return (plan, context, found) => refuseHarm(plan, context, found, exemptions);
}

async function refuseHarm(
  plan: Plan,
  { session: { store }, stack }: GuardContext,
  diagnostics: Diagnostics,
  { earlier = [], onlyProtected = false }: Exemptions,
): Promise<void> {
  const deleted = new Set(earlier.flatMap(({ steps }) => steps.map((step) => destroyedBy(step)?.key)));
  for (const { address, record: taker, losses = [] } of plan.steps) {
    for (const { id } of losses.filter((loss) => loss.id !== taker?.phase.id)) {
      for (const { stack: owner, record } of await store.ownersOf(id)) {
        if (owner.id === stack.id || deleted.has(record.key)) continue;
        const isProtected = protectionOf(record.address, owner.protections) !== undefined;
        if (onlyProtected && !isProtected) continue;
        const victim = `"${record.address}" of the stack "${owner.name}"`;
        const command = `openstack server volume set --preserve-on-termination ${taker?.phase.id} ${id}`;
        diagnostics.error(
          isProtected ? 'protected' : 'retained',
          `The cloud would delete ${victim}${isProtected ? ', which is protected,' : ''} along with "${address}".`,
          { hint: `To keep the volume, first run "${command}".` },
        );
      }
    }
  }
}
