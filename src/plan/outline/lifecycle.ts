import { listed } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { describeStateChange, type StateChange } from '../state-changes.ts';
import type { PlanSummary } from '../summary.ts';
import { type Line, line } from './line.ts';

const MOST_NAMES = 8;

export function stateChangeLine(change: StateChange): Line {
  return line(0, {
    text: `> ${describeStateChange(change)}`,
    tone: change.action === 'unprotect' ? 'red' : 'cyan',
  });
}

/** What the plan does not do, though the template or the cloud asks for it. */
export function omissionLines({ leftOut, ignored }: PlanSummary): Line[] {
  const names = (some: readonly { readonly resource: string }[]): string =>
    listed(
      some.map(({ resource }) => resource),
      MOST_NAMES,
    );
  return [
    ...groupBy(leftOut, ({ action }) => action).map(
      (some) => `Left out, to ${some[0].action} later: ${names(some)}.`,
    ),
    ...groupBy(ignored, ({ properties }) => properties.join()).map(
      (some) =>
        `Ignored, as hearth.yaml asks: the new ${listed(some[0].properties, MOST_NAMES)} of ${names(some)}.`,
    ),
  ].map((text) => line(0, { text, tone: 'yellow' }));
}
