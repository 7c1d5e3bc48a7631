import type { Diagnostics, Dict, Node, Source, Span, Value } from '../document/index.ts';
import type { Constraint } from './constraint.ts';
import type { Evaluated, Secrecy } from './secrecy.ts';

/** Everything that a root stack is made from. It is stored with each run, and needs no disk to use. */
export interface StackInputs {
  /** The root template's name in `files`. */
  readonly template: string;
  /** The environments' names in `files`, weakest first. */
  readonly environments: readonly string[];
  /** Text by name. Local files are named by their `file:` URL. */
  readonly files: ReadonlyMap<string, string>;
  /** Values given directly. As in Heat, an environment's `parameters` section wins over them. */
  readonly parameters: Dict;
  /** Absent unless the command line gathered them. */
  readonly origin?: InputOrigin;
}

/** Which of a run's inputs came from flags. A flag is easily left out of the next run, and a file's content is not. */
export interface InputOrigin {
  readonly parameters: readonly string[];
  readonly environments: readonly string[];
  /** What named the reclass node that gave values, if one did. */
  readonly node: 'flag' | 'project' | null;
  /** How `hearth.yaml` set each parameter, as text that changes with any edit. Null outside a project. */
  readonly project: Readonly<Record<string, string>> | null;
}

/** What the pseudo parameters answer. The id is unknown until the stack exists. */
export interface StackIdentity {
  readonly name: Value;
  readonly id: Value;
  readonly projectId: Value;
  /** What `Fn::GetAZs` answers: see `needsZones`. A nested stack has its parent's, and a root `["nova"]`. */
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
  /** Follows `path` too, since groups and nested stacks give it a meaning of their own. */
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

/** What a type's name comes to, once the resource registry has had its say. */
export type ResolvedType =
  { readonly kind: 'builtin'; readonly name: string } | { readonly kind: 'template'; readonly file: string };

/** What the users of a type count on. */
export interface Contract {
  readonly properties: ReadonlyMap<
    string,
    { readonly type: ParameterType | undefined; readonly required: boolean }
  >;
  readonly attributes: readonly string[];
}

/** A `get_attr` that names its resource and attribute outright. Steps of the path may be unknown. */
export interface AttributeRead {
  readonly resource: string;
  readonly attribute: string;
  readonly path: readonly Value[];
  /** Of the attribute's name. */
  readonly span: Span;
  /** It is under a condition that is not known, so it may never be read. */
  readonly doubtful: boolean;
}

/**
 * A resource whose condition is not false. Its methods throw a `Failure` with a position or, given `found`,
 * record each mistake there and put an unknown in its place.
 */
export interface BoundResource {
  readonly name: string;
  /** Of its name. */
  readonly span: Span;
  /** As written. */
  readonly declaredType: string;
  readonly type: ResolvedType;
  /** Of the template that its type stands for elsewhere, if the registry gives this resource another. */
  readonly overridden?: Contract | undefined;
  /** Its condition hangs on an unknown, so it may or may not exist. */
  readonly doubtful: boolean;
  /** The bound resources that it names in `depends_on`, or reads in a branch of an `if` that may be taken. */
  readonly dependencies: readonly string[];
  readonly deletionPolicy: DeletionPolicy;
  /** From the environment, such as `pre-create`. */
  readonly hooks: readonly string[];
  readonly restrictedActions: readonly string[];
  readonly attributeReads: readonly AttributeRead[];
  properties(resources: ResourceValues, found?: Diagnostics): EvaluatedMap;
  readonly hasMetadata: boolean;
  metadata(resources: ResourceValues, found?: Diagnostics): Evaluated;
  updatePolicy(resources: ResourceValues, found?: Diagnostics): Value;
  /** Null unless it stands for an object that the stack does not own. */
  externalId(resources: ResourceValues, found?: Diagnostics): Value;
  /** Where the property at `path` is written or, failing that, the nearest thing that holds it. */
  spanOf(path: readonly (string | number)[]): Span;
  /** What is written at `path` among the properties, if the path leads through no function. */
  nodeAt(path: readonly (string | number)[]): Node | undefined;
  /** Where `type`, `metadata`, `update_policy` and so on are written or, failing that, its name. */
  spanOfKey(key: ResourceKey): Span;
}

export interface BoundOutput {
  readonly name: string;
  readonly span: Span;
  readonly description: string | undefined;
  readonly attributeReads: readonly AttributeRead[];
  /** Null if its condition is false. It fails as a resource's methods do. */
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
  /** Of its definition, so it has the parts `properties` and `metadata`. */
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
  /** Of its name. */
  readonly span: Span;
  readonly type: ParameterType;
  readonly default: Node | undefined;
  readonly constraints: readonly Constraint[];
  readonly hidden: boolean;
  /** An update may not change its value. */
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

/** A template with its environment and parameter values: what one stack should be. */
export interface Blueprint {
  /** Its template's text. A group's members have none. */
  readonly source?: Source;
  readonly description: string | undefined;
  /** Every declared parameter, typed and checked. */
  readonly parameters: EvaluatedMap;
  /** As `stack show` prints them: all as text, with the pseudo parameters, and with secrets starred out. */
  readonly shownParameters: ReadonlyMap<string, string>;
  readonly declarations: ReadonlyMap<string, ParameterDeclaration>;
  /** Those with no default, in the template or in `parameter_defaults`. */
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
