import type { PlainObject } from '../document/index.ts';
import { Diagnostics } from '../document/index.ts';
import { CloudObserver, Contexts, marksToRenew } from '../engine/index.ts';
import { isAdmin } from '../openstack/index.ts';
import type { AdoptedObject, Plan, PlanOptions, Purpose } from '../plan/index.ts';
import {
  effectiveChanges,
  importsOf,
  likelyMoveRules,
  likelyMoves,
  makePlan,
  memberlessStacks,
  planRemoval,
  withImpacts,
} from '../plan/index.ts';
import { allTypes, isAdminOnly } from '../resources/index.ts';
import type { Address, ApplyRequest, Selection, StackRecord } from '../state/index.ts';
import { childAddress, ROOT, TEMPLATE_TYPE } from '../state/index.ts';
import type { StackInputs } from '../template/index.ts';
import type { Observer, Scope } from '../tree/index.ts';
import { type Records, resolveStored } from '../tree/index.ts';
import { addToPlan, checkInputs, secretsIn } from '../validate/index.ts';
import type { Guard } from './guards/guard.ts';
import { runGuards } from './guards/guard.ts';
import { importsOfApply } from './lifecycle/imports.ts';
import type { StagedStack } from './lifecycle/staged-stack.ts';
import { recordsAt } from './pending-moves.ts';
import { checkPreconditions } from './preconditions.ts';
import type { UpdateProposal } from './proposal.ts';
import { previewOf } from './proposal.ts';
import { driftOf } from './queries/drift.ts';
import { runGuardsShowingPlan } from './refusal.ts';
import { observerFor, rootScope } from './session/root-scope.ts';
import type { Session } from './session/session.ts';
import { storedInputs } from './session/stored-stack.ts';
import { compareValues } from './stack-values.ts';

/** A stack in its present state, and the guards that a plan for it must pass. */
export interface PlanningContext {
  readonly session: Session;
  readonly stack: StackRecord;
  readonly records: Records;
  readonly guards: readonly Guard[];
  /** Set if `stack` and `records` are a copy that the request's rules have changed. */
  readonly staged?: StagedStack | undefined;
}

export function stagedContext(context: PlanningContext, staged: StagedStack): PlanningContext {
  return { ...context, stack: staged.stack, records: staged.records, staged };
}

/** The inputs that a plan is to reach, and why. */
export interface Goal {
  readonly inputs: StackInputs;
  readonly purpose: Purpose;
  readonly selection?: Selection | undefined;
}

export async function goalOfApply(
  { session, stack, records, staged }: PlanningContext,
  request: ApplyRequest,
): Promise<Goal> {
  const inputs = request.inputs ?? ((await storedInputs(session, stack)) as StackInputs);
  if (request.adopting)
    return { inputs, purpose: { is: 'adopt', objects: new Map(adoptedObjects(request.adopting, ROOT)) } };
  const drift = request.fixDrift ? await driftOf(records, observerFor(session, stack, records)) : undefined;
  const imports = importsOfApply(request, records, stack.rules, staged?.formerRules);
  return { inputs, purpose: { is: 'update', drift, ...imports }, selection: request.selection };
}

/** Makes a plan for somebody to read, with all its warnings. It writes nothing. */
export async function proposeUpdate(context: PlanningContext, goal: Goal): Promise<UpdateProposal> {
  return (await draftUpdate(context, goal)).propose(context.guards);
}

/** A plan that no guard has seen yet. */
export interface Draft extends Pick<UpdateProposal, 'plan'> {
  /** The tree as the plan would leave it. A proposal lacks it, so that its memory is free during the run. */
  readonly root: Scope;
  propose(guards: readonly Guard[]): Promise<UpdateProposal>;
}

export async function draftApply(context: PlanningContext, request: ApplyRequest): Promise<Draft> {
  checkPreconditions(request, context);
  return draftUpdate(context, await goalOfApply(context, request));
}

async function draftUpdate(context: PlanningContext, { inputs, purpose, selection }: Goal): Promise<Draft> {
  const { session, stack, records, staged } = context;
  const found = new Diagnostics();
  for (const warning of staged?.found.all ?? []) found.add(warning);
  const contexts = new Contexts(session, stack.name, records);
  contexts.expectImports(importsOf(purpose));
  const observer = new CloudObserver(contexts);
  const root = await rootScope(session, stack, inputs, observer, found);
  const former = formerTree(context, observer);
  const bare = await makePlan(root, records, purpose, {
    forbiddenTypes: forbiddenTypesIn(session),
    vetted: stack.vetted,
    rules: stack.rules,
    selection,
    former,
  });
  const plan = await withImpacts(bare, observer);

  suggestMoves(stack, plan, records, found);
  // A group with no members has not shown which parts of its definition are hidden, so the inputs are
  // searched.
  if (memberlessStacks(plan).some(({ target }) => target?.typeName !== TEMPLATE_TYPE))
    secretsIn(inputs, session.secrets);
  // The plan shows a nested stack's old properties, and only opening the old stack tells which of them were
  // hidden.
  if (former && plan.steps.some(({ target, differences }) => target?.isNested && differences.length > 0))
    await resolveStored(await former.root(), former.records);
  const values = await compareValues({ ...context, inputs, plan, root });
  addToPlan((session.findingsOf ?? checkInputs)(inputs), plan, found);

  const renewedMarks = marksToRenew(plan, records, stack.name).map(({ address }) => address);

  const propose: Draft['propose'] = async (guards) => {
    const warnings = await runGuardsShowingPlan(guards, plan, { session, stack, contexts, inputs }, found);
    return {
      stack,
      inputs,
      plan,
      preview: {
        ...previewOf(session, stack, plan, warnings),
        ...values,
        renewedMarks,
        stateChanges: effectiveChanges(staged?.changes ?? [], plan),
      },
    };
  };
  return { plan, root, propose };
}

/** Makes a plan that nobody will read, and so looks for no warnings. */
export async function planUnattended(
  context: PlanningContext,
  { inputs, purpose, selection }: Goal,
): Promise<Plan> {
  const { session, stack, records, guards } = context;
  const contexts = new Contexts(session, stack.name, records);
  contexts.expectImports(importsOf(purpose));
  const root = await rootScope(session, stack, inputs, new CloudObserver(contexts));
  const plan = await makePlan(root, records, purpose, {
    vetted: stack.vetted,
    rules: stack.rules,
    selection,
    skipsWarnings: true,
    forbiddenTypes: session.forbiddenTypes?.(),
  });
  await runGuards(guards, plan, { session, stack, contexts, inputs });
  return plan;
}

/** Makes the plan that deletes all of `records`. It needs no template, and writes nothing. */
export async function planDeletion(
  { session, stack, records, guards }: PlanningContext,
  { isRead = false }: { readonly isRead?: boolean } = {},
): Promise<Plan> {
  const contexts = new Contexts(session, stack.name, records);
  const observer = new CloudObserver(contexts);
  const bare = await planRemoval(records, observer);
  const plan = isRead ? await withImpacts(bare, observer) : bare;
  return { ...plan, warnings: await runGuardsShowingPlan(guards, plan, { session, stack, contexts }) };
}

function formerTree({ session, stack, records }: PlanningContext, observer: Observer): PlanOptions['former'] {
  const { id, goodRevision } = stack;
  if (goodRevision === undefined) return undefined;
  return {
    root: async () => rootScope(session, stack, await session.store.inputs(id, goodRevision), observer),
    records: recordsAt(stack, records, 'before'),
  };
}

function suggestMoves(
  { name, rules }: StackRecord,
  { steps }: Plan,
  records: Records,
  found: Diagnostics,
): void {
  const isInProject = rules !== undefined;
  for (const { from, to } of isInProject ? likelyMoveRules(steps, records) : likelyMoves(steps, records)) {
    found.warn('looks-like-a-move', `"${from}" is deleted and "${to}" is created, though they look alike.`, {
      remedy: { action: 'move', stack: name, from, to, isInProject },
    });
  }
}

/** The objects in the `resources` of an export, by address. */
function adoptedObjects(resources: PlainObject, parent: Address): [Address, AdoptedObject][] {
  return Object.entries(resources).flatMap(([name, described]): [Address, AdoptedObject][] => {
    const { resources: members, resource_id: id, resource_data: data } = (described ?? {}) as PlainObject;
    const address = childAddress(parent, name);
    if (members) return adoptedObjects(members as PlainObject, address);
    return typeof id === 'string' && id ? [[address, { id, data: (data ?? {}) as PlainObject }]] : [];
  });
}

/** The types that the login may not use. If the session has no access policy, Heat's default one holds. */
function forbiddenTypesIn({ forbiddenTypes, cloud }: Session): readonly string[] {
  if (forbiddenTypes) return forbiddenTypes();
  return isAdmin(cloud.identity)
    ? []
    : allTypes()
        .map(({ type }) => type)
        .filter(isAdminOnly);
}
