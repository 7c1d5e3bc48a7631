import { type Diagnostic, type Diagnostics, isError } from '../document/index.ts';
import type { Plan } from '../plan/index.ts';
import { memberlessStacks } from '../plan/index.ts';

/**
 * Adds to `found` what validating says and planning has not. A plan knows more values, so it has the last
 * word on errors, unless it holds a nested stack that it could not look into.
 */
export function addToPlan(findings: readonly Diagnostic[], plan: Plan, found: Diagnostics): void {
  const said = new Set([...found.all, ...plan.warnings].map(gist));
  const isPartial = memberlessStacks(plan).length > 0;
  for (const finding of findings) {
    if (isError(finding) ? isPartial : !said.has(gist(finding))) found.add(finding);
  }
}

function gist({ code, message }: Diagnostic): string {
  return `${code} ${message}`;
}
