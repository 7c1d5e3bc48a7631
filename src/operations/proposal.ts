import type { Diagnostic } from '../document/index.ts';
import { NO_VALUE_CHANGES, type Plan, summarise } from '../plan/index.ts';
import type { StackRecord } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { isSilenced } from '../validate/index.ts';
import { destinationOf } from './session/destination.ts';
import type { Session } from './session/session.ts';
import type { Preview } from './shown-plan.ts';

export type { Preview };

/** A plan that has passed its guards, and waits to be approved. */
export interface Proposal {
  readonly stack: StackRecord;
  readonly plan: Plan;
  readonly preview: Preview;
}

export interface UpdateProposal extends Proposal {
  readonly inputs: StackInputs;
}

export function previewOf(
  session: Session,
  stack: StackRecord,
  plan: Plan,
  warnings: readonly Diagnostic[] = [],
): Preview {
  const { secrets } = session;
  return {
    stack: stack.name,
    cloud: destinationOf(session),
    ...NO_VALUE_CHANGES,
    renewedMarks: [],
    ...summarise(plan, secrets),
    warnings: [...warnings, ...plan.warnings]
      .filter((warning) => !isSilenced(warning))
      .map((warning) => secrets.redactDiagnostic(warning)),
  };
}
