import type { Dict, PlainObject, Value } from '../../document/index.ts';
import type {
  Evaluated,
  EvaluatedMap,
  NestedTemplate,
  ResourceValues,
  Secrecy,
  StackIdentity,
} from '../../template/index.ts';
import type { Problem } from './problem.ts';
import type { Scaling } from './scaling.ts';

/** Why a stack is opened: to read it as it stands, to bring it into line with its template, or only to resize it. */
export type NestingPurpose = 'view' | 'update' | 'scale';

/** Another resource of the same template, as it is or is about to be. */
export interface Sibling {
  readonly properties: Dict;
  readonly metadata: Value;
  /** The secrecy of the sibling's definition, with the parts `properties` and `metadata`. */
  readonly secrecy: Secrecy;
}

export interface Regions {
  readonly own: string | undefined;
  /** The regions that have an orchestration service. */
  readonly orchestrated: readonly string[];
}

export interface HeatNestedStack {
  readonly members: readonly string[];
  readonly attributes: PlainObject;
}

export interface NestingRequest<P, Data> {
  readonly props: P;
  /** The same properties as values, with their unknowns and, for an open type, every key. */
  readonly values: Dict;
  /** The secrecy of `values`. The type passes it on with each value that it gives a member or a parameter. */
  readonly secrecy: Secrecy;
  readonly updatePolicy: Value;
  /** The `data` of the last run's `Nest`. */
  readonly data: Data | undefined;
  /** The members that exist, each with the ids that stand for it. Empty before the stack is created. */
  readonly existing: ReadonlyMap<string, readonly string[]>;
  /** The existing members that are marked unhealthy, or whose creation failed. */
  readonly unhealthy: ReadonlySet<string>;
  readonly purpose: NestingPurpose;
  /** The address of the resource that owns the nested stack. */
  readonly address: string;
  /** The nested stack's id, which is unknown until the stack exists. */
  readonly stackId: Value;
  /** The parameters of the owner's stack. Absent during validation. */
  readonly stackParameters?: EvaluatedMap | undefined;
  /** The cloud's regions. Absent where there is no cloud to ask. */
  readonly regions?: Regions | undefined;
  /** Set while the stack is taken over from Heat, or recovered: its members, oldest first, and its owner's attributes. */
  readonly fromHeat?: HeatNestedStack | undefined;
  /** The resource that `Nesting.reads` describes, if there is one. */
  readonly sibling?: Sibling | undefined;
  /** Call it before copying a value for each member. It throws if the service has no room for the copies. */
  willCopy?(value: Value, copies: number): void;
}

export interface Batches {
  readonly members: readonly (readonly string[])[];
  readonly pauseSeconds: number;
}

/** The stack that a resource expands into. */
export interface Nest<Data> {
  readonly template: NestedTemplate;
  readonly parameters?: EvaluatedMap;
  /** JSON data to keep for the next run, such as a group's removed indexes. */
  readonly data?: Data;
  /** Members to create or change one batch after another. */
  readonly batches?: Batches | undefined;
  /** Members that serve only while the others change. No attribute shows them, and the run ends by deleting them. */
  readonly temporary?: readonly string[] | undefined;
  /** A secret is written into the template's text, where it has no mark. */
  readonly hasSecretText?: boolean | undefined;
  /** Why the members change, even if the owner's properties do not. */
  readonly change?: string | undefined;
  readonly timeoutMinutes?: number | undefined;
  /** How the result depends on earlier runs, for the plan to show. */
  readonly note?: string | undefined;
  /** The parts of the owner's properties that Heat accepts and then ignores. */
  readonly warnings?: readonly Problem[] | undefined;
}

/** A nested stack as its owner's attributes see it. */
export interface NestedView extends ResourceValues {
  readonly identity: StackIdentity;
  /** The members' names, in the template's order. */
  readonly members: readonly string[];
  readonly outputNames: readonly string[];
  output(name: string): Evaluated;
}

/** How one type expands into a nested stack. Its methods are pure: the engine runs the members. */
export interface Nesting<P, Data = unknown> {
  /**
   * Expands the resource. Returns `undefined` while the shape depends on an unknown value, and throws a
   * `Failure` for a bad definition.
   */
  nest(request: NestingRequest<P, Data>): Nest<Data> | undefined;
  /** Set if the members are alike. `passesOn` names the properties that only define them. */
  readonly group?: { readonly passesOn: readonly string[] };
  /** Its `Data` has `WithMemberEdits`, which `nest` applies. A client can then update its stack directly. */
  readonly takesMemberEdits?: boolean;
  /** A property that refers to a resource of this type, whose definition shapes the members. */
  readonly reads?: { readonly property: string; readonly type: string };
  /**
   * Facts to add to each error in the nested stack's definition, so that the service can word it as Heat
   * does.
   */
  facts?(props: P): Readonly<Record<string, string>> | undefined;
  /** The data to store once the members are complete. */
  finish?(data: Data, now: number): Data;
  /** To adopt the stack, `nest` needs the attributes that Heat shows. They are slow to get, so few types ask. */
  readonly needsHeatAttributes?: boolean;
  readonly scaling?: Scaling<P, Data>;
  /** The value of one of the owner's attributes. Throws a `Failure` if there is no such attribute. */
  attribute(stack: NestedView, name: string, path: readonly Value[], data: Data | undefined): Evaluated;
  /** The attributes that `get_attr` with no name gives. */
  attributeNames(stack: NestedView): readonly string[];
  /** What `get_resource` gives, if not the nested stack's id. */
  reference?(stack: NestedView, arn: string, data: Data | undefined): Evaluated | undefined;
}
