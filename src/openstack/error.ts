import { type DiagnosticCode, Failure } from '../document/index.ts';

export interface CloudErrorFacts {
  /** The HTTP status. Absent if no response came. */
  readonly status?: number | undefined;
  /** The service's own name for the fault, such as `IpAddressInUse`. */
  readonly fault?: string | undefined;
  readonly requestId?: string | undefined;
  /** The request may have taken effect: its reply was lost, or the service broke midway. */
  readonly uncertain?: boolean;
  /** The object is in use or in the middle of something, so the same request may work later. */
  readonly busy?: boolean;
  /** The object is busy because the cloud is changing it. That will end, so a longer wait is worthwhile. */
  readonly working?: boolean;
  readonly hint?: string | undefined;
}

/** A request that the cloud refused or did not answer. */
export class CloudError extends Failure {
  constructor(
    readonly code: DiagnosticCode,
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

/**
 * Rethrows the error of a preliminary request, such as a login, without its status. Otherwise a caller would
 * take that request's 404 to mean that the object is gone.
 */
export function throwWithoutStatus(error: unknown): never {
  if (!(error instanceof CloudError)) throw error;
  throw new CloudError(error.code, error.message, { ...error.facts, status: undefined });
}
