import { type Format4Job, requestInFormat4 } from './format-4.ts';
import type { ApplyPayload, StackRequest } from './request.ts';

/** A request that the service has accepted. It is stored until it has ended. */
export interface Job {
  readonly id: string;
  /** Without its `ApplyPayload`. */
  readonly request: StackRequest;
  readonly acceptedAt: number;
  /** For a create or an update. Other jobs take the stack's. */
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
  /** How many of the latest fell in the job's own trial period. */
  readonly failedTrials: number;
  /** The attempt that has begun and not ended, and the id of its process. */
  readonly open?: { readonly engine: string; readonly isOnTrial: boolean } | undefined;
}

export interface Payload extends ApplyPayload {
  /** An administrator's, for when the owner can no longer be acted for. */
  readonly spareToken?: string | undefined;
}

/** Who last asked for work on a stack, which is done in their name. */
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
}
