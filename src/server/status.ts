import type { Action, Job, StackRequest, StatusReport } from '../state/index.ts';
import type { RootStack } from '../store/index.ts';

/** A request with no action leaves the stack's status as it is. */
const ACTIONS: Readonly<Record<Exclude<StackRequest['kind'], 'apply'>, Action | undefined>> = {
  restore: 'RESTORE',
  rollback: 'ROLLBACK',
  destroy: 'DELETE',
  check: 'CHECK',
  suspend: 'SUSPEND',
  resume: 'RESUME',
  snapshot: 'SNAPSHOT',
  abandon: undefined,
  cancel: undefined,
  'delete-snapshot': undefined,
  'destroy-nested': undefined,
  'edit-members': undefined,
  mark: undefined,
  move: undefined,
  protect: undefined,
  scale: undefined,
};

/** Heat's word for a request that shows in its stack's status. */
function actionOf(request: StackRequest): Action | undefined {
  return request.kind === 'apply' ? request.action : ACTIONS[request.kind];
}

/** What metrics and logs call a job. */
export function jobLabel({ request }: Job): string {
  const published: Partial<Record<StackRequest['kind'], string>> = {
    scale: 'adjust',
    'destroy-nested': 'delete-nested',
    'delete-snapshot': 'discard-snapshot',
  };
  return actionOf(request) ?? published[request.kind] ?? request.kind;
}

/** The status that a job gives its stack by being accepted. Some jobs leave the status alone. */
export function stateOnAccepting({ request }: Job): StatusReport | undefined {
  if (request.kind === 'cancel')
    return { action: request.action, status: 'FAILED', reason: 'The run was cancelled.' };
  const action = actionOf(request);
  return action && { action, status: 'IN_PROGRESS', reason: '' };
}

/** A root stack's state as clients see it: an accepted job shows at once, before any run has taken it up. */
export function shownState({ record, jobs }: Pick<RootStack, 'record' | 'jobs'>): StatusReport {
  const last = jobs.findLast(stateOnAccepting);
  const { action, status, reason, brokenObject } = record;
  return (
    (last && last.id !== record.jobId && stateOnAccepting(last)) || { action, status, reason, brokenObject }
  );
}

/** The id of a stack's Keystone project. It is the last part of the project's key in the store. */
export function projectIdOf({ project }: RootStack): string {
  return project.slice(project.lastIndexOf('/') + 1);
}
