import type { PlainObject } from '../../../document/index.ts';
import type { Context } from '../context.ts';
import type { Instance } from '../instance.ts';

/** For a type whose data a stack's snapshot copies. Such a type also allows `deletion_policy: Snapshot`. */
export interface Snapshots<P, Data> {
  /** Copies the object's data. `label` is unique, and is how the copy is found again. */
  take(context: Context, self: Instance<P, Data>, label: string): Promise<PlainObject>;
  /** The properties that bring the object back to what `take` saved. */
  restore(saved: PlainObject): Partial<P>;
  /** @param saved Absent if the copy was never finished. */
  discard(context: Context, label: string, saved?: PlainObject): Promise<void>;
  /** What `take` would have saved, from the `resource_data` in one of Heat's snapshots. */
  fromHeat?(resourceData: PlainObject): PlainObject | undefined;
}
