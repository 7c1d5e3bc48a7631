import type { Action, StatusReport } from '../state/index.ts';
import type { Entry, Job } from '../store/index.ts';

/** The state that a job puts its stack in by being accepted. Some jobs leave the state alone. */
export function stateOnAccepting(job: Job): StatusReport | undefined {
  switch (job.kind) {
    case 'cancel':
      return { action: job.action, status: 'FAILED', reason: 'The run was cancelled.' };
    case 'adjust':
    case 'delete-nested':
    case 'discard-snapshot':
      return undefined;
    default:
      return { action: job.kind satisfies Action, status: 'IN_PROGRESS', reason: '' };
  }
}

/** A root stack's state as clients see it: an accepted job shows at once, before any run has taken it up. */
export function shownState({ record, jobs }: Pick<Entry, 'record' | 'jobs'>): StatusReport {
  const last = jobs.findLast(stateOnAccepting);
  const { action, status, reason } = record;
  return (last && last.id !== record.jobId && stateOnAccepting(last)) || { action, status, reason };
}

/** The last part of the key that keeps projects apart in the store. */
export function projectIdOf({ project }: Entry): string {
  return project.slice(project.lastIndexOf('/') + 1);
}
