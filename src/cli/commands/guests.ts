import { readMetadata, scaleStack, signalResource } from '../../operations/index.ts';
import { parseSignal } from '../../resources/index.ts';
import { toAddress } from '../../state/index.ts';
import type { ExportFlags, RunFlags } from '../flags.ts';
import { printValueAsJson } from '../output/outputs.ts';
import { oneLine, printJson, stderr } from '../output/terminal.ts';
import { inRun, inSession } from './session.ts';

export async function metadata(stack: string, resource: string, flags: ExportFlags): Promise<void> {
  printValueAsJson(
    await inSession(flags, (session) =>
      readMetadata(session, stack, toAddress(resource), flags.showSecrets ?? false),
    ),
  );
}

export async function signal(stack: string, resource: string, text: string, flags: RunFlags): Promise<void> {
  const body = parseSignal(text);
  const taken = await inRun(stack, flags, async (session, options) => {
    const isTaken = await signalResource(session, stack, toAddress(resource), body);
    await scaleStack(session, stack, options);
    return isTaken;
  });
  stderr.line(
    oneLine(taken ? `"${resource}" has the signal.` : `"${resource}" was not waiting for a signal.`),
  );
  if (flags.json) printJson({ taken });
}
