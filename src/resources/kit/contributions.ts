import type { Plain } from '../../document/index.ts';
import type { Context } from './context.ts';
import type { Instance } from './instance.ts';

/** A type of resource whose objects show up in another object's attribute, as subnets do in their network's. */
export interface Contributor {
  readonly type: string;
  /** Its property that names the object. Without one, any resource of the type may be a contributor. */
  readonly through?: string;
  /** `through` names what the object's own property at this path names, such as a server's port. */
  readonly via?: readonly string[];
}

/** What one other object adds to an attribute's value. */
export interface Contribution {
  readonly id: string;
  /** How the value shows it, if not by its id. */
  readonly text?: string;
  /** The key of the claim of the resource that put it there, if that may be another than its own. */
  readonly claim?: string;
}

/** How other resources shape an attribute. A property that reads it sees only those that it comes after. */
export interface Contributions<P, Live, Data> {
  readonly by: readonly Contributor[];
  /** The value, and what others have added to it. By default, each id in the value is a contribution. */
  read?(
    live: Live,
    context: Context,
    self: Instance<P, Data>,
  ): Promise<{ readonly value: unknown; readonly contributions: readonly Contribution[] }>;
  /** What a single value is without its contributor. By default, null. */
  readonly otherwise?: Plain;
}

/** For an attribute that lists the objects of one type which name its object in the property `through`. */
export function contributedBy(type: string, through: string): Pick<Contributions<never, never, never>, 'by'> {
  return { by: [{ type, through }] };
}
