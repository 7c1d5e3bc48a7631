import { writeFileSync } from 'node:fs';
import { diagnosticData, Failure, fail, fromPlain, readSource } from '../../document/index.ts';
import {
  deployStack,
  destroyStack,
  loadPlan,
  type Preview,
  type PreviewRequest,
  previewStack,
  readOutputs,
  savePlan,
} from '../../stacks/index.ts';
import { extendInputs, gatherInputs } from '../../template/index.ts';
import type { DownFlags, InputFlags, PlanFlags, UpFlags } from '../definitions/deployment.ts';
import { EXIT } from '../exit.ts';
import { printDiagnostics } from '../output/errors.ts';
import { outputValues, printOutputs, printValueAsJson, warnOfFailedOutputs } from '../output/outputs.ts';
import { renderPlan } from '../output/plan.ts';
import type { Progress } from '../output/progress.ts';
import { folded } from '../output/report.ts';
import { printJson, stderr, stdout } from '../output/terminal.ts';
import type { Join } from './inventory-stacks.ts';
import { asIfListening } from './listening.ts';
import { parameterValues } from './parameters.ts';
import { confirm, inRun, inSession } from './session.ts';

export async function plan(name: string, flags: PlanFlags): Promise<void> {
  const request = await requestFor(name, flags);
  const model = await modelFor(flags);
  await inSession(flags, async (session) => {
    const proposal = await previewStack(
      asIfListening(session, flags),
      model?.request(session, request) ?? request,
    );
    const { preview } = proposal;
    if (flags.out) writePlanFile(flags.out, savePlan(session, proposal));
    printDiagnostics(folded(preview.warnings));
    if (flags.json) printJson(previewData(preview));
    else stdout.line(renderPlan(preview, stdout.paint));
    if (flags.exitCode && preview.changes.length > 0) process.exitCode = EXIT.changes;
  });
}

export async function up(name: string, flags: UpFlags): Promise<void> {
  const given = await requestFor(name, flags);
  const model = await modelFor(flags);
  await inRun(name, flags, async (session, options, progress) => {
    const request = model?.request(session, given) ?? given;
    const saved = flags.plan === undefined ? undefined : loadPlan(session, name, readSource(flags.plan));
    let begun = false;
    const preview = await deployStack(session, {
      ...request,
      ...options,
      inputs: saved?.inputs ?? request.inputs,
      tags: flags.tag,
      rollback: flags.rollback,
      allowDataLoss: flags.allowDataLoss,
      async approve(proposal) {
        await saved?.approve(proposal);
        await showAndConfirm(proposal.preview, progress, 'Apply this plan?', {
          yes: flags.yes || saved !== undefined,
        });
        begun = true;
      },
    }).catch((error) => {
      throw begun
        ? withAdvice(
            error,
            `Nothing is lost. "hearth up ${name}" with the same options carries on, and "hearth down ${name}" deletes it all.`,
          )
        : error;
    });

    const outputs = await readOutputs(session, name);
    progress.pause();
    warnOfFailedOutputs(outputs);
    const values = outputValues(outputs, false);
    if (flags.json) printValueAsJson(fromPlain({ ...previewData(preview), outputs: values }));
    else printOutputs(values);
    await model?.finish(session, name);
  });
}

export async function down(name: string, flags: DownFlags): Promise<void> {
  let begun = false;
  const preview = await inRun(name, flags, (session, options, progress) =>
    destroyStack(session, {
      ...options,
      name,
      ignoreBlockers: flags.ignoreBlockers,
      async approve(shown) {
        progress.pause();
        if (shown.changes.length > 0) stderr.line(`${renderPlan(shown, stderr.paint)}\n`);
        await confirm(`Delete the stack "${name}"?`, flags);
        begun = true;
      },
    }),
  ).catch((error) => {
    throw begun ? withAdvice(error, `"hearth down ${name}" carries on with what is left.`) : error;
  });
  if (flags.json) printJson(previewData(preview));
}

export async function showAndConfirm(
  preview: Preview,
  progress: Progress,
  question: string,
  flags: { readonly yes?: boolean },
): Promise<void> {
  progress.pause();
  printDiagnostics(folded(preview.warnings));
  stderr.line(`${renderPlan(preview, stderr.paint)}\n`);
  if (preview.changes.length > 0) await confirm(question, flags);
}

export function previewData(preview: Preview): object {
  return { ...preview, warnings: preview.warnings.map(diagnosticData) };
}

/** Files are read before logging in, so that a slip in a path shows at once. */
async function requestFor(name: string, flags: InputFlags): Promise<PreviewRequest> {
  const {
    template,
    environment: environments = [],
    existing,
    ignoreBlockers,
    ignoreQuota,
    ignoreExisting,
  } = flags;
  const parameters = parameterValues(flags);
  const fresh =
    template === undefined || existing
      ? undefined
      : await gatherInputs({ template, environments, parameters });
  return {
    name,
    ignoreBlockers,
    ignoreQuota,
    ignoreExisting,
    inputs(stored) {
      if (fresh) return fresh;
      if (!stored) fail('no-such-stack', `There is no stack "${name}" for --existing to start from.`);
      return extendInputs(stored, { template, environments, parameters });
    },
  };
}

async function modelFor(flags: InputFlags): Promise<Join | undefined> {
  if (flags.node === undefined && flags.writeOutputs === undefined) return undefined;
  return (await import('./inventory-stacks.ts')).joinWith(flags);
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
