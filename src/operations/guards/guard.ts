import type { Diagnostic } from '../../document/index.ts';
import { Diagnostics } from '../../document/index.ts';
import type { Contexts } from '../../engine/index.ts';
import type { Plan } from '../../plan/index.ts';
import type { StackRecord } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import type { Session } from '../session/session.ts';

/** Judges a plan. An error refuses the plan, and a warning is shown with it. */
export type Guard = (plan: Plan, context: GuardContext, found: Diagnostics) => void | Promise<void>;

export interface GuardContext {
  readonly session: Session;
  readonly stack: StackRecord;
  /** The stack's records, and the contexts that their types' handlers take. */
  readonly contexts: Contexts;
  /** Absent for a plan that only deletes. */
  readonly inputs?: StackInputs | undefined;
}

/** Runs the guards in turn, and throws at the first that refuses. Returns their warnings. */
export async function runGuards(
  guards: readonly Guard[],
  plan: Plan,
  context: GuardContext,
  found = new Diagnostics(),
): Promise<readonly Diagnostic[]> {
  for (const guard of guards) {
    await guard(plan, context, found);
    found.throwIfErrors();
  }
  return found.all;
}

/** One guard that runs all of these at once, so that the user gets all their errors together. */
export function together(...guards: readonly (Guard | false | undefined)[]): Guard {
  return async (plan, context, found) => {
    const findings = guards.map(async (guard) => {
      const own = new Diagnostics();
      if (guard) await guard(plan, context, own);
      return own.all;
    });
    for (const diagnostic of (await Promise.all(findings)).flat()) found.add(diagnostic);
  };
}
