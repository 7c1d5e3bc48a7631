import pLimit from 'p-limit';
import { type Diagnostic, printable } from '../../document/index.ts';
import { newStopper, type OperationOptions } from '../../engine/index.ts';
import {
  hasChanges,
  type Preview,
  reportOf,
  type Session,
  type SessionOptions,
  Timings,
  withSession,
  withSessions,
} from '../../operations/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import type { LockHolder } from '../../store/index.ts';
import { EXIT } from '../exit.ts';
import type { CloudFlags, RunFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { renderPlans } from '../output/plan.ts';
import { Progress } from '../output/progress.ts';
import { stderr } from '../output/terminal.ts';
import { printTimings } from '../output/timings.ts';
import { whileListening } from './listening.ts';
import { terminalPrompter } from './prompts.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** A project has a session for each of its stacks. */
let hasNamedSandbox = false;

export function inSession<T>(
  flags: CloudFlags,
  work: (session: Session) => Promise<T>,
  watchers: Pick<SessionOptions, 'onEvent' | 'timings' | 'prompter'> = {},
): Promise<T> {
  return withSession({ ...sessionOptions(flags), ...watchers }, work);
}

export function sessionOptions(flags: CloudFlags): SessionOptions {
  loadPluginsFrom(process.env);
  if (flags.sandbox && !hasNamedSandbox)
    stderr.line(stderr.paint('cyan', 'Using the sandbox: a simulated OpenStack on this machine.'));
  hasNamedSandbox ||= Boolean(flags.sandbox);
  const debug = flags.debug ? (line: string) => stderr.line(stderr.paint('dim', line)) : undefined;
  const { osCloud: cloud, sandbox, database, pinnedProject, wait = 0 } = flags;
  const lockWait = {
    milliseconds: wait === true ? Number.POSITIVE_INFINITY : wait * 60_000,
    onWait: nameHolder,
  };
  const watchers = { debug, prompter: terminalPrompter(), onRefusal: showRefusedPlan };
  const place = flags.backups ?? process.env.HEARTH_BACKUPS;
  const backups = place
    ? { place, onFailure: (warning: Diagnostic) => printDiagnostics([warning]) }
    : undefined;
  return { env: process.env, cloud, sandbox, database, pinnedProject, lockWait, backups, ...watchers };
}

function showRefusedPlan(preview: Preview): void {
  if (hasChanges(preview)) stderr.line(`${renderPlans([reportOf(preview)], stderr.paint)}\n`);
}

function nameHolder({ user, host, pid, since }: LockHolder): void {
  const who = printable(`${user} on ${host} (process ${pid})`);
  stderr.line(`Waiting for ${who}, who has held the stack since ${new Date(since).toISOString()}.`);
}

/** A session that shows its progress, and stops cleanly on Ctrl-C. */
export function inRun<T>(
  name: string,
  flags: RunFlags,
  work: (session: Session, options: OperationOptions, progress: Progress) => Promise<T>,
): Promise<T> {
  return inRuns([{ name, flags }], flags, ([session], ...rest) => work(session as Session, ...rest));
}

/** As `inRun`, with a session for each of the stacks. */
export async function inRuns<T>(
  stacks: readonly { readonly name: string; readonly flags: CloudFlags }[],
  flags: RunFlags,
  work: (sessions: readonly Session[], options: OperationOptions, progress: Progress) => Promise<T>,
): Promise<T> {
  const progress = await Progress.open(stacks.length > 1);
  const timings = flags.timings ? stacks.map(() => new Timings()) : [];
  const stopper = newStopper();
  const interrupt = (): void => {
    if (stopper.signal.aborted) process.exit(EXIT.killed);
    progress.say(
      'Stopping once the requests under way are answered. Ctrl-C again stops at once, which is also safe.',
    );
    stopper.abort();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    const options = { timeoutMinutes: flags.timeout, signal: stopper.signal };
    const say = (line: string): void => progress.say(line);
    const inTurn = flags.parallelism === undefined ? undefined : pLimit(flags.parallelism);
    const watched = stacks.map(
      (stack, index): SessionOptions => ({
        ...sessionOptions(stack.flags),
        inTurn,
        timings: timings[index],
        prompter: terminalPrompter(() => progress.pause(), stopper.signal),
        onEvent(event) {
          progress.add(stack.name, event);
          timings[index]?.add(event);
        },
      }),
    );
    return await withSessions(watched, (sessions) => {
      for (const one of timings) one.beginPlanning();
      for (const [index, { name }] of stacks.entries())
        progress.outlook.follow(name, sessions[index] as Session);
      return whileListening(sessions, flags, say, (listening) => work(listening, options, progress));
    });
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    progress.pause();
    for (const one of timings) printTimings(one.report());
  }
}

/** As `inSession`, with a session for each of the stacks. */
export function inSessions<T>(
  stacks: readonly { readonly flags: CloudFlags }[],
  work: (sessions: readonly Session[]) => Promise<T>,
): Promise<T> {
  return withSessions(
    stacks.map(({ flags }) => sessionOptions(flags)),
    work,
  );
}
