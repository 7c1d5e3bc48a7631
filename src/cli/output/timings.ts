import type { TimingReport } from '../../operations/index.ts';
import { columns, count, stderr } from './terminal.ts';

/** Of a longer critical path, only the longest steps are shown. */
const STEPS_SHOWN = 20;

export function printTimings({ phases, criticalPath, requests }: TimingReport): void {
  const total = phases.reduce((sum, phase) => sum + phase.seconds, 0);
  printSection(
    `Time: ${seconds(total)}`,
    phases.map((phase) => [phase.name, seconds(phase.seconds)]),
  );

  const byLength = criticalPath.toSorted((left, right) => right.end - right.start - (left.end - left.start));
  const longest = new Set(byLength.slice(0, STEPS_SHOWN));
  const cut = longest.size < criticalPath.length ? `, of which the ${STEPS_SHOWN} longest` : '';
  printSection(
    `Critical path: ${count(criticalPath.length, 'step')}${cut}`,
    criticalPath
      .filter((step) => longest.has(step))
      .map(({ action, hook, address, start, end }) => [
        hook ?? action,
        address,
        `at ${seconds(start)}`,
        seconds(end - start),
      ]),
  );

  printSection(
    `API calls: ${requests.reduce((sum, each) => sum + each.count, 0)}`,
    requests.map((each) => [each.kind, String(each.count), `${seconds(each.seconds)} in all`]),
  );
}

function printSection(heading: string, rows: readonly string[][]): void {
  stderr.line(['', stderr.paint('bold', heading), ...columns(rows).map((line) => `  ${line}`)].join('\n'));
}

function seconds(amount: number): string {
  return `${amount.toFixed(2)} s`;
}
