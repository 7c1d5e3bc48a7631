import type { Diagnostic, DiagnosticCode } from '../../document/index.ts';
import { groupBy } from '../../graph/index.ts';
import { count } from './terminal.ts';

/** These are about how a template is written, not about what a run does, so every run would repeat them. */
const ROUTINE: readonly DiagnosticCode[] = [
  'deprecated-attribute',
  'deprecated-property',
  'deprecated-type',
  'unused-parameter',
];

export function isRoutine({ code }: Diagnostic): boolean {
  return ROUTINE.includes(code);
}

/** Such as `3 warnings do not affect this run (2 deprecated-property, 1 unused-parameter).` */
export function routineSummary(warnings: readonly Diagnostic[]): string {
  const kinds = groupBy(warnings, ({ code }) => code).map((alike) => `${alike.length} ${alike[0].code}`);
  const [verb, them] = warnings.length === 1 ? ['does', 'it'] : ['do', 'them'];
  const total = count(warnings.length, 'warning');
  return `${total} ${verb} not affect this run (${kinds.join(', ')}). "hearth plan" shows ${them}.`;
}
