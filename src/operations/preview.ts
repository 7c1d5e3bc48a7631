import { type Diagnostic, Diagnostics } from '../document/index.ts';
import { CloudObserver, Contexts } from '../engine/index.ts';
import { isAdmin } from '../openstack/index.ts';
import {
  likelyMoves,
  type Mode,
  makePlan,
  type Plan,
  type PlanSummary,
  refuseIndirectDeletion,
  refuseProtected,
  type Step,
  summarise,
} from '../plan/index.ts';
import type { Address, StackRecord } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import { Records, type Scope, viewStack } from '../tree/index.ts';
import { addToPlan, checkInputs, isSilenced, secretsIn } from '../validate/index.ts';
import { checkBlockers } from './guards/blockers.ts';
import { checkForgottenInputs } from './guards/forgotten-inputs.ts';
import { checkGuests } from './guards/guest-channels.ts';
import { checkNotInHeat } from './guards/heat-namesake.ts';
import { refuseHarmToOtherStacks } from './guards/other-stacks.ts';
import { checkNotBuiltElsewhere, checkQuota, checkServices } from './guards/preflight.ts';
import { hasOtherServiceRegions, refuseObjectsOutOfReach } from './guards/service-regions.ts';
import { refuseIfSuspended } from './operate.ts';
import { recordsAt, refuseUndoneMoves, stackAt } from './pending-moves.ts';
import { driftOf } from './queries/drift.ts';
import { type Destination, destinationOf } from './session/destination.ts';
import { blankStack, storedInputs } from './session/locking.ts';
import { rootScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';

export interface PreviewRequest {
  readonly name: string;
  /** Gives what the stack should match, from what it was last asked to. */
  inputs(stored: StackInputs | undefined): StackInputs | Promise<StackInputs>;
  readonly ignoreBlockers?: boolean | undefined;
  readonly ignoreQuota?: boolean | undefined;
  /** Build the stack even though Heat has one by this name, or the cloud holds objects of one. */
  readonly ignoreExisting?: boolean | undefined;
  /** For the service's API, which like Heat refuses no loss of what is unprotected. */
  readonly asHeat?: boolean | undefined;
  /** How to report the harm of leaving out a flag that the last run had. By default it is not looked for. */
  readonly forgottenInputs?: Diagnostic['severity'] | undefined;
  /** Also put right what has been changed in the cloud. */
  readonly fixDrift?: boolean | undefined;
  /** The ids of objects to take in place of creating them, by address. */
  readonly importing?: ReadonlyMap<Address, string> | undefined;
}

/** What a user is shown before anything changes. */
export interface Preview extends PlanSummary {
  readonly stack: string;
  readonly cloud: Destination;
  readonly warnings: readonly Diagnostic[];
}

export interface Proposal {
  readonly stack: StackRecord;
  readonly inputs: StackInputs;
  readonly plan: Plan;
  /** The stack as the plan would leave it. */
  readonly root: Scope;
  readonly preview: Preview;
}

/** Plans with no lease, and writes nothing anywhere. */
export async function previewStack(session: Session, request: PreviewRequest): Promise<Proposal> {
  const [stored] = await session.store.stacks(request.name);
  const stack = stored?.record ?? blankStack(session, request.name);
  const records = new Records(await session.store.resources(stack.id));
  if (hasOtherServiceRegions(session, stack)) await refuseObjectsOutOfReach(session, stack, records);
  return propose(session, stackAt(stack, 'after'), recordsAt(stack, records, 'after'), request);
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
  const stored = await storedInputs(session, stack);
  const inputs = await request.inputs(stored);
  const contexts = new Contexts(session, stack.name, records);
  const observer = new CloudObserver(contexts);
  const root = await rootScope(session, stack, inputs, observer, diagnostics);
  const { id, goodRevision, vetted } = stack;
  const formerRoot =
    goodRevision === undefined
      ? undefined
      : async () => rootScope(session, stack, await session.store.inputs(id, goodRevision), observer);
  const formerRecords = recordsAt(stack, records, 'before');
  const asMember = !isAdmin(session.cloud.identity);
  const { importing } = request;
  const drift = request.fixDrift ? await driftOf(records, observer) : undefined;
  const plan = await makePlan(root, records, {
    ...mode,
    asMember,
    vetted,
    formerRoot,
    formerRecords,
    drift,
    importing,
  });
  await refuseForeignImports(session, plan, diagnostics);
  suggestMoves(stack, plan, records, diagnostics);
  // A group with no members has not shown which parts of its definition they would hide.
  if (hasEmptyOwner(plan)) secretsIn(inputs, session.secrets);
  // The plan shows a nested stack's old properties, and only opening it tells which of them it hid.
  if (formerRoot && plan.steps.some(changesNestedStack)) await viewStack(await formerRoot(), formerRecords);
  if (mode.undoing === undefined) addToPlan((session.findingsOf ?? checkInputs)(inputs), plan, diagnostics);

  if (stored && request.forgottenInputs) {
    const planFor = async (other: StackInputs): Promise<Plan> =>
      makePlan(await rootScope(session, stack, other, observer), records, plan.mode);
    const finding = await checkForgottenInputs(stored, inputs, plan, planFor);
    if (finding) diagnostics.add({ ...finding, severity: request.forgottenInputs });
  }
  if (stack.moves && !request.asHeat) {
    const lastGood = await storedInputs(session, { ...stack, revision: goodRevision });
    refuseUndoneMoves(stack, plan, inputs, lastGood, diagnostics);
  }
  refuseProtected(plan, stack.name, stack.protections, diagnostics);
  if (!request.asHeat) refuseIndirectDeletion(plan, diagnostics);
  await refuseHarmToOtherStacks(session.store, stack, plan, diagnostics, { onlyProtected: request.asHeat });
  checkGuests(session, plan, diagnostics);
  await checkServices(session.cloud, plan, diagnostics);
  diagnostics.throwIfErrors();
  const isNew = stack.revision === undefined;
  await Promise.all([
    !request.ignoreBlockers && checkBlockers(contexts, plan, diagnostics),
    !request.ignoreQuota && checkQuota(session.cloud, plan, diagnostics),
    !request.ignoreExisting && isNew && checkNotBuiltElsewhere(session.cloud, stack.name, plan, diagnostics),
    !request.ignoreExisting && isNew && checkNotInHeat(session.cloud, stack.name, diagnostics),
  ]);
  diagnostics.throwIfErrors();
  return { stack, inputs, plan, root, preview: previewOf(session, stack, plan, diagnostics.all) };
}

async function refuseForeignImports(
  { store }: Session,
  { mode, steps }: Plan,
  found: Diagnostics,
): Promise<void> {
  for (const { address, assessment } of steps.filter(({ action }) => action === 'import')) {
    const id = mode.importing?.get(address) ?? '';
    const owner = (await store.ownersOf(id)).find(
      ({ record }) => record.type === assessment?.desired.typeName,
    );
    if (owner)
      found.error(
        'cannot-import',
        `${id} cannot be imported as "${address}": the stack "${owner.stack.name}" has it as "${owner.record.address}".`,
      );
  }
}

function suggestMoves({ name }: StackRecord, { steps }: Plan, records: Records, found: Diagnostics): void {
  for (const { from, to } of likelyMoves(steps, records)) {
    found.warn('looks-like-a-move', `"${from}" is deleted and "${to}" is created, though they look alike.`, {
      hint: `To keep the object, first run "hearth move ${name} ${from} ${to}".`,
    });
  }
}

function hasEmptyOwner({ steps }: Plan): boolean {
  const planned = steps.filter(({ assessment }) => assessment !== undefined);
  const owners = new Set(planned.map(({ address }) => address.slice(0, address.lastIndexOf('/') + 1)));
  return planned.some(
    ({ address, assessment }) =>
      assessment?.desired.type.kind === 'nested' &&
      assessment.desired.resource.type.kind === 'builtin' &&
      !owners.has(`${address}/`),
  );
}

function changesNestedStack({ assessment, differences }: Step): boolean {
  return assessment?.desired.type.kind === 'nested' && differences.length > 0;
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
    ...summarise(plan, secrets),
    warnings: [...warnings, ...plan.warnings]
      .filter((warning) => !isSilenced(warning))
      .map((warning) => secrets.redactDiagnostic(warning)),
  };
}
