import { renderDiagnostic, xmlAttribute, xmlText } from '../../document/index.ts';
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
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes({ name: 'hearth test', ...totals(files.flatMap(({ results }) => results)) })}>`,
    ...suites,
    '</testsuites>\n',
  ].join('\n');
}

function caseElement(file: string, { testCase: { name, span }, failures, seconds }: CaseResult): string {
  const { line } = span.source.position(span.start);
  const about = attributes({ name, classname: file, file, line, time: seconds.toFixed(3) });
  const [first] = failures;
  if (!first) return `<testcase ${about}/>`;
  const summary = attributes({ type: first.code, message: first.message });
  const details = xmlText(failures.map((failure) => renderDiagnostic(failure)).join('\n\n'));
  return `<testcase ${about}><failure ${summary}>${details}</failure></testcase>`;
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
