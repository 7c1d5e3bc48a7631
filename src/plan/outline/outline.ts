import { counted, listed } from '../../document/index.ts';
import type { PlanSummary } from '../summary.ts';
import type { ValueChange, ValueChanges } from '../value-changes.ts';
import { changesOnlyInside, LOOKS } from './entries.ts';
import { foldMembers } from './folding.ts';
import { omissionLines, stateChangeLine } from './lifecycle.ts';
import type { Line } from './line.ts';
import { valueChangeLines } from './values.ts';

const MOST_RENEWALS_NAMED = 8;

/** One change, or one that several members share. Its first line is its heading. */
export interface Section {
  readonly lines: readonly Line[];
  /** The change destroys, replaces or opens something, so it is the last to be left out for lack of room. */
  readonly isGrave: boolean;
}

/** One stack's plan, put in order and into words, for any printer. */
export interface Outline {
  readonly values: readonly Section[];
  readonly resources: readonly Section[];
  /** What is left out or ignored. It is shown even if nothing changes. */
  readonly omissions: readonly Section[];
  /** Such as "2 to update, 5 unchanged". */
  readonly totals: string;
}

export function outlineOf(plan: PlanSummary & ValueChanges): Outline {
  const shown = plan.changes.filter((change) => !changesOnlyInside(change));
  const totals = Object.keys(LOOKS).flatMap((action) => {
    const total = shown.filter((change) => change.action === action).length;
    return total > 0 ? `${total} to ${action}` : [];
  });
  if (totals.length === 0)
    for (const [noun, { length }] of byNoun(plan))
      if (length > 0) totals.push(`${counted(length, noun)} to change`);
  if (plan.stateChanges.length > 0)
    totals.push(`${counted(plan.stateChanges.length, 'change')} to the state`);
  if (plan.leftOut.length > 0) totals.push(`${plan.leftOut.length} left out`);
  const unchanged = plan.unchanged + plan.changes.length - shown.length;
  if (unchanged > 0) totals.push(`${unchanged} unchanged`);
  return {
    values: [
      ...plan.stateChanges.map((change) => ({ lines: [stateChangeLine(change)], isGrave: true })),
      ...valueSections(plan),
    ],
    omissions: omissionLines(plan).map((one) => ({ lines: [one], isGrave: true })),
    resources: foldMembers(shown, plan.changes).map(({ changes, lines }) => ({
      lines,
      isGrave: changes.some(
        ({ action, impacts }) => impacts.length > 0 || !['create', 'update'].includes(action),
      ),
    })),
    totals: totals.join(', '),
  };
}

export function valueSections(plan: ValueChanges): Section[] {
  return byNoun(plan).flatMap(([noun, changes]) =>
    changes.map((change) => ({ lines: valueChangeLines(noun, change), isGrave: false })),
  );
}

function byNoun(plan: ValueChanges): [string, readonly ValueChange[]][] {
  return Object.entries({ parameter: plan.parameterChanges, output: plan.outputChanges });
}

/** The sentence about the marks that the run renews, if it renews any. */
export function markRenewalNote({ renewedMarks }: { readonly renewedMarks: readonly string[] }): string[] {
  if (renewedMarks.length === 0) return [];
  const named = listed(renewedMarks, MOST_RENEWALS_NAMED);
  return [
    `Hearth's mark is renewed on ${counted(renewedMarks.length, 'object')}, so that a lost state can be recovered: ${named}.`,
  ];
}
