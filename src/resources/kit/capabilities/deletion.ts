import type { LossKind } from '../change-effect.ts';
import type { Context } from '../context.ts';
import type { Instance, NamedObject, Obstacle } from '../instance.ts';

/** Something that cannot be made again, and that is destroyed when an object is deleted. */
export interface Content {
  readonly kind: LossKind;
  /** The cloud's id of what holds the content: the object itself, or another that the cloud deletes with it. */
  readonly id: string;
  /** Names the content in a plan, such as "its root disk". */
  readonly what: string;
  /** The content is older than the object, so it is at stake even if the object's creation failed. */
  readonly isOlder?: boolean;
  /** The copy that `deletion_policy: Snapshot` saves does not hold the content. */
  readonly isNotCopied?: boolean;
}

/** What deleting an object destroys, and what can prevent the deletion. */
export interface Deletion<P, Live, Data> {
  /** Whether deletion destroys data. Such an object is replaced only for a fault of its own, and only when allowed. */
  holdsData?(props: P): boolean;
  /** The data that deletion destroys, where `holdsData` cannot say enough. */
  contents?(self: Instance<P, Data>, live: Live): readonly Content[];
  /** The ids of the objects that hold no data and are deleted with this one, such as a server's own ports. */
  alsoDeletes?(
    context: Context,
    self: Instance<P, Data>,
    live: Live,
  ): Promise<readonly string[]> | readonly string[];
  /** The ids of the objects whose deletion also deletes this one, such as the zone of a DNS record. */
  deletedWith?(props: P): readonly (string | undefined)[];
  /** The ids of the objects whose deletion cuts this one off and leaves it in place, such as a server's ports. */
  disconnectedBy?(props: P): readonly (string | undefined)[];
  /** What was made for the object and outlives it, such as a boot volume. */
  leavesBehind?(self: Instance<P, Data>, live: Live): readonly NamedObject[];
  /** The object only joins two others, so nothing is lost when it is made again. */
  readonly isLink?: boolean;

  /** The cloud refuses to delete the object while anything that depends on it exists. */
  readonly heldByDependents?: boolean;
  /** The objects that would make the deletion fail, the stack's own among them. */
  blockers?(context: Context, self: Instance<P, Data>): Promise<readonly NamedObject[]>;
  /**
   * Other types make such objects as helpers, as a server makes ports. A helper carries the stack's token,
   * has no record and is deleted with its maker, so it blocks no deletion.
   */
  readonly isAlsoHelper?: boolean;
  /** Why this login cannot delete the object, such as a lock. */
  whyUndeletable?(context: Context, self: Instance<P, Data>): Promise<Obstacle | undefined>;
}
