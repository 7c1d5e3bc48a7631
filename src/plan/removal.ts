import type { ResourceRecord } from '../state/index.ts';
import { intentOf, isExternal } from '../state/index.ts';
import type { Observer, Records } from '../tree/index.ts';
import { objectTypeOf } from '../tree/index.ts';
import { traceEffects } from './effects.ts';
import type { Plan, Step } from './plan.ts';

/** Whether the object stays in the cloud when it leaves the stack with the others that are `leaving`. */
export function isRetained(
  record: ResourceRecord,
  records: Records,
  leaving: (key: string) => boolean,
): boolean {
  if (isExternal(record) || record.deletionPolicy === 'Retain') return true;
  const owner = records.parentOf(record);
  return owner !== undefined && leaving(owner.key) && isRetained(owner, records, leaving);
}

/**
 * The steps that remove the objects which no resource wants. A record whose object was never made needs no
 * step.
 */
export function removalSteps(
  unwanted: readonly ResourceRecord[],
  records: Records,
  leaving: (key: string) => boolean,
): Step[] {
  return unwanted
    .filter(({ phase }) => phase.id !== undefined || intentOf(phase) !== undefined)
    .map((record) => {
      const retained = isRetained(record, records, leaving);
      return {
        address: record.address,
        type: record.declaredType,
        action: retained ? 'forget' : 'delete',
        certain: true,
        reason: retained ? 'it stays in the cloud' : whyDeleted(record),
        differences: [],
        record,
      };
    });
}

/** Checks again on an object that seemed to have vanished. Deleting it is a loss only if it has turned up. */
export async function lookAgain(step: Step, observer: Observer): Promise<Step> {
  const { action, record } = step;
  if (action !== 'delete' || record?.role !== 'replaced' || !record.seemedVanished) return step;
  return { ...step, hasVanished: (await observer.read(record)) === undefined };
}

/** The plan that takes a whole stack down. It needs no template. */
export async function planRemoval(records: Records, observer: Observer): Promise<Plan> {
  const { steps } = await traceEffects(
    removalSteps(records.all, records, () => true),
    observer,
  );
  return { purpose: { is: 'destroy' }, steps, displaced: new Map(), warnings: [], vetted: [] };
}

function whyDeleted(record: ResourceRecord): string | undefined {
  if (intentOf(record.phase)) return 'if an interrupted run made it';
  if (record.deletionPolicy === 'Snapshot' && objectTypeOf(record)) return 'a copy is saved first';
  return record.role === 'replaced' ? 'an earlier run replaced it' : undefined;
}
