import type { Dict, Value } from '../../document/index.ts';
import type { Capabilities } from './capabilities/index.ts';
import type { Context } from './context.ts';
import type { Contributions } from './contributions.ts';
import type { Instance } from './instance.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Nesting } from './nesting.ts';
import type { Path } from './problem.ts';
import type { AnyProps, PropertyType, Props, Schema, Support } from './property.ts';

/** Reports a fault in the properties at `path`. */
export type Report = (path: Path, message: string, hint?: string) => void;

/** The new values of the properties that the plan changes in the object with this id. A removed one is null. */
export type PlannedChanges = (id: string) => ReadonlyMap<string, Value>;

export interface Attribute<P = AnyProps, Live = unknown, Data = unknown> {
  readonly type?: PropertyType;
  readonly doc?: string;
  readonly support?: Support;
  /** For a deprecated attribute, what to read instead. */
  readonly instead?: string;
  readonly secret?: boolean;
  /**
   * The property whose value and secrecy the attribute has. Any other stored attribute is secret if any
   * property is.
   */
  readonly echoes?: keyof P & string;
  /** The properties whose update in place can change the attribute. By default, any can. */
  readonly changesWith?: readonly (keyof P & string)[];
  readonly contributions?: Contributions<P, Live, Data>;
  /**
   * The attribute changes by itself, as a status or a counter does. A property that reads it keeps the
   * value that it first got.
   */
  readonly isVolatile?: boolean;
  /**
   * Predicts the value after the plan's updates to the other objects that it shows. Parts that cannot be
   * predicted are `Unknown`.
   */
  afterUpdates?(value: Value, props: P, changesOf: PlannedChanges): Value;
  /** Reads the attribute from the cloud's view of the object. Returns plain data, or a value as `Verbatim`. */
  live?(live: Live, context: Context, self: Instance<P, Data>): unknown;
  /** Computes the attribute from the state alone. Returns plain data, or a value as `Verbatim`. */
  stored?(self: Instance<P, Data>): unknown;
}

/** What `validate` and `types` need to know of a type, whether or not it can be deployed. */
export interface Description<S extends Schema, Live = unknown, Data = unknown> {
  readonly type: string;
  readonly doc: string;
  readonly support?: Support;
  readonly properties: S;
  readonly updatePolicy?: Schema;
  /** The type's attributes, besides `show`, which every type has. */
  readonly attributes?: Readonly<Record<string, Attribute<Props<S>, Live, Data>>>;
  /** The type takes properties, or has attributes, that the schema does not list. */
  readonly open?: { readonly properties?: boolean; readonly attributes?: boolean };
  /** The error message for each attribute that Heat once had, given the resource's name. */
  readonly removedAttributes?: Readonly<Record<string, (resource: string) => string>>;
  /**
   * Checks across properties, with no cloud. `given` tells a written property from a default, and
   * `warn` is for what Heat accepts but is probably a mistake.
   */
  check?(props: Props<S>, report: Report, given: (key: keyof S & string) => boolean, warn: Report): void;
  /** The value of any attribute of an open type. */
  anyAttribute?(name: string): Value;
  /** How to read an attribute of an open type, where the value depends on the object. */
  otherAttribute?(name: string): Attribute<Props<S>, Live, Data>;
  /** The type of which this one is only another name. Records store that type. */
  readonly sameAs?: string;
}

/** The part of a type's definition that a helper such as `inTermsOf` can supply. */
export interface Handlers<P, Live = unknown, Data = unknown>
  extends Lifecycle<P, Live, Data>,
    Capabilities<P, Live, Data> {}

/** The definition of a type that stands for one object. */
export interface ObjectDefinition<S extends Schema, Live = unknown, Data = unknown>
  extends Description<S, Live, Data>,
    Handlers<Props<S>, Live, Data> {
  /** The value of the attribute `show`, if that is more than `read` returns. */
  show?(context: Context, self: Instance<Props<S>, Data>): Promise<unknown>;
  /** The projects that the properties put the object in. A member cannot see an object of another project. */
  namedProjects?(properties: Dict): readonly Value[];
  /** Why Hearth cannot deploy these properties, though they are valid. */
  undeployable?(props: Props<S>): { readonly key: keyof S & string; readonly reason: string } | undefined;
}

/** A type with its particular schema forgotten, as the planner and the engine hold it. */
export type ResourceType = DescribedType | ObjectType | NestedType;
export type DescribedType = Description<Schema> & { readonly kind: 'described' };
export type ObjectType = ObjectDefinition<Schema> & { readonly kind: 'object' };
export type NestedType = Description<Schema> & Nesting<AnyProps> & { readonly kind: 'nested' };

export function isListedByReference(type: ObjectType | undefined): boolean {
  return Boolean(type?.create && !type.naming?.secretReference && !type.naming?.hasCloudId);
}

/** A type that validates but cannot be deployed yet. */
export function describeResource<S extends Schema>(description: Description<S>): DescribedType {
  return { ...description, kind: 'described' } as DescribedType;
}

/**
 * A type that stands for one object. Keep `prepare` and `read` above the handlers that take their
 * results: TypeScript infers in source order.
 */
export function defineResource<S extends Schema, Live = never, Data = undefined>(
  definition: ObjectDefinition<S, Live, Data>,
): ObjectType {
  return { ...definition, kind: 'object' } as unknown as ObjectType;
}

/** A type that stands for a nested stack. */
export function defineNested<S extends Schema, Data = undefined>(
  definition: Description<S> & Nesting<Props<S>, Data>,
): NestedType {
  return { ...definition, kind: 'nested' } as unknown as NestedType;
}
