import type { Dict, Plain, PlainObject } from '../../../document/index.ts';
import type { HeatCredential } from '../../../state/index.ts';
import type { Context } from '../context.ts';
import type { Instance } from '../instance.ts';

/** The values that Heat reports for one of its resources. */
export interface HeatValues {
  readonly attributes: PlainObject;
  readonly metadata: Dict;
  /** Heat's private `resource_data`, which only its export shows. */
  readonly resourceData?: PlainObject | undefined;
  /** The project of the stack domain that holds the users of the resource's stack. */
  readonly userProjectId?: string | undefined;
}

/** What Hearth stores about an object that it did not create. */
export interface AdoptedState {
  /** Stands in for the result of `prepare`. */
  readonly data?: Plain | undefined;
  readonly notes?: PlainObject;
  /** By the kind of look-up: the ids that the object really uses, whatever their names have come to mean since. */
  readonly uses?: Readonly<Record<string, readonly string[]>>;
  /** A sentence that says how the object's guests or alarms call Heat's address, if they do. */
  readonly heatDependency?: string | undefined;
}

/** For a type whose id and properties are not enough to take over an object from Heat, or to import one. */
export interface Adoption<P, Data> {
  /** Recovers what Hearth would have stored had it created the object. Names in `self.props` may not be ids yet. */
  adopt(
    context: Context,
    self: Instance<P, Data>,
    heatValues: HeatValues,
  ): AdoptedState | Promise<AdoptedState>;
  /** The credential that Heat gave to the object's guests or alarms. Hearth goes on accepting it. */
  credential?(self: Instance<P, Data>, heatValues: HeatValues): HeatCredential | undefined;
}
