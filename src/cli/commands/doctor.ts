import { examine, type Finding } from '../../doctor/index.ts';
import { EXIT } from '../exit.ts';
import type { CloudFlags } from '../flags.ts';
import { count, oneLine, printJson, stdout } from '../output/terminal.ts';
import { sessionOptions } from './session.ts';

const TONES = { ok: 'green', limited: 'yellow', failed: 'red' } as const;
const STATUS_WIDTH = 'limited'.length;

export async function doctor(flags: CloudFlags): Promise<void> {
  const checkup = await examine(sessionOptions(flags));
  const { findings } = checkup;
  const failed = findings.filter(({ status }) => status === 'failed').length;
  if (failed > 0) process.exitCode = EXIT.failure;
  if (flags.json) return printJson(checkup);

  for (const area of new Set(findings.map((finding) => finding.area))) {
    stdout.line(stdout.paint('bold', area.toUpperCase()));
    for (const finding of findings.filter((each) => each.area === area)) printFinding(finding);
  }
  stdout.line(failed > 0 ? `\n${count(failed, 'check')} failed.` : '\nNo check failed.');
}

function printFinding({ status, message, hint, unavailable = [] }: Finding): void {
  stdout.line(`  ${stdout.paint(TONES[status], status.padEnd(STATUS_WIDTH))}  ${oneLine(message)}`);
  const notes = [unavailable.length > 0 && `Will not work: ${unavailable.join(', ')}.`, hint];
  for (const note of notes) if (note) stdout.line(`  ${' '.repeat(STATUS_WIDTH)}  ${oneLine(note)}`);
}
