import { type DiagnosticData, diagnosticData } from '../document/index.ts';
import type { Preview } from './proposal.ts';

/** One stack's plan as JSON data, with secrets masked. `--json` prints it, and every other form is made from it. */
export interface PlanReport extends Omit<Preview, 'warnings'> {
  readonly warnings: readonly DiagnosticData[];
}

export function reportOf(preview: Preview): PlanReport {
  return { ...preview, warnings: preview.warnings.map(diagnosticData) };
}

/** Whether applying the plan would change anything. */
export function hasChanges({
  changes,
  parameterChanges,
  outputChanges,
  stateChanges,
}: Omit<PlanReport, 'warnings'>): boolean {
  return changes.length + parameterChanges.length + outputChanges.length + stateChanges.length > 0;
}
