import type { Paint } from '../../document/index.ts';
import { type DriftReport, detectDrift, driftedLines, stoppedLine } from '../../operations/index.ts';
import { EXIT } from '../exit.ts';
import type { CloudFlags } from '../flags.ts';
import { renderLine } from '../output/lines.ts';
import { withSuggestedFlags } from '../output/suggestions.ts';
import { count, oneLine, stderr, stdout } from '../output/terminal.ts';
import { forEachStack } from './each-stack.ts';
import { inSession } from './session.ts';

export function drift(key: string | undefined, flags: CloudFlags): Promise<void> {
  return forEachStack(key, flags, async (subject) => {
    const { name } = subject;
    const report = await inSession(subject.flags, async (session) =>
      key === undefined && (await session.store.stacks(name)).length === 0
        ? undefined
        : detectDrift(session, name),
    );
    if (!report) return void stderr.line(`There is no stack "${name}".`);
    if (!flags.json) stdout.line(renderDrift(report, subject.key ?? subject.name, stdout.paint));
    if (report.drifted.length > 0) process.exitCode = EXIT.changes;
    return report;
  });
}

function renderDrift({ stack, drifted, stopped, unchanged }: DriftReport, key: string, paint: Paint): string {
  const mentions = stopped.map((one) => renderLine(stoppedLine(one), paint));
  if (drifted.length === 0) {
    const otherwise = stopped.length > 0 ? 'otherwise ' : '';
    return [
      ...mentions,
      `No drift: "${stack}" has ${count(unchanged, 'object')}, each ${otherwise}as it was left.`,
    ].join('\n');
  }
  const lasting = drifted.flatMap(({ resource, beyondRepair = [] }) =>
    beyondRepair.map((property) =>
      oneLine(
        `The "${property}" of "${resource}" cannot be put back. Write its present value into the template.`,
      ),
    ),
  );
  const isRepairable = drifted.some(
    ({ state, properties, beyondRepair = [] }) => state === 'gone' || properties.length > beyondRepair.length,
  );
  const advice = [
    ...lasting,
    isRepairable &&
      `"hearth up ${key} --existing --fix-drift" puts right what ${lasting.length > 0 ? 'else ' : ''}is changed or gone.`,
    drifted.some(({ state }) => state === 'broken') &&
      `After "hearth check ${key}", the next "up" replaces what is broken.`,
  ];
  const summary = paint(
    'bold',
    `Drift in "${stack}": ${drifted.length} of ${count(drifted.length + unchanged, 'object')}.`,
  );
  return [
    ...drifted.flatMap(driftedLines).map((line) => renderLine(line, paint)),
    ...mentions,
    '',
    summary,
    ...advice.flatMap((line) => (line ? withSuggestedFlags(line) : [])),
  ].join('\n');
}
