import type { Plan } from '../plan/index.ts';
import type { ApplyRequest, StackRecord } from '../state/index.ts';
import type { Guard } from './guards/guard.ts';
import { hasOtherServiceRegions, refuseObjectsOutOfReach } from './guards/service-regions.ts';
import { stageRules } from './lifecycle/stage.ts';
import { recordsAt, stackAt } from './pending-moves.ts';
import type { Draft, PlanningContext } from './planning.ts';
import { draftApply, planDeletion, stagedContext } from './planning.ts';
import { checkPreconditions } from './preconditions.ts';
import type { UpdateProposal } from './proposal.ts';
import type { RequestSource } from './request-source.ts';
import { resolveRequest } from './request-source.ts';
import type { Session } from './session/session.ts';
import { blankStack, loadRecords } from './session/stored-stack.ts';

export type ProposalWithTree = UpdateProposal & Pick<Draft, 'root'>;

/** The plan that `execute` would propose for an apply, or its refusal. It takes no lock, and writes nothing. */
export async function previewApply(
  session: Session,
  name: string,
  source: RequestSource<ApplyRequest>,
  guards: readonly Guard[],
): Promise<ProposalWithTree> {
  const context = await unlockedContext(session, name, guards);
  const request = await resolveRequest(session, context.stack, source);
  const [staged] = await stageRules([{ ...context, name, rules: request.rules }]);
  const { root, propose } = await draftApply(staged ? stagedContext(context, staged) : context, request);
  return { ...(await propose(guards)), root };
}

/** The context for planning a stack without its lock. The stack need not exist yet. */
export async function unlockedContext(
  session: Session,
  name: string,
  guards: readonly Guard[],
): Promise<PlanningContext> {
  const [stored] = await session.store.stacks(name);
  return unlocked(session, stored?.record ?? blankStack(session, name), guards);
}

/** As `previewApply`, for a destroy. `undefined` if there is no such stack. */
export async function previewDestroy(
  session: Session,
  name: string,
  guards: readonly Guard[],
): Promise<Plan | undefined> {
  const [stored] = await session.store.stacks(name);
  if (!stored) return undefined;
  const context = await unlocked(session, stored.record, guards);
  checkPreconditions({ kind: 'destroy' }, context);
  return planDeletion(context);
}

async function unlocked(
  session: Session,
  stack: StackRecord,
  guards: readonly Guard[],
): Promise<PlanningContext> {
  const records = await loadRecords(session, stack);
  if (hasOtherServiceRegions(session, stack)) await refuseObjectsOutOfReach(session, stack, records);
  return { session, stack: stackAt(stack, 'after'), records: recordsAt(stack, records, 'after'), guards };
}
