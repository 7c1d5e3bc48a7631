import { type Format4Job, requestInFormat4 } from './format-4.ts';
import type { ApplyPayload, StackRequest } from './request.ts';

/** A request that the service has accepted. It is stored until it has ended. */
export interface Job {
  readonly id: string;
  /** The request, less its `ApplyPayload`, which is stored apart. */
  readonly request: StackRequest;
  readonly acceptedAt: number;
  /** The time limit of a create or an update. Other jobs use the stack's stored limit. */
  readonly timeoutMinutes?: number | undefined;
  /** Where guests reach the process that accepted the job. A worker has no address of its own. */
  readonly guestUrls?: { readonly api: string; readonly cfn: string } | undefined;
  readonly crashes?: Crashes;
}

export function decodeJob(stored: Job | Format4Job): Job {
  return 'request' in stored ? stored : { ...stored, request: requestInFormat4(stored) };
}

/** How often a process has died while it ran a job. The service fails a job that keeps killing its worker. */
export interface Crashes {
  readonly count: number;
  /** How many of the latest crashes happened during this job's own trial. See `server/jobs/crashes.ts`. */
  readonly failedTrials: number;
  /** The attempt that has begun and not ended. `engine` is the id of the process that began it. */
  readonly open?: { readonly engine: string; readonly isOnTrial: boolean } | undefined;
}

export interface Payload extends ApplyPayload {
  /** An administrator's token, which the job uses if it can no longer log in as the stack's owner. */
  readonly spareToken?: string | undefined;
}

/** The user who last asked for work on a stack. The service does that work in their name. */
export interface Owner {
  readonly projectId: string;
  readonly userId: string;
  readonly userName: string;
  readonly token: string;
  readonly tokenExpiresAt: number;
}

export interface Trust {
  readonly id: string;
  readonly userId: string;
  /** Heat made the trust, and may need it for a stack that Hearth does not have. It is used, and never deleted. */
  readonly isBorrowed?: boolean | undefined;
}
