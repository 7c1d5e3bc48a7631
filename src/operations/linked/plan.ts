import { Diagnostics, UNKNOWN, type Value } from '../../document/index.ts';
import { changesOf, type Plan, type Step, withType } from '../../plan/index.ts';
import type { ApplyRequest } from '../../state/index.ts';
import { FRESH_ID, mentionKey, providedName } from '../../tree/index.ts';
import { commandPolicy, type GuardSettings } from '../guards/policies.ts';
import { stageRules, storedName } from '../lifecycle/stage.ts';
import type { StagedStack } from '../lifecycle/staged-stack.ts';
import { type Draft, draftApply, type PlanningContext, stagedContext } from '../planning.ts';
import { unlockedContext } from '../preview.ts';
import type { UpdateProposal } from '../proposal.ts';
import { resolveRequest } from '../request-source.ts';
import { forStack, type LinkedStack, upstreamOf, withOutputsOfOthers } from './stacks.ts';

/** A stack with a plan that has passed its guards. */
export interface PlannedStack extends LinkedStack {
  /** The request. Its inputs lack the parameters that `links` give. */
  readonly request: ApplyRequest;
  readonly staged: StagedStack;
  readonly proposal: UpdateProposal;
}

interface RequestedStack extends LinkedStack {
  readonly request: ApplyRequest;
  readonly staged: StagedStack;
  readonly context: PlanningContext;
}

interface DraftedStack extends RequestedStack {
  readonly draft: Draft;
}

/**
 * Plans all the stacks, and throws the errors of all together. It writes nothing.
 * @param contextOf By default the stacks are read as they are, with no lock.
 */
export async function planStacks(
  stacks: readonly LinkedStack[],
  contextOf: (stack: LinkedStack) => PlanningContext | Promise<PlanningContext> = async ({
    session,
    name,
    renamedFrom,
  }) => unlockedContext(session, await storedName(session, name, renamedFrom), []),
): Promise<PlannedStack[]> {
  const upstream = upstreamOf(stacks);
  const drafts = new Map<string, Promise<DraftedStack>>();
  for (const stack of await withRequests(stacks, contextOf)) {
    const needed = [...(upstream.get(stack.key) ?? [])].flatMap((key) => drafts.get(key) ?? []);
    const draft = Promise.all(needed).then((before) =>
      forStack(stack, stacks, () => draftAfter(before, stack, stacks)),
    );
    drafts.set(stack.key, draft);
  }
  const drafted = await allOrFail([...drafts.values()]);

  // The guards come once every plan is made, since what a stack may delete depends on the plans that follow it.
  const guarded = drafted.map((stack) => {
    const followers = drafted.filter(({ key }) => upstream.get(key)?.has(stack.key));
    const guardSettings: GuardSettings = {
      ...stack.guardSettings,
      membership: stack.request.rules?.membership,
      earlier: followers.map(({ draft }) => draft.plan),
    };
    const { guards } = commandPolicy({ ...guardSettings, sharingQuota: plansSharingQuota(stack, drafted) });
    const { draft, ...requested } = stack;
    return forStack(stack, stacks, async () => ({
      ...requested,
      guardSettings,
      proposal: await draft.propose(guards),
    }));
  });
  return allOrFail(guarded);
}

/** The rules of all the stacks are followed before any is planned, since a resource may move between two. */
async function withRequests(
  stacks: readonly LinkedStack[],
  contextOf: (stack: LinkedStack) => PlanningContext | Promise<PlanningContext>,
): Promise<RequestedStack[]> {
  const resolve = async (stack: LinkedStack): Promise<Omit<RequestedStack, 'staged'>> => {
    const context = await contextOf(stack);
    return {
      ...stack,
      context,
      request: await resolveRequest(context.session, context.stack, stack.request),
    };
  };
  const resolved = await allOrFail(stacks.map((stack) => forStack(stack, stacks, () => resolve(stack))));
  const copies = await stageRules(
    resolved.map(({ context, name, request }) => ({ ...context, name, rules: request.rules })),
  );
  return resolved.map((stack, index) => {
    const staged = copies[index] as StagedStack;
    return { ...stack, staged, context: stagedContext(stack.context, staged) };
  });
}

/** Plans a stack for the cloud and the outputs as the plans before it would leave them. */
async function draftAfter(
  before: readonly DraftedStack[],
  stack: RequestedStack,
  all: readonly LinkedStack[],
): Promise<DraftedStack> {
  const { request, context } = stack;
  const roots = new Map(before.map(({ key, draft }) => [key, draft.root]));
  const inputs = request.inputs && (await withOutputsOfOthers(request.inputs, stack, all, roots));
  const plannedNames = new Map(
    before
      .filter((other) => isInSameProject(other, stack))
      .flatMap(({ draft }) => changesOf(draft.plan).flatMap(plannedName)),
  );
  const session = { ...context.session, plannedNames };
  return { ...stack, draft: await draftApply({ ...context, session }, { ...request, inputs }) };
}

/** The name that the step gives its object, if any, with the id that a look-up would then find. */
function plannedName({ action, certain, target, record }: Step): [string, Value][] {
  const desired = target && withType(target);
  const provided = desired && providedName(desired);
  if (!provided || desired.type.kind !== 'object') return [];
  const key = mentionKey(provided);
  if (desired.type.naming?.provides?.nameIsId) return [[key, provided.name]];
  if (action === 'update') return [[key, record?.phase.id ?? UNKNOWN]];
  return [[key, certain && action !== 'import' ? FRESH_ID : UNKNOWN]];
}

/**
 * The other plans that count against a stack's quota. Only the last stack of each Keystone project checks
 * their total.
 */
function plansSharingQuota(stack: DraftedStack, all: readonly DraftedStack[]): Plan[] {
  const sharing = all.filter((other) => isInSameProject(other, stack));
  return sharing.at(-1) === stack ? sharing.slice(0, -1).map(({ draft }) => draft.plan) : [];
}

function isInSameProject(left: LinkedStack, right: LinkedStack): boolean {
  return left.session.store.project === right.session.store.project;
}

/** As `Promise.all`, but it waits for all, and throws their errors as one. */
export async function allOrFail<T>(work: readonly Promise<T>[]): Promise<T[]> {
  const found = new Diagnostics();
  for (const result of await Promise.allSettled(work)) {
    if (result.status === 'rejected') found.absorb(result.reason);
  }
  found.throwIfErrors();
  return Promise.all(work);
}
