import type { Context } from '../context.ts';
import type { Instance } from '../instance.ts';

/** How templates and other resources refer to an object. */
export interface Naming<P, Data> {
  /** The kind of look-up that finds the object, and the name that its properties give it. */
  readonly provides?: {
    readonly kind: string;
    name?(props: P): string | undefined;
    readonly nameIsId?: boolean;
  };
  /** The value of `get_resource`, if that is not the object's id. */
  reference?(self: Instance<P, Data>, context: Context): string;
  /** The value of `get_resource` is a secret, as a signed URL is. */
  readonly secretReference?: boolean;
  /** Listings show the object's id in the cloud, where they would otherwise show its `reference`. */
  readonly hasCloudId?: boolean;
}
