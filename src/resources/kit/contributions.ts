import type { Plain } from '../../document/index.ts';
import type { Context } from './context.ts';
import type { Instance } from './instance.ts';

/** A type of resource whose objects show up in another object's attribute, as subnets do in their network's. */
export interface Contributor {
  readonly type: string;
  /**
   * The contributor's property that names the object. Without it, any resource of the type may be a
   * contributor.
   */
  readonly through?: string;
  /**
   * The path of a property of the object, if `through` names what that property names (a server's port,
   * say) and not the object itself.
   */
  readonly via?: readonly string[];
}

/** What one other object adds to an attribute's value. */
export interface Contribution {
  readonly id: string;
  /** The text that stands for the contribution in the value, if that is not its id. */
  readonly text?: string;
  /** The key of a claim that identifies the resource which made the contribution, where the id cannot. */
  readonly claim?: string;
}

/**
 * How other resources shape an attribute. A property that reads the attribute sees only the contributors
 * that it depends on.
 */
export interface Contributions<P, Live, Data> {
  readonly by: readonly Contributor[];
  /** The value, and what others have added to it. By default, each id in the value is a contribution. */
  read?(
    live: Live,
    context: Context,
    self: Instance<P, Data>,
  ): Promise<{ readonly value: unknown; readonly contributions: readonly Contribution[] }>;
  /** The attribute's value while it has no contributor, if it is not a list. By default, null. */
  readonly otherwise?: Plain;
}

/** For an attribute that lists the objects of one type which name its object in the property `through`. */
export function contributedBy(type: string, through: string): Pick<Contributions<never, never, never>, 'by'> {
  return { by: [{ type, through }] };
}
