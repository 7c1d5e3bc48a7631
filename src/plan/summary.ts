import { losesData } from './guards.ts';
import { changesOf, type Plan, type StepAction } from './plan.ts';
import { type Place, type PropertyChange, placeOf, propertyChanges } from './property-changes.ts';
import type { Secrets } from './secrets.ts';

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
  readonly source: Place | undefined;
  readonly properties: readonly PropertyChange[];
}

export function summarise(plan: Plan, secrets: Secrets): PlanSummary {
  const changes = changesOf(plan).map((step) => {
    const { address, type, action, certain, reason } = step;
    return {
      resource: address,
      type,
      action,
      certain,
      reason: reason && secrets.redact(reason),
      losesData: losesData(step),
      source: placeOf(step.assessment?.desired.resource.span),
      properties: propertyChanges(step, secrets),
    };
  });
  return { changes, unchanged: plan.steps.length - changes.length };
}
