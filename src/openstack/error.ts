import { Failure } from '../document/index.ts';

export interface CloudErrorFacts {
  /** Absent when no answer came. */
  readonly status?: number | undefined;
  /** The service's own name for the fault, such as `IpAddressInUse`. */
  readonly fault?: string | undefined;
  readonly requestId?: string | undefined;
  /** The request may have taken effect: its reply was lost, or the service broke midway. */
  readonly uncertain?: boolean;
  /** The object is in use or in the middle of something, so the same request may work later. */
  readonly busy?: boolean;
  /** It is busy because the cloud is at work on it, which is worth a longer wait. */
  readonly working?: boolean;
  readonly hint?: string | undefined;
}

/** A request that the cloud refused or did not answer. */
export class CloudError extends Failure {
  constructor(
    readonly code: string,
    message: string,
    readonly facts: CloudErrorFacts,
  ) {
    super([{ severity: 'error', code, message, hint: facts.hint }]);
  }
}

/** The answer to a request, or `undefined` if the service itself says that there is no such object. */
export async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof CloudError && error.facts.status === 404) return undefined;
    throw error;
  }
}

/** For a step on the way to a request, such as logging in: its 404 must not read as "the object is gone". */
export function throwWithoutStatus(error: unknown): never {
  if (!(error instanceof CloudError)) throw error;
  throw new CloudError(error.code, error.message, { ...error.facts, status: undefined });
}
