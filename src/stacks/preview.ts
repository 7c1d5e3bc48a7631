import { type Diagnostic, Diagnostics } from '../document/index.ts';
import { CloudObserver, Contexts } from '../engine/index.ts';
import {
  type Mode,
  makePlan,
  type Plan,
  type PlanSummary,
  Records,
  refuseProtected,
  type Step,
  summarise,
  viewStack,
} from '../plan/index.ts';
import type { StackRecord } from '../store/index.ts';
import type { StackInputs } from '../template/index.ts';
import { blankStack, storedInputs } from './access.ts';
import { rootScope } from './binding.ts';
import { checkBlockers } from './blockers.ts';
import { checkGuests } from './guests/reach.ts';
import { refuseIfSuspended } from './operate.ts';
import { checkNotBuiltElsewhere, checkQuota, checkServices } from './preflight.ts';
import type { Session } from './session.ts';
import { addToPlan, checkInputs, isSilenced } from './validate/index.ts';

export interface PreviewRequest {
  readonly name: string;
  /** Gives what the stack should match, from what it was last asked to. */
  inputs(stored: StackInputs | undefined): StackInputs | Promise<StackInputs>;
  readonly ignoreBlockers?: boolean | undefined;
  readonly ignoreQuota?: boolean | undefined;
  /** Build the stack even though the cloud holds objects of one by this name. */
  readonly ignoreExisting?: boolean | undefined;
}

/** What a user is shown before anything changes. */
export interface Preview extends PlanSummary {
  readonly stack: string;
  readonly warnings: readonly Diagnostic[];
}

export interface Proposal {
  readonly stack: StackRecord;
  readonly inputs: StackInputs;
  readonly plan: Plan;
  readonly preview: Preview;
}

/** Plans with no lease, and writes nothing anywhere. */
export async function previewStack(session: Session, request: PreviewRequest): Promise<Proposal> {
  const [stored] = await session.store.stacks(request.name);
  const stack = stored?.record ?? blankStack(session, request.name);
  const records = new Records(await session.store.resources(stack.id));
  return propose(session, stack, records, request);
}

/** Makes the plan, and refuses it if it is forbidden or cannot work. */
export async function propose(
  session: Session,
  stack: StackRecord,
  records: Records,
  request: PreviewRequest,
  mode: Mode = {},
): Promise<Proposal> {
  refuseIfSuspended(stack);
  const diagnostics = new Diagnostics();
  const inputs = await request.inputs(await storedInputs(session, stack));
  const contexts = new Contexts(session, stack.name, records);
  const observer = new CloudObserver(contexts);
  const root = await rootScope(session, stack, inputs, observer, diagnostics);
  const { id, goodRevision, vetted } = stack;
  const formerRoot =
    goodRevision === undefined
      ? undefined
      : async () => rootScope(session, stack, await session.store.inputs(id, goodRevision), observer);
  const asMember = !session.cloud.identity.roles.some((role) => role.toLowerCase() === 'admin');
  const plan = await makePlan(root, records, { ...mode, asMember, vetted, formerRoot });
  // The plan shows a nested stack's old properties, and only opening it tells which of them it hid.
  if (formerRoot && plan.steps.some(changesNestedStack)) await viewStack(await formerRoot(), records);
  if (mode.undoing === undefined) addToPlan((session.findingsOf ?? checkInputs)(inputs), plan, diagnostics);

  refuseProtected(plan, stack.name, stack.protections, diagnostics);
  checkGuests(session, plan, diagnostics);
  await checkServices(session.cloud, plan, diagnostics);
  diagnostics.throwIfErrors();
  const isNew = stack.revision === undefined;
  await Promise.all([
    !request.ignoreBlockers && checkBlockers(contexts, plan, diagnostics),
    !request.ignoreQuota && checkQuota(session.cloud, plan, diagnostics),
    !request.ignoreExisting && isNew && checkNotBuiltElsewhere(session.cloud, stack.name, plan, diagnostics),
  ]);
  diagnostics.throwIfErrors();
  return { stack, inputs, plan, preview: previewOf(session, stack, plan, diagnostics.all) };
}

function changesNestedStack({ assessment, differences }: Step): boolean {
  return assessment?.desired.type.kind === 'nested' && differences.length > 0;
}

export function previewOf(
  { secrets }: Session,
  stack: StackRecord,
  plan: Plan,
  warnings: readonly Diagnostic[] = [],
): Preview {
  return {
    stack: stack.name,
    ...summarise(plan, secrets),
    warnings: [...warnings, ...plan.warnings]
      .filter((warning) => !isSilenced(warning))
      .map((warning) => secrets.redactDiagnostic(warning)),
  };
}
