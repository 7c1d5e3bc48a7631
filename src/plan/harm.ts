import type { Content } from '../resources/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import { hasBeenReady } from '../state/index.ts';
import type { Step } from './plan.ts';
import { destroyedBy } from './plan.ts';

export function losesData(step: Step): boolean {
  return dataLostBy(step).length > 0;
}

/** Whether the step replaces, erases or deletes something that the stack has had in use, or may. */
export function harms(step: Step): boolean {
  const record = destroyedBy(step) ?? (step.goesWith && step.record);
  return Boolean(step.losses?.length) || (record !== undefined && !isLeftover(record));
}

/** Whether a failed run left the object behind. Clearing it away is no loss, and protection must not prevent that. */
export function isLeftover(record: ResourceRecord): boolean {
  return (record.role === 'replaced' && !record.seemedVanished) || !hasBeenReady(record.phase);
}

export function dataLostBy({ losses = [] }: Step): Content[] {
  return losses.filter(({ kind }) => kind === 'data');
}
