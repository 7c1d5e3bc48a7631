import { type Diagnostic, Diagnostics, Failure, isError } from '../document/index.ts';
import type { Plan } from '../plan/index.ts';
import { type Guard, type GuardContext, runGuards } from './guards/guard.ts';
import { previewOf } from './proposal.ts';

/** As `runGuards`, but a refusal comes with the plan and its warnings, since they often show the mistake. */
export async function runGuardsShowingPlan(
  guards: readonly Guard[],
  plan: Plan,
  context: GuardContext,
  found = new Diagnostics(),
): Promise<readonly Diagnostic[]> {
  try {
    return await runGuards(guards, plan, context, found);
  } catch (error) {
    const { session, stack } = context;
    if (!found.hasErrors || !session.onRefusal) throw error;
    const warnings = found.all.filter((one) => !isError(one));
    const preview = previewOf(session, stack, plan, warnings);
    session.onRefusal(preview);
    throw new Failure([...preview.warnings, ...found.all.filter(isError)]);
  }
}
