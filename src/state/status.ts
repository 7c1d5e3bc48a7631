/** Heat's words for what happens to stacks and resources. Its API and our listings show them. */
export type Action =
  | 'INIT'
  | 'CREATE'
  | 'ADOPT'
  | 'UPDATE'
  | 'DELETE'
  | 'ROLLBACK'
  | 'CHECK'
  | 'SUSPEND'
  | 'RESUME'
  | 'SNAPSHOT'
  | 'RESTORE';

export type Status = 'IN_PROGRESS' | 'COMPLETE' | 'FAILED';

export interface StatusReport {
  readonly action: Action;
  readonly status: Status;
  readonly reason: string;
  /** For a stack that failed because the cloud put an object in error: the way down to that object. */
  readonly brokenObject?: readonly FailedResource[] | undefined;
}

export interface FailedResource {
  readonly name: string;
  readonly action: Action;
}

/** Heat's status text, such as `CREATE_COMPLETE`. */
export function statusText({ action, status }: StatusReport): string {
  return `${action}_${status}`;
}

/** Whether the action reaches a resource only after all that depend on it. */
export function goesAgainstDependencies(action: Action): boolean {
  return action === 'DELETE' || action === 'SUSPEND';
}

/** The status of a resource that no run has reached. */
export const NOT_BEGUN: StatusReport = { action: 'INIT', status: 'COMPLETE', reason: '' };
