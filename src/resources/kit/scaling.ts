/** What a scaling policy asks of a group, each time that it is signalled. */
export interface Adjustment {
  /** The group's id or name, in the policy's own stack. */
  readonly group: string;
  readonly kind: 'change' | 'exact' | 'percent';
  readonly amount: number;
  /** The smallest change in size that a change by percent makes. */
  readonly minimumStep: number | undefined;
  /** The cooldown in seconds, in place of the group's own. */
  readonly cooldown: number | undefined;
}

export interface ScalingRequest<P, Data> {
  readonly props: P;
  readonly data: Data;
  /** The members that exist and are healthy. */
  readonly healthy: ReadonlySet<string>;
  readonly adjustment: Adjustment;
  /** The signal's id, which grows with each signal. A signal that is offered again after a crash counts once. */
  readonly signal: number;
  readonly now: number;
}

/**
 * How a group responds to scaling policies. Its methods are pure, and keep all their state in the group's
 * data.
 */
export interface Scaling<P, Data> {
  /** Applies one signal. Returns the new data, and the outcome as the text of an event. */
  answer(request: ScalingRequest<P, Data>): { readonly data: Data; readonly outcome: string | undefined };
  /** Whether the group has accepted a signal, and has not reached that size yet. */
  isPending(data: Data): boolean;
  /** The data to store when the pending resize has failed. */
  giveUp(data: Data): Data;
}
