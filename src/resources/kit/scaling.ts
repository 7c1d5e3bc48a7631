/** What a scaling policy asks of a group, each time that it is signalled. */
export interface Adjustment {
  /** The group's id or name, in the policy's own stack. */
  readonly group: string;
  readonly kind: 'change' | 'exact' | 'percent';
  readonly amount: number;
  /** The least that a change by percent comes to. */
  readonly minimumStep: number | undefined;
  /** In seconds, in place of the group's own. */
  readonly cooldown: number | undefined;
}

export interface ScalingRequest<P, Data> {
  readonly props: P;
  readonly data: Data;
  /** The members that exist and are healthy. */
  readonly healthy: ReadonlySet<string>;
  readonly adjustment: Adjustment;
  /** Grows with each signal. A signal that is offered again after a crash counts once. */
  readonly signal: number;
  readonly now: number;
}

/** What is particular to a group that policies can resize. It is pure, and keeps all it knows in its data. */
export interface Scaling<P, Data> {
  /** The data once the signal is taken, and what came of it, in words. */
  answer(request: ScalingRequest<P, Data>): { readonly data: Data; readonly outcome: string | undefined };
  /** Whether it has taken a signal, and has not reached that size yet. */
  isPending(data: Data): boolean;
  /** The data once that has failed. */
  giveUp(data: Data): Data;
}
