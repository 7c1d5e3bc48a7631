/** `data` is lost only with the user's consent. A `root-disk`, like any disk on the hypervisor, needs none. */
export type LossKind = 'data' | 'root-disk';

/** Something that cannot be made again, and that is destroyed when an object is deleted. */
export interface Content {
  readonly kind: LossKind;
  /** The cloud's id of what holds it: the object itself, or another that the cloud deletes with it. */
  readonly id: string;
  /** Names it in a plan, such as "its root disk". */
  readonly what: string;
  /** It was there before the object was, so it counts even if the object never came to life. */
  readonly isOlder?: boolean;
  /** The copy that `deletion_policy: Snapshot` saves does not hold it. */
  readonly isNotCopied?: boolean;
}
