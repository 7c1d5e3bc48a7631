import type { OperationOptions } from '../engine/index.ts';
import type { RequestOf, StackRequest } from '../state/index.ts';
import { refuseLaterBackup } from './guards/stale-state.ts';
import { apply, restore } from './handlers/apply.ts';
import { recordCancellation } from './handlers/cancel.ts';
import { abandon, destroy, destroyNested } from './handlers/destroy.ts';
import { editMembers } from './handlers/edit-members.ts';
import { check, mark } from './handlers/health.ts';
import { move } from './handlers/move.ts';
import { suspendOrResume } from './handlers/power.ts';
import { protect } from './handlers/protect.ts';
import { rollback } from './handlers/rollback.ts';
import { scaleGroups } from './handlers/scale.ts';
import { deleteSnapshot, snapshot } from './handlers/snapshots.ts';
import type { Execution, Outcome, Policy } from './policy.ts';
import { checkPreconditions } from './preconditions.ts';
import type { RequestSource } from './request-source.ts';
import { resolveRequest } from './request-source.ts';
import { holdStack } from './session/locking.ts';
import type { Session } from './session/session.ts';
import { requireStack } from './session/stored-stack.ts';

type Handler<Kind extends StackRequest['kind']> = (
  execution: Execution,
  request: RequestOf<Kind>,
) => Promise<Outcome | undefined> | Promise<void> | void;

const HANDLERS: { readonly [Kind in StackRequest['kind']]: Handler<Kind> } = {
  apply,
  restore,
  rollback,
  destroy,
  'destroy-nested': destroyNested,
  'edit-members': editMembers,
  abandon,
  check,
  suspend: (execution) => suspendOrResume(execution, 'SUSPEND'),
  resume: (execution) => suspendOrResume(execution, 'RESUME'),
  snapshot,
  'delete-snapshot': deleteSnapshot,
  mark,
  protect,
  move,
  scale: ({ session, operation }) => scaleGroups(session, operation),
  cancel: recordCancellation,
};

/** The requests whose plans go through the policy's guards, which look for a stale state themselves. */
const PLANNED: readonly StackRequest['kind'][] = ['apply', 'restore', 'rollback', 'destroy'];

/**
 * Carries out one request. It locks the stack, settles what a dead run left open, checks the preconditions,
 * and calls the request's handler. A handler that changes resources then plans, runs the guards, asks for
 * approval and applies.
 */
export async function execute(
  session: Session,
  name: string,
  source: RequestSource,
  policy: Policy,
  controls: OperationOptions = {},
): Promise<Outcome> {
  // Only an apply can make a stack.
  if (typeof source !== 'function' && source.kind !== 'apply') await requireStack(session, name);
  return holdStack(session, name, controls, async (operation) => {
    const request = await resolveRequest(session, operation.stack, source);
    if (!PLANNED.includes(request.kind)) await refuseLaterBackup(session, operation.stack);
    checkPreconditions(request, operation);
    const outcome = await handle({ session, operation, policy }, request);
    // Answer the scaling signals that came during the run, and have waited for its lock.
    if (request.kind === 'apply') await scaleGroups(session, operation);
    return outcome;
  });
}

/** Carries out a request on a stack that is locked, and whose preconditions have been checked. */
export async function handle(execution: Execution, request: StackRequest): Promise<Outcome> {
  return (await (HANDLERS[request.kind] as Handler<StackRequest['kind']>)(execution, request)) ?? {};
}
