/**
 * How far an object has come in its life. All decisions go by the phase, and never by Heat's status words.
 * `docs/architecture.md` has a diagram.
 */
export type Phase =
  | { readonly is: 'new'; readonly id?: undefined }
  /** The cloud has not given an id yet. While there is an intent, a create call may have made an object. */
  | {
      readonly is: 'creating';
      readonly id?: undefined;
      readonly progress: Progress;
      readonly intent?: Intent;
    }
  /** The object exists, and has never been ready. */
  | { readonly is: 'incomplete'; readonly id: string; readonly progress: Progress }
  | { readonly is: 'ready' | 'suspended'; readonly id: string }
  | {
      readonly is: 'updating' | 'suspending' | 'resuming' | 'deleting';
      readonly id: string;
      readonly progress: Progress;
    };

/** Work is `interrupted` if it was stopped from outside, and so says nothing against the object. */
export type Progress = 'running' | 'failed' | 'interrupted';

/** Stored before a create call is sent, so that the next run looks for the object if this run dies. */
export interface Intent {
  /** The ids that a search by natural key found before the call. Those objects are never the stack's. */
  readonly preexisting: readonly string[];
}

/** What a run can do to an object. */
export type Work = 'create' | 'update' | 'suspend' | 'resume' | 'delete';

const PHASE_DURING = {
  create: 'incomplete',
  update: 'updating',
  suspend: 'suspending',
  resume: 'resuming',
  delete: 'deleting',
} as const;

export function beginWork({ id }: Phase, work: Work): Phase {
  if (id === undefined) return { is: 'creating', progress: 'running' };
  return { is: PHASE_DURING[work], id, progress: 'running' };
}

/** The phase once a create call has been answered, or its object has been found. */
export function identified(phase: Phase, id: string): Phase {
  return { is: 'incomplete', id, progress: progressOf(phase) ?? 'running' };
}

/** @param intent Absent once it is certain that no create call has made an object. */
export function withIntent(phase: Phase, intent?: Intent): Phase {
  return { is: 'creating', progress: progressOf(phase) ?? 'running', ...(intent && { intent }) };
}

export function completeWork(phase: Phase): Phase {
  if (phase.id === undefined || phase.is === 'deleting') return phase;
  return { is: phase.is === 'suspending' ? 'suspended' : 'ready', id: phase.id };
}

export function abortWork(phase: Phase, progress: 'failed' | 'interrupted'): Phase {
  return 'progress' in phase ? { ...phase, progress } : phase;
}

/** `undefined` if all work that was begun on the object has succeeded. */
export function progressOf(phase: Phase): Progress | undefined {
  return 'progress' in phase ? phase.progress : undefined;
}

export function intentOf(phase: Phase): Intent | undefined {
  return phase.is === 'creating' ? phase.intent : undefined;
}

/** Whether the object has ever been ready. An object that never was holds no user data. */
export function hasBeenReady({ is }: Phase): boolean {
  return is !== 'new' && is !== 'creating' && is !== 'incomplete';
}

/** Whether the object is suspended, or may be. */
export function needsResuming({ is }: Phase): boolean {
  return is === 'suspending' || is === 'suspended' || is === 'resuming';
}
