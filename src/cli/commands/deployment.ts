import { writeFileSync } from 'node:fs';
import { Failure, fail, readSource } from '../../document/index.ts';
import type { Policy } from '../../operations/index.ts';
import {
  checkoutOf,
  commandPolicy,
  execute,
  hasChanges,
  loadPlan,
  type Preview,
  previewDestroy,
  readOutputs,
  reportOf,
  savePlan,
} from '../../operations/index.ts';
import { harms, type Plan } from '../../plan/index.ts';
import type { StackRequest } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import { EXIT } from '../exit.ts';
import type { DownFlags, InputFlags, PlanFlags, UpFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { outputValues, printOutputs, warnOfFailedOutputs } from '../output/outputs.ts';
import { renderPlans } from '../output/plan.ts';
import type { Progress } from '../output/progress.ts';
import { folded } from '../output/report.ts';
import { stderr, stdout } from '../output/terminal.ts';
import { checkFiles, forEachStack } from './each-stack.ts';
import { PlannedOutputs } from './linked-outputs.ts';
import { asIfListening } from './listening.ts';
import type { Subject } from './project.ts';
import { confirm } from './prompts.ts';
import { previewAsked, readRequest } from './request.ts';
import { inRun, inSession } from './session.ts';

export function plan(key: string | undefined, given: PlanFlags): Promise<void> {
  const planned = new PlannedOutputs();
  return forEachStack(key, given, async (subject) => {
    const { flags } = requireTemplate(subject);
    const asked = await readRequest(subject, planned);
    return inSession(flags, async (session) => {
      const proposal = await previewAsked(asIfListening(session, flags), subject.name, asked);
      const { preview, root } = proposal;
      if (flags.out) writePlanFile(flags.out, savePlan(session, proposal));
      printDiagnostics(folded(preview.warnings));
      if (!flags.json)
        stdout.line(renderPlans([reportOf(preview)], stdout.paint) + (key === undefined ? '\n' : ''));
      if (flags.exitCode && hasChanges(preview)) process.exitCode = EXIT.changes;
      if (key === undefined) await planned.add(session, subject, root);
      return reportOf(preview);
    });
  });
}

export function up(key: string | undefined, flags: UpFlags): Promise<void> {
  return forEachStack(key, flags, (subject) => bringUp(requireTemplate(subject)), { check: checkFiles });
}

export function down(key: string | undefined, flags: DownFlags): Promise<void> {
  return forEachStack(key, flags, (subject) => takeDown(subject, key === undefined), {
    reversed: true,
    check: checkRemovals,
  });
}

/** A stack that cannot be deleted stops the run before any other is. */
async function checkRemovals(subjects: readonly Subject<DownFlags>[]): Promise<void> {
  const earlier: Plan[] = [];
  for (const { name, flags } of subjects) {
    const { guards } = commandPolicy({ ignoreBlockers: flags.ignoreBlockers, earlier });
    const plan = await inSession(flags, (session) =>
      previewDestroy(asIfListening(session, flags), name, guards),
    );
    if (plan) earlier.push(plan);
  }
}

async function bringUp(subject: Subject<UpFlags>): Promise<object> {
  const { name, key = name, flags } = subject;
  const source = flags.template ?? flags.plan;
  const [asked, checkout] = await Promise.all([
    readRequest(subject),
    source === undefined ? undefined : checkoutOf(source),
  ]);
  return inRun(name, flags, async (session, options, progress) => {
    const saved = flags.plan === undefined ? undefined : loadPlan(session, name, readSource(flags.plan));
    let approved: Plan | undefined;
    const request = async (stored: StackInputs | undefined): Promise<StackRequest> => ({
      ...(saved?.request ?? (await asked.request(session)(stored))),
      tags: flags.tag,
      rollback: flags.rollback,
    });
    const policy: Policy = {
      ...commandPolicy({ ...asked.guardSettings, allowDataLoss: flags.allowDataLoss }),
      async approve(proposal) {
        saved?.approve(proposal);
        await showAndConfirm(proposal.preview, progress, 'Apply this plan?', {
          yes: flags.yes || saved !== undefined,
        });
        approved = proposal.plan;
      },
    };
    const outcome = await execute({ ...session, checkout }, name, request, policy, options).catch((error) => {
      if (!approved) throw error;
      const reassurance = approved.steps.some(harms) ? '' : 'Nothing is lost. ';
      const advice = `"hearth up ${key}" with the same options carries on, and "hearth down ${key}" deletes it all.`;
      throw withAdvice(error, reassurance + advice);
    });

    const outputs = await readOutputs(session, name);
    progress.pause();
    warnOfFailedOutputs(outputs);
    const values = outputValues(outputs, false);
    if (!flags.json) printOutputs(values);
    await asked.model?.finish(session, name);
    return { ...reportOf(outcome.preview as Preview), outputs: values };
  });
}

async function takeDown(
  { name, key = name, flags }: Subject<DownFlags>,
  mayBeGone: boolean,
): Promise<object | undefined> {
  let begun = false;
  return inRun(name, flags, async (session, options, progress) => {
    if (mayBeGone && (await session.store.stacks(name)).length === 0)
      return void progress.say(`There is no stack "${name}".`);
    const policy: Policy = {
      ...commandPolicy(flags),
      async approve({ preview: shown }) {
        progress.pause();
        if (shown.changes.length > 0) stderr.line(`${renderPlans([reportOf(shown)], stderr.paint)}\n`);
        await confirm(`Delete the stack "${name}"?`, shown.cloud, flags);
        begun = true;
      },
    };
    const { preview, warnings = [] } = await execute(session, name, { kind: 'destroy' }, policy, options);
    printDiagnostics(warnings);
    return reportOf(preview as Preview);
  }).catch((error) => {
    throw begun ? withAdvice(error, `"hearth down ${key}" carries on with what is left.`) : error;
  });
}

/** Where there is no project, the flags have been checked already. */
function requireTemplate<F extends InputFlags>(subject: Subject<F>): Subject<F> {
  const { template, existing, plan: saved, fromRun } = subject.flags;
  if (template || existing || saved || fromRun) return subject;
  return fail('no-such-stack', `The project has no stack "${subject.name}".`, {
    hint: 'Add it to hearth.yaml, or give a template with -t.',
  });
}

export async function showAndConfirm(
  preview: Preview,
  progress: Progress,
  question: string,
  flags: { readonly yes?: boolean },
): Promise<void> {
  progress.pause();
  printDiagnostics(folded(preview.warnings));
  stderr.line(`${renderPlans([reportOf(preview)], stderr.paint)}\n`);
  if (hasChanges(preview)) await confirm(question, preview.cloud, flags);
}

function writePlanFile(path: string, text: string): void {
  try {
    writeFileSync(path, text);
  } catch (error) {
    fail('unwritable-file', `Cannot save the plan: ${(error as Error).message}.`);
  }
}

/** Says how to go on, after the last error. */
function withAdvice(error: unknown, advice: string): unknown {
  const last = error instanceof Failure ? error.diagnostics.at(-1) : undefined;
  if (!(error instanceof Failure) || !last) return error;
  return new Failure(
    error.diagnostics.with(-1, { ...last, hint: last.hint ? `${last.hint} ${advice}` : advice }),
  );
}
