import { containsUnknown, identical } from '../document/index.ts';
import { isWithin } from '../state/index.ts';
import { changesOf, destroyedBy, memberlessStacks, type Plan, removesObject, type Step } from './plan.ts';

/** Describes the first thing that `plan` does and `approved` did not show, if there is any. */
export function beyondApproval(plan: Plan, approved: Plan): string | undefined {
  const byRecord = new Map(approved.steps.map((step) => [step.record?.key, step]));
  const byAddress = new Map(approved.steps.flatMap((step) => (step.target ? [[step.address, step]] : [])));
  const undecided = memberlessStacks(approved).filter(({ action }) => action !== 'keep');

  for (const step of changesOf(plan)) {
    const shown = step.record ? byRecord.get(step.record.key) : byAddress.get(step.address);
    if (!shown && !step.record && undecided.some(({ address }) => isWithin(step.address, address))) continue;
    const excess = shown ? excessOf(step, shown) : `has to be ${PARTICIPLES[step.action]}`;
    if (excess) return `"${step.address}" ${excess}`;
  }
  return undefined;
}

const PARTICIPLES: Readonly<Record<Step['action'], string>> = {
  create: 'created',
  import: 'imported',
  keep: 'kept',
  update: 'updated',
  replace: 'replaced',
  delete: 'deleted',
  forget: 'forgotten',
};

function excessOf(step: Step, shown: Step): string | undefined {
  const isWorse =
    shown.action === 'keep' ||
    (removesObject(step) && !removesObject(shown)) ||
    (destroyedBy(step) && !destroyedBy(shown));
  if (isWorse) return `has to be ${PARTICIPLES[step.action]}`;

  const loss = step.losses?.find(({ kind }) => !shown.losses?.some((other) => other.kind === kind));
  if (loss) return `would lose ${loss.what}`;

  for (const [key, value] of step.target?.properties ?? []) {
    const planned = shown.target?.properties.get(key);
    if (planned === undefined || containsUnknown(planned) || containsUnknown(value)) continue;
    if (!identical(planned, value)) return `gets another value for "${key}"`;
  }
  return undefined;
}
