import type { Diagnostics, Dict, Node, Source, Span, Value } from '../document/index.ts';
import type { Constraint } from './constraint.ts';
import type { Evaluated, Secrecy } from './secrecy.ts';

/** Everything that a root stack is made from. It is stored with each run, and needs no disk to use. */
export interface StackInputs {
  /** The root template's name in `files`. */
  readonly template: string;
  /** The environments' names in `files`. A later one overrides an earlier one. */
  readonly environments: readonly string[];
  /** Text by name. Local files are named by their `file:` URL. */
  readonly files: ReadonlyMap<string, string>;
  /** Values given directly. As in Heat, an environment's `parameters` section wins over them. */
  readonly parameters: Dict;
  /** The parameters that still hold a model's references to stacks which the same run builds first. */
  readonly unresolved?: readonly string[];
  /** Where the inputs came from. Only the command line sets this. */
  readonly origin?: InputOrigin;
  /** What other stacks' outputs got from volatile attributes, as JSON texts. The next run is given the same. */
  readonly linkReadings?: Readonly<Record<string, string>>;
}

/** Records which inputs came from flags, so that the next run can notice a flag that was forgotten. */
export interface InputOrigin {
  readonly parameters: readonly string[];
  readonly environments: readonly string[];
  /** Whether a flag or `hearth.yaml` named the reclass node that supplied values. Null if no node did. */
  readonly node: 'flag' | 'project' | null;
  /** How `hearth.yaml` set each parameter, as text that changes with any edit. Null outside a project. */
  readonly project: Readonly<Record<string, string>> | null;
}

/** The values of the pseudo parameters. The id is unknown until the stack exists. */
export interface StackIdentity {
  readonly name: Value;
  readonly id: Value;
  readonly projectId: Value;
  /**
   * The value of `Fn::GetAZs`: see `needsZones`. The default is `["nova"]`, and a nested stack inherits its
   * parent's.
   */
  readonly zones?: Value | undefined;
}

/** A stack's parameters or a resource's properties, whose names are never secret. */
export interface EvaluatedMap {
  readonly values: Dict;
  readonly secrecy: Secrecy;
}

/** How expressions see the resources of their own template. Any answer may be or hold an `Unknown`. */
export interface ResourceValues {
  reference(resource: string): Evaluated;
  /**
   * An attribute's value at `path`. The resource follows the path, since groups and nested stacks interpret
   * it.
   */
  attribute(resource: string, attribute: string, path: readonly Value[]): Evaluated;
  /** `get_attr` with no attribute: a map of all but `show`. */
  allAttributes(resource: string): Evaluated;
}

/** What `resource_facade` shows a nested template of the resource that owns it. */
export interface Facade {
  readonly metadata: Evaluated;
  readonly deletionPolicy: Value;
  readonly updatePolicy: Value;
}

/** The keys of a resource's definition, as HOT spells them. */
export type ResourceKey =
  | 'type'
  | 'properties'
  | 'metadata'
  | 'depends_on'
  | 'deletion_policy'
  | 'update_policy'
  | 'description'
  | 'external_id'
  | 'condition';

export type DeletionPolicy = 'Delete' | 'Retain' | 'Snapshot';

/** What a type's name resolves to through the resource registry. */
export type ResolvedType =
  { readonly kind: 'builtin'; readonly name: string } | { readonly kind: 'template'; readonly file: string };

/** A template's interface when it is used as a type: its properties and attributes. */
export interface Contract {
  readonly properties: ReadonlyMap<
    string,
    { readonly type: ParameterType | undefined; readonly required: boolean }
  >;
  readonly attributes: readonly string[];
}

/** A `get_attr` whose resource and attribute are known before deployment. Steps of its path may be unknown. */
export interface AttributeRead {
  readonly resource: string;
  readonly attribute: string;
  readonly path: readonly Value[];
  /** The position of the attribute's name. */
  readonly span: Span;
  /** The read is under an unknown condition, so it may never happen. */
  readonly doubtful: boolean;
}

/**
 * A resource whose condition is not false. Its methods throw a `Failure` with a position or, given `found`,
 * record each mistake there and put an unknown in its place.
 */
export interface BoundResource {
  readonly name: string;
  /** The position of the resource's name. */
  readonly span: Span;
  /** The type as the template gives it, before the registry maps it. */
  readonly declaredType: string;
  readonly type: ResolvedType;
  /** If the registry maps this one resource to its own template, the interface of its type's usual template. */
  readonly overridden?: Contract | undefined;
  /** The resource's condition depends on an unknown, so the resource may or may not exist. */
  readonly doubtful: boolean;
  /** The resources that this one names in `depends_on` or refers to, except in a branch that is not taken. */
  readonly dependencies: readonly string[];
  readonly deletionPolicy: DeletionPolicy;
  /** The hooks that the environment sets on this resource, such as `pre-create`. */
  readonly hooks: readonly string[];
  readonly restrictedActions: readonly string[];
  readonly attributeReads: readonly AttributeRead[];
  properties(resources: ResourceValues, found?: Diagnostics): EvaluatedMap;
  readonly hasMetadata: boolean;
  metadata(resources: ResourceValues, found?: Diagnostics): Evaluated;
  updatePolicy(resources: ResourceValues, found?: Diagnostics): Value;
  /** The `external_id` of an object that the stack uses but does not own, or null. */
  externalId(resources: ResourceValues, found?: Diagnostics): Value;
  /** The position of the property at `path` or, if it is not written, of the nearest part that encloses it. */
  spanOf(path: readonly (string | number)[]): Span;
  /** What is written at `path` among the properties, if the path leads through no function. */
  nodeAt(path: readonly (string | number)[]): Node | undefined;
  /** The position of a key such as `type` or `metadata` or, if it is absent, of the resource's name. */
  spanOfKey(key: ResourceKey): Span;
}

export interface BoundOutput {
  readonly name: string;
  readonly span: Span;
  readonly description: string | undefined;
  readonly attributeReads: readonly AttributeRead[];
  /** The output's value, or null if its condition is false. Errors are handled as in `BoundResource`. */
  evaluate(resources: ResourceValues, found?: Diagnostics): Evaluated;
}

/** The template of a nested stack: a file of the inputs, a text, or a group's generated members. */
export type NestedTemplate =
  | { readonly kind: 'file'; readonly file: string }
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'members'; readonly members: readonly Member[] };

/** One resource of a group. Its values are data: nothing in them is read as a function. */
export interface Member {
  readonly name: string;
  readonly type: string;
  readonly properties: Dict;
  /** The same properties before the member's index was put into them. */
  readonly writtenProperties?: Dict;
  readonly metadata?: Value;
  /** The secret parts of the member's definition, under the keys `properties` and `metadata`. */
  readonly secrecy: Secrecy;
  readonly dependsOn?: readonly string[];
}

export interface NestedBinding {
  readonly template: NestedTemplate;
  readonly identity: StackIdentity;
  readonly parameters: EvaluatedMap;
  readonly facade: Facade;
}

export type ParameterType = 'string' | 'number' | 'boolean' | 'comma_delimited_list' | 'json';

/** What a template says of one parameter. */
export interface ParameterDeclaration {
  readonly name: string;
  /** The position of the parameter's name. */
  readonly span: Span;
  readonly type: ParameterType;
  readonly default: Node | undefined;
  readonly constraints: readonly Constraint[];
  readonly hidden: boolean;
  /** An update may not change the parameter's value. */
  readonly immutable: boolean;
  readonly label: string | undefined;
  readonly description: string | undefined;
  readonly tags: readonly Value[];
}

export interface ParameterGroup {
  readonly label: string | undefined;
  readonly description: string | undefined;
  readonly parameters: readonly string[];
}

/** A parameter's value that must name something in the cloud. */
export interface ParameterLookup {
  readonly parameter: string;
  /** The custom constraint's name, such as `nova.flavor`. */
  readonly kind: string;
  readonly value: string;
  readonly span: Span;
  readonly secret: boolean;
}

/** A template bound to its environment and parameter values: the desired configuration of one stack. */
export interface Blueprint {
  /** The template's text. A group's generated stack has none. */
  readonly source?: Source;
  readonly description: string | undefined;
  /** Every declared parameter, typed and checked. */
  readonly parameters: EvaluatedMap;
  /** The parameters as `stack show` prints them: as text, with the pseudo parameters, and with secrets masked. */
  readonly shownParameters: ReadonlyMap<string, string>;
  readonly declarations: ReadonlyMap<string, ParameterDeclaration>;
  /** The parameters that have no default, in the template or in `parameter_defaults`. */
  readonly requiredParameters: readonly string[];
  readonly parameterGroups: readonly ParameterGroup[];
  readonly lookups: readonly ParameterLookup[];
  readonly resources: ReadonlyMap<string, BoundResource>;
  /** The resources whose condition is false, and where each is named. */
  readonly disabled: ReadonlyMap<string, Span>;
  readonly outputs: ReadonlyMap<string, BoundOutput>;
  /** The blueprint of the stack that `owner` nests. Throws a `Failure`. */
  nested(owner: string, binding: NestedBinding): Blueprint;
}
