import { fail, printable } from '../../document/index.ts';
import {
  compareRuns,
  listRuns,
  type RunDifference,
  type RunSummary,
  runInWords,
} from '../../operations/index.ts';
import type { HistoryFlags } from '../flags.ts';
import { oneLine, printJson, printTable, stdout } from '../output/terminal.ts';
import { inSession } from './session.ts';

export function history(
  stack: string,
  run: number | undefined,
  later: number | undefined,
  flags: HistoryFlags,
): Promise<void> {
  return inSession(flags, async (session) => {
    const runs = await listRuns(session, stack);
    if (run === undefined) return flags.json ? printJson(runs) : printRuns(runs);
    const before = later === undefined ? (runs.findLast((one) => one.run < run)?.run ?? run) : run;
    if (before === run && later === undefined && runs[0]?.run === run)
      fail('no-such-run', `Run ${run} is the first, so there is none to compare it with.`);
    const difference = await compareRuns(session, stack, [before, later ?? run], flags.showSecrets ?? false);
    return flags.json ? printJson(difference) : printDifference(difference);
  });
}

function printRuns(runs: readonly RunSummary[]): void {
  printTable(
    ['RUN', 'STARTED', 'STATUS', 'BY', 'COMMIT', 'RESOURCES'],
    runs.map((run) => {
      const { by, commit, work } = runInWords(run);
      return [String(run.run), run.startedAt, run.status, by, commit, work];
    }),
  );
}

function printDifference({ parameters, files }: RunDifference): void {
  if (parameters.length + files.length === 0) stdout.line('Their files and values are the same.');
  for (const { name, before, after } of parameters)
    stdout.line(oneLine(`${name}: ${before ?? '(not set)'} -> ${after ?? '(not set)'}`));
  for (const { name, patch } of files) {
    if (patch === null)
      stdout.line(oneLine(`${name} differs. An environment's text is shown only with --show-secrets.`));
    for (const line of printable(patch?.trimEnd() ?? '')
      .split('\n')
      .filter(Boolean))
      stdout.line(/^[+-]/.test(line) ? stdout.paint(line.startsWith('+') ? 'green' : 'red', line) : line);
  }
}
