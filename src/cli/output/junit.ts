import { type Diagnostic, renderDiagnostic, xmlAttribute, xmlText } from '../../document/index.ts';
import type { CaseResult } from '../../testing/index.ts';

export interface FileResults {
  readonly file: string;
  readonly results: readonly CaseResult[];
}

/** The results as JUnit XML, with a suite for each file. */
export function asJunit(files: readonly FileResults[]): string {
  const suites = files.flatMap(({ file, results }) => [
    `  <testsuite ${attributes({ name: file, ...totals(results) })}>`,
    ...results.map((result) => `    ${caseElement(file, result)}`),
    '  </testsuite>',
  ]);
  return report(totals(files.flatMap(({ results }) => results)), suites);
}

/** A report of one error, for when no case could run. */
export function refusalAsJunit(errors: readonly Diagnostic[]): string {
  const counts = { tests: 1, failures: 0, errors: 1, time: 0 };
  const about = attributes({ name: 'The tests can be read', classname: 'hearth test' });
  return report(counts, [
    `  <testsuite ${attributes({ name: 'hearth test', ...counts })}>`,
    `    <testcase ${about}>${problemElement('error', errors)}</testcase>`,
    '  </testsuite>',
  ]);
}

function report(counts: Record<string, string | number>, suites: readonly string[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes({ name: 'hearth test', ...counts })}>`,
    ...suites,
    '</testsuites>\n',
  ].join('\n');
}

function caseElement(file: string, { testCase: { name, span }, failures, seconds }: CaseResult): string {
  const { line } = span.source.position(span.start);
  const about = attributes({ name, classname: file, file, line, time: seconds.toFixed(3) });
  if (failures.length === 0) return `<testcase ${about}/>`;
  return `<testcase ${about}>${problemElement('failure', failures)}</testcase>`;
}

function problemElement(tag: 'failure' | 'error', problems: readonly Diagnostic[]): string {
  const summary = attributes({ type: problems[0]?.code ?? '', message: problems[0]?.message ?? '' });
  const details = xmlText(problems.map((problem) => renderDiagnostic(problem)).join('\n\n'));
  return `<${tag} ${summary}>${details}</${tag}>`;
}

function totals(results: readonly CaseResult[]): Record<string, string | number> {
  return {
    tests: results.length,
    failures: results.filter(({ failures }) => failures.length > 0).length,
    errors: 0,
    time: results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  };
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${xmlAttribute(String(value))}"`)
    .join(' ');
}
