import { fail, toJson } from '../../document/index.ts';
import {
  cancelRun,
  clearHook,
  commandPolicy,
  destinationOf,
  execute,
  exportStack,
  openStack,
  refuseLosingSecrets,
  type Session,
  type StackView,
  showStack,
} from '../../operations/index.ts';
import type { StackRequest } from '../../state/index.ts';
import { ROOT, toAddress } from '../../state/index.ts';
import type { CloudFlags, ExportFlags, MarkFlags, RunFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { printValueAsJson } from '../output/outputs.ts';
import { writeJsonDurably } from '../output/results.ts';
import { oneLine, printJson, stderr } from '../output/terminal.ts';
import { confirm } from './prompts.ts';
import { inRun, inSession } from './session.ts';

export const check = runner({ kind: 'check' });
export const suspend = runner({ kind: 'suspend' });
export const resume = runner({ kind: 'resume' });

export function markUnhealthy(stack: string, resource: string, flags: MarkFlags): Promise<void> {
  const { reset = false, reason = reset ? '' : 'It was marked unhealthy.' } = flags;
  const done = reset
    ? `"${resource}" is not marked.`
    : `"${resource}" is marked. "hearth plan" shows what follows.`;
  return act(stack, flags, done, (session) =>
    execute(
      session,
      stack,
      { kind: 'mark', address: toAddress(resource), isHealthy: reset, reason },
      commandPolicy(),
    ),
  );
}

export function cancel(stack: string, flags: CloudFlags & { readonly rollback?: boolean }): Promise<void> {
  return act(stack, flags, 'The run has been asked to stop.', (session) =>
    cancelRun(session, stack, flags.rollback ?? false),
  );
}

export function clear(stack: string, resource: string, flags: CloudFlags): Promise<void> {
  return act(stack, flags, `"${resource}" goes on.`, (session) =>
    clearHook(session, stack, toAddress(resource)),
  );
}

export function protect(
  stack: string,
  resource: string | undefined,
  isProtected: boolean,
  flags: CloudFlags,
): Promise<void> {
  const done = `"${resource ?? stack}" is ${isProtected ? 'now' : 'no longer'} protected.`;
  return act(stack, flags, done, (session) =>
    execute(
      session,
      stack,
      { kind: 'protect', address: toAddress(resource ?? ROOT), isProtected },
      commandPolicy(),
    ),
  );
}

export async function exportAll(stack: string, flags: ExportFlags): Promise<void> {
  printValueAsJson(
    await inSession(flags, async (session) =>
      exportStack(await openStack(session, stack), flags.showSecrets ?? false),
    ),
  );
}

export function abandon(stack: string, flags: ExportFlags): Promise<void> {
  const reveal = flags.showSecrets ?? false;
  return inSession(flags, async (session) => {
    const handOver = async (view: StackView): Promise<void> => {
      if (!reveal) await refuseLosingSecrets(view);
      const exported = await exportStack(view, reveal);
      await confirm(
        `Forget the stack "${stack}", and leave its objects in the cloud?`,
        destinationOf(session),
        flags,
      );
      const problem = await writeJsonDurably(toJson(exported, { indent: 2, unicode: true }));
      if (problem) fail('unwritable-output', `The export was not written, so the stack "${stack}" is kept.`);
    };
    const { warnings = [] } = await execute(
      session,
      stack,
      { kind: 'abandon' },
      { ...commandPolicy(), handOver },
    );
    printDiagnostics(warnings);
  });
}

function runner(request: StackRequest): (stack: string, flags: RunFlags) => Promise<void> {
  return (stack, flags) =>
    inRun(stack, flags, async (session, options) => {
      await execute(session, stack, request, commandPolicy(), options);
      if (flags.json) printJson(await showStack(session, stack));
    });
}

function act(
  stack: string,
  flags: CloudFlags,
  done: string,
  work: (session: Session) => Promise<unknown>,
): Promise<void> {
  return inSession(flags, async (session) => {
    await work(session);
    stderr.line(oneLine(done));
    if (flags.json) printJson(await showStack(session, stack));
  });
}

export async function move(stack: string, from: string, to: string, flags: CloudFlags): Promise<void> {
  const request: StackRequest = { kind: 'move', from: toAddress(from), to: toAddress(to) };
  await inSession(flags, (session) => execute(session, stack, request, commandPolicy()));
  stderr.line('Moved. Now run "hearth up" with a template that has it at its new address.');
  if (flags.json) printJson({ stack, from, to });
}
