import type { FilePosition, PlainObject } from '../document/index.ts';
import type { Content } from '../resources/index.ts';
import { hasBeenReady } from '../state/index.ts';
import type { Secrets } from '../tree/index.ts';
import { type Cause, Causes } from './causes.ts';
import { losesData } from './harm.ts';
import { lossImpacts } from './impacts.ts';
import { StepNesting } from './nesting.ts';
import {
  changesOf,
  type GivingWay,
  leftOutOf,
  type Plan,
  type Step,
  type StepAction,
  type StepImpact,
} from './plan.ts';
import { type PropertyChange, placeOf, propertyChanges, wholeProperties } from './property-changes.ts';
import type { StateChange } from './state-changes.ts';

/** A plan as people and programs see it: plain data, with secrets masked. */
export interface PlanSummary {
  readonly changes: readonly Change[];
  readonly unchanged: number;
  /** What the rules of `hearth.yaml` change before any resource does. */
  readonly stateChanges: readonly StateChange[];
  /** The changes that `--only` and `--exclude` leave for a later run. */
  readonly leftOut: readonly Pick<Change, 'resource' | 'type' | 'action'>[];
  /** The changes that `ignore_changes` holds back. */
  readonly ignored: readonly { readonly resource: string; readonly properties: readonly string[] }[];
}

export interface Change {
  readonly resource: string;
  readonly type: string;
  readonly action: StepAction;
  readonly certain: boolean;
  readonly reason: string | undefined;
  /** The step deletes an old object, whose resource has another already. */
  readonly alreadyReplaced: boolean;
  readonly losesData: boolean;
  readonly losses: readonly Loss[];
  readonly givesWay: GivingWay | undefined;
  readonly sideEffects: readonly string[];
  readonly source: FilePosition | undefined;
  /** The properties that are set or changed. */
  readonly properties: readonly PropertyChange[];
  /** All the object's properties. Null where there is no object, and for a nested stack. */
  readonly before: PlainObject | null;
  readonly after: PlainObject | null;
  readonly impacts: readonly StepImpact[];
  readonly cause: Cause | undefined;
  /** For a resource in a group, its address with `*` for each member's name. */
  readonly pattern: string | undefined;
  /** For a nested stack whose members change, those of `properties` that it only passes on to the members. */
  readonly passedOn: readonly string[] | undefined;
}

export type Loss = Pick<Content, 'kind' | 'id' | 'what'>;

export const ALREADY_REPLACED = 'the old one, already replaced';

export function summarise(plan: Plan, secrets: Secrets): PlanSummary {
  const causes = new Causes(plan.steps);
  const nesting = new StepNesting(plan.steps);
  const inService = new Set(
    plan.steps.flatMap(({ address, record, target }) => (record && target ? address : [])),
  );
  const changes = changesOf(plan).map((step) => {
    const { address, type, action, certain, losses = [], givesWay } = step;
    const alreadyReplaced = action === 'delete' && inService.has(address) && isOldObject(step);
    const reason = alreadyReplaced ? (reasonOf(step) ?? ALREADY_REPLACED) : reasonOf(step);
    const properties = propertyChanges(step, secrets);
    const impacts = step.impacts ?? lossImpacts(step);
    return {
      resource: address,
      type,
      action,
      certain,
      reason: reason && secrets.redact(reason),
      alreadyReplaced,
      losesData: losesData(step),
      losses: losses.map(({ kind, id, what }) => ({ kind, id: secrets.redact(id), what })),
      givesWay: givesWay && { ...givesWay, claim: secrets.redact(givesWay.claim) },
      sideEffects: (step.sideEffects ?? []).map((effect) => secrets.redact(effect)),
      source: placeOf(step.span),
      properties,
      ...wholeProperties(step, secrets),
      impacts: impacts.map((impact) => ({ ...impact, what: impact.what && secrets.redact(impact.what) })),
      cause: causes.of(step),
      pattern: nesting.patternOf(address),
      passedOn: nesting.passedOn(
        address,
        properties.map(({ name }) => name),
      ),
    };
  });
  const leftOut = leftOutOf(plan).map(({ address, type, leftOut: action = 'keep' }) => ({
    resource: address,
    type,
    action,
  }));
  const ignored = plan.steps.flatMap(({ address, ignored: properties = [] }) =>
    properties.length > 0 ? { resource: address, properties } : [],
  );
  return {
    changes,
    unchanged: plan.steps.length - changes.length - leftOut.length,
    stateChanges: [],
    leftOut,
    ignored,
  };
}

/** The record's role does not tell: a run that died in mid-replacement leaves the old one current. */
function isOldObject({ record, target }: Step): boolean {
  return !target && record !== undefined && hasBeenReady(record.phase);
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

/** What becomes of the old object, where the action does not say it all. */
export function orderRemarks(change: Change): string[] {
  return [...givingWayRemarks(change), ...change.sideEffects];
}

/** A remark if the old object goes, or releases a claim, before the end of the run. */
function givingWayRemarks({ resource, givesWay }: Change): string[] {
  if (!givesWay) return [];
  const { by, to, claim, certain } = givesWay;
  const needer = to === resource ? 'its replacement' : `"${to}"`;
  const subject = to === resource ? 'the old object' : 'it';
  if (by === 'release')
    return [`${subject} ${certain ? 'first gives' : 'may first give'} up ${claim}, for ${needer}`];
  return [`${subject} ${certain ? 'is' : 'may be'} deleted first, since ${needer} needs ${claim}`];
}
