import type { Advice, Diagnostics } from '../../document/index.ts';
import { CloudObserver } from '../../engine/index.ts';
import { Multimap } from '../../graph/index.ts';
import {
  deletedObjects,
  destroyedBy,
  isLeftover,
  type Plan,
  parentsOf,
  type Step,
} from '../../plan/index.ts';
import type { ResourceRecord, StackRecord } from '../../state/index.ts';
import { hasProtections, isExternal } from '../../state/index.ts';
import { objectTypeOf } from '../../tree/index.ts';
import type { Guard, GuardContext } from './guard.ts';
import { protectionOf } from './losses.ts';

interface Exemptions {
  /** Other stacks' plans, which are carried out before this one. */
  readonly earlier?: readonly Plan[];
  /** Refuse only harm to protected objects. As in Heat, the service's API deletes anything else. */
  readonly onlyProtected?: boolean | undefined;
}

/** An object that another stack owns. */
interface Neighbour {
  readonly stack: StackRecord;
  readonly record: ResourceRecord;
}

/** What a step of this stack does to a neighbour. A `volume` is one that Nova deletes with its server. */
interface Harm extends Neighbour {
  readonly step: Step;
  readonly kind: 'volume' | 'deletion' | 'disconnection';
}

/**
 * Names each object of another stack that the cloud would delete or disconnect because of the plan. It refuses
 * the plan if that object is protected, retained or a volume.
 */
export function refuseHarmToOtherStacks({ earlier = [], onlyProtected = false }: Exemptions): Guard {
  return async (plan, context, found) => {
    if (!plan.steps.some(deletesFromCloud)) return;
    const gone = new Set(earlier.flatMap(({ steps }) => steps.map((step) => destroyedBy(step)?.key)));
    const all = await neighboursOf(context, (owner) => !onlyProtected || hasProtections(owner));
    const neighbours = all.filter(({ record }) => !gone.has(record.key));
    if (neighbours.length === 0) return;
    const deleted = await deletedObjects(plan.steps, new CloudObserver(context.contexts));
    const updates = earlier.flatMap(({ steps }) => steps).filter(({ action }) => action === 'update');
    const moving = new Set(updates.map(({ record }) => record?.key));
    for (const harm of harmsTo(neighbours, deleted)) {
      // A link that its own stack's plan moves is gone in time, unless the old object has to be deleted
      // first.
      if (moving.has(harm.record.key) && harm.kind !== 'volume' && harm.step.givesWay?.by !== 'deletion')
        continue;
      if (isProtected(harm) || !onlyProtected) report(harm, found);
    }
  };
}

export async function neighboursOf(
  { session: { store }, stack, contexts }: GuardContext,
  isWanted: (owner: StackRecord) => boolean = () => true,
): Promise<Neighbour[]> {
  const owners = (await store.stacks()).map(({ record }) => record);
  const objectsOf = async (owner: StackRecord): Promise<Neighbour[]> =>
    (await store.resources(owner.id))
      .filter((record) => record.kind === 'object' && !isExternal(record))
      // The state still has with the other stack what this plan moves here.
      .filter(({ key }) => !contexts.records.get(key))
      .map((record) => ({ stack: owner, record }));
  return (
    await Promise.all(owners.filter((one) => one.id !== stack.id && isWanted(one)).map(objectsOf))
  ).flat();
}

function deletesFromCloud(step: Step): boolean {
  const record = destroyedBy(step);
  return record !== undefined && objectTypeOf(record)?.create !== undefined;
}

function harmsTo(neighbours: readonly Neighbour[], deleted: ReadonlyMap<string, Step>): Harm[] {
  const exposed = new Multimap<string, Omit<Harm, 'step'>>();
  for (const one of neighbours) {
    exposed.add(one.record.phase.id ?? '', { ...one, kind: 'volume' });
    if (isLeftover(one.record)) continue;
    for (const id of parentsOf(one.record)) exposed.add(id, { ...one, kind: 'deletion' });
    for (const id of parentsOf(one.record, 'disconnectedBy'))
      exposed.add(id, { ...one, kind: 'disconnection' });
  }

  const harms = new Map<string, Harm>();
  // The loop adds to the map, since a deleted neighbour takes its own dependants along.
  const causes = new Map(deleted);
  for (const [id, step] of causes) {
    const isContent = id !== step.record?.phase.id && step.losses?.some((loss) => loss.id === id);
    for (const one of exposed.get(id)) {
      if (harms.has(one.record.key) || (one.kind === 'volume' && !isContent)) continue;
      harms.set(one.record.key, { ...one, step });
      if (one.kind === 'deletion') causes.set(one.record.phase.id ?? '', step);
    }
  }
  return [...harms.values()];
}

function isProtected({ stack: owner, record }: Neighbour): boolean {
  return protectionOf(record.address, owner) !== undefined;
}

function report(harm: Harm, found: Diagnostics): void {
  const { stack: owner, record, step, kind } = harm;
  const victim = `"${record.address}" of the stack "${owner.name}"${isProtected(harm) ? ', which is protected,' : ''}`;
  const message =
    kind === 'disconnection'
      ? `The cloud would disconnect ${victim} when "${step.address}" is deleted.`
      : `The cloud would delete ${victim} along with "${step.address}".`;
  const isRetained =
    kind === 'deletion' && record.deletionPolicy !== 'Delete' && !objectTypeOf(record)?.deletion?.isLink;
  if (isProtected(harm)) found.error('protected', message, howToKeep(harm));
  else if (kind === 'volume' || isRetained) found.error('retained', message, howToKeep(harm));
  else
    found.warn('affects-other-stack', message, {
      hint: `Update "${owner.name}" afterwards, or take it down first.`,
    });
}

function howToKeep({ stack: owner, record, step, kind }: Harm): Advice {
  if (kind === 'volume') {
    const command = `openstack server volume set --preserve-on-termination ${step.record?.phase.id} ${record.phase.id}`;
    return { hint: `To keep the volume, first run "${command}".` };
  }
  const protection = protectionOf(record.address, owner);
  if (protection !== undefined && owner.rules?.protect?.includes(protection))
    return {
      hint: `To allow it, take "${protection}" out of the "protect" of "${owner.name}" in hearth.yaml, and bring that up.`,
    };
  return protection === undefined
    ? { hint: `Keep "${step.address}" too, or let both be deleted.` }
    : { remedy: { action: 'unprotect', stack: owner.name, address: protection } };
}
