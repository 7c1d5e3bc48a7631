import type { Dict } from '../../../document/index.ts';
import type { Context } from '../context.ts';
import type { ChannelUse } from '../guests.ts';
import type { Instance } from '../instance.ts';

/** For a type that programs inside servers talk to, or read metadata from. */
export interface GuestSupport<P, Data> {
  /** The channels that the guests use. A plan is refused if one of them is not available. */
  channels?(props: P): readonly ChannelUse<P>[];
  /** The metadata that the type adds to the template's `metadata` section. */
  metadata?(context: Context, self: Instance<P, Data>): Promise<Dict>;
  /** Copies `context.metadata` to Swift, if that is among the `channels`. Every run calls it, changes or not. */
  publish?(context: Context, self: Instance<P, Data>): Promise<void>;
  /** Whether the guest may read the metadata of this resource of its stack. By default, it reads only its own. */
  mayRead?(context: Context, self: Instance<P, Data>, resource: string): boolean;
}
