import { type Diagnostic, type DiagnosticCode, isError, toJson } from '../../document/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { checkInputs, outlineOf, typesIn } from '../../validate/index.ts';
import { validationReport } from '../present/validation.ts';

/** The input of a check. Like its `Verdict`, it is plain data that can be sent between threads. */
export interface Task {
  readonly inputs: StackInputs;
  /** If set, the verdict also holds the report that the validate route returns. */
  readonly report?: { readonly withNested: boolean } | undefined;
}

export interface Verdict {
  readonly findings: readonly Diagnostic[];
  /** The validation report, if the task asked for it and no finding fails validation. */
  readonly report?: { readonly json: string; readonly types: readonly string[] };
}

/**
 * The errors that do not fail validation. Heat checks properties later, since a client validates to learn
 * which parameters to ask for.
 */
const ABOUT_PROPERTIES = new Set<DiagnosticCode>([
  'missing-property',
  'unknown-property',
  'wrong-type',
  'bad-property',
  'invalid-value',
  'invalid-properties',
]);

export function failsValidation(finding: Diagnostic): boolean {
  return isError(finding) && !ABOUT_PROPERTIES.has(finding.code);
}

export function perform({ inputs, report }: Task): Verdict {
  const findings = checkInputs(inputs);
  if (!report || findings.some(failsValidation)) return { findings };
  const outline = outlineOf(inputs);
  const json = toJson(validationReport(inputs, outline, report.withNested));
  return { findings, report: { json, types: [...typesIn(outline)].map(({ type }) => type) } };
}
