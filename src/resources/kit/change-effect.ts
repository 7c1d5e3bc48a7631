/** `data` is lost only with the user's consent. A `root-disk`, like any disk on the hypervisor, needs none. */
export type LossKind = 'data' | 'root-disk';

/** What a change to one property does to an object. */
export interface ChangeEffect {
  readonly effect: 'update' | 'replace' | 'refuse';
  /** Shown in the plan, such as "resizes the server". For a refusal, the reason. */
  readonly note?: string;
  /** The kind of data that the update overwrites. */
  readonly erases?: LossKind | undefined;
  /** The update restarts a server. */
  readonly restarts?: boolean | undefined;
  /** The update may delete some of the objects that `deletion.alsoDeletes` lists. */
  readonly deletesParts?: boolean;
  /** Heat tries an update in place instead, so the replacement may cost no other object its data. */
  readonly sparesUsers?: boolean;
}
