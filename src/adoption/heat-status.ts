import { randomUUID } from 'node:crypto';
import {
  type Action,
  abortWork,
  beginWork,
  type Phase,
  type ResourceRecord,
  type Status,
  type StatusReport,
  type Work,
} from '../state/index.ts';
import type { HeatResource } from './heat-reader.ts';

type ResourceState = Pick<
  HeatResource,
  'resource_status' | 'resource_status_reason' | 'physical_resource_id'
>;

/** The work that an action of Heat's leaves unfinished if it fails. The other actions change no object. */
const WORK_OF: Readonly<Partial<Record<Action, Work>>> = {
  CREATE: 'create',
  ADOPT: 'create',
  UPDATE: 'update',
  ROLLBACK: 'update',
  RESTORE: 'update',
  SUSPEND: 'suspend',
  RESUME: 'resume',
  DELETE: 'delete',
};

/** Takes apart a status such as `CREATE_IN_PROGRESS`. */
export function parseStatus(text: string, reason: string | null = ''): StatusReport {
  const [action, ...words] = text.split('_');
  return { action: action as Action, status: words.join('_') as Status, reason: reason ?? '' };
}

/** Whether Heat has not begun on the resource, or has deleted it. */
export function isAbsent({ resource_status }: ResourceState): boolean {
  return resource_status === 'INIT_COMPLETE' || resource_status === 'DELETE_COMPLETE';
}

/** Whether the resource's creation ended before there was an object. */
export function wasNeverMade({ resource_status, physical_resource_id }: ResourceState): boolean {
  const { action, status } = parseStatus(resource_status);
  return !physical_resource_id && status !== 'COMPLETE' && WORK_OF[action] === 'create';
}

/** The work in which a stack was left short of its template, if it was. */
export function unfinishedWork({ action, status }: StatusReport): Work | undefined {
  const work = status === 'COMPLETE' ? undefined : WORK_OF[action];
  return work === 'suspend' || work === 'resume' ? undefined : work;
}

/** Gives a new record the id and the status that Heat has for its resource. */
export function asInHeat<R extends ResourceRecord>(record: R, found: ResourceState): R {
  const { action, status, reason } = parseStatus(found.resource_status, found.resource_status_reason);
  const isComplete = status === 'COMPLETE';
  return {
    ...record,
    phase: phaseOf(found, record.phase.id),
    isUnhealthy: (action === 'CHECK' && !isComplete) || undefined,
    // The stack is at rest, so work that shows as under way has been cut short.
    lastEvent: {
      ...record.lastEvent,
      action,
      status: isComplete ? status : 'FAILED',
      reason: isComplete ? '' : reason,
    },
  };
}

function phaseOf(found: ResourceState, ownId: string = randomUUID()): Phase {
  if (wasNeverMade(found)) return { is: 'creating', progress: 'failed' };
  const { action, status } = parseStatus(found.resource_status);
  const id = found.physical_resource_id || ownId;
  const work = WORK_OF[action];
  if (status === 'COMPLETE' || !work) return { is: action === 'SUSPEND' ? 'suspended' : 'ready', id };
  return abortWork(beginWork({ is: 'ready', id }, work), status === 'FAILED' ? 'failed' : 'interrupted');
}
