import type { Place } from '../document/index.ts';
import type { Content } from '../resources/index.ts';
import type { Secrets } from '../tree/index.ts';
import { losesData } from './harm.ts';
import { changesOf, type GivingWay, type Plan, type Step, type StepAction } from './plan.ts';
import { type PropertyChange, placeOf, propertyChanges } from './property-changes.ts';

/** A plan as people and programs see it: plain data, with secrets masked. */
export interface PlanSummary {
  readonly changes: readonly Change[];
  readonly unchanged: number;
}

export interface Change {
  readonly resource: string;
  readonly type: string;
  readonly action: StepAction;
  readonly certain: boolean;
  readonly reason: string | undefined;
  readonly losesData: boolean;
  readonly losses: readonly Loss[];
  readonly givesWay: GivingWay | undefined;
  readonly source: Place | undefined;
  readonly properties: readonly PropertyChange[];
}

export type Loss = Pick<Content, 'kind' | 'id' | 'what'>;

export function summarise(plan: Plan, secrets: Secrets): PlanSummary {
  const changes = changesOf(plan).map((step) => {
    const { address, type, action, certain, losses = [], givesWay } = step;
    const reason = reasonOf(step);
    return {
      resource: address,
      type,
      action,
      certain,
      reason: reason && secrets.redact(reason),
      losesData: losesData(step),
      losses: losses.map(({ kind, id, what }) => ({ kind, id: secrets.redact(id), what })),
      givesWay: givesWay && { ...givesWay, claim: secrets.redact(givesWay.claim) },
      source: placeOf(step.span),
      properties: propertyChanges(step, secrets),
    };
  });
  return { changes, unchanged: plan.steps.length - changes.length };
}

function reasonOf({ action, reason, goesWith }: Step): string | undefined {
  if (!goesWith || (action === 'replace' && reason)) return reason;
  return `the cloud deletes it along with "${goesWith.address}"`;
}

/** A change's losses in words, such as "its root disk is erased". */
export function lossRemarks({ certain, losses }: Change): string[] {
  return losses.map(
    ({ kind, what }) => `${what} ${certain ? 'is' : 'may be'} ${kind === 'data' ? 'lost' : 'erased'}`,
  );
}

/** Says so if the old object does not wait until the end of the run, as others do. */
export function orderRemarks({ resource, givesWay }: Change): string[] {
  if (!givesWay) return [];
  const { by, to, claim, certain } = givesWay;
  const needer = to === resource ? 'its replacement' : `"${to}"`;
  const subject = to === resource ? 'the old object' : 'it';
  if (by === 'release')
    return [`${subject} ${certain ? 'first gives' : 'may first give'} up ${claim}, for ${needer}`];
  return [`${subject} ${certain ? 'is' : 'may be'} deleted first, since ${needer} needs ${claim}`];
}
