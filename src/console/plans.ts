import { commandHint, counted, listed } from '../document/index.ts';
import {
  detectDrift,
  driftedLines,
  hasChanges,
  type Preview,
  type Session,
  stoppedLine,
} from '../operations/index.ts';
import { headlinesOf, markRenewalNote, outlineOf } from '../plan/index.ts';
import type * as Wire from './wire.ts';

const MOST_SUBJECTS = 8;

export interface LookedAtPlan {
  readonly preview: Preview;
  /** What it was made from. */
  readonly inputs: Wire.NamedTexts;
}

export function planOf({ preview, inputs }: LookedAtPlan): Wire.Plan {
  const { values, resources, omissions, totals } = outlineOf(preview);
  return {
    inputs,
    headlines: headlinesOf([preview]).map(
      ({ sentence, subjects }) => `${sentence}: ${listed(subjects, MOST_SUBJECTS)}`,
    ),
    warnings: [
      ...preview.warnings.map((warning) => [warning.message, commandHint(warning)].filter(Boolean).join(' ')),
      ...markRenewalNote(preview),
    ],
    sections: [...values, ...resources, ...omissions].map(({ lines }) => lines),
    summary: hasChanges(preview) ? `Plan: ${totals}.` : 'No changes.',
  };
}

export async function driftOf(session: Session, stack: string): Promise<Wire.Drift> {
  const { drifted, stopped, unchanged } = await detectDrift(session, stack);
  const objects = counted(drifted.length + unchanged, 'object');
  return {
    sections: [...drifted.map(driftedLines), ...stopped.map((one) => [stoppedLine(one)])],
    summary: drifted.length > 0 ? `Drift in ${drifted.length} of ${objects}.` : `No drift in ${objects}.`,
  };
}
