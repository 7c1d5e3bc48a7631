import type { Dict, Value } from '../../document/index.ts';
import type { Evaluated, NestedTemplate, ResourceValues, StackIdentity } from '../../template/index.ts';

export interface NestingRequest<P, Data> {
  readonly props: P;
  /** The same properties as values, with their unknowns and, for an open type, every key. */
  readonly values: Dict;
  readonly updatePolicy: Value;
  /** What the last `Nest` asked to keep. */
  readonly data: Data | undefined;
  /** The members that exist, with what `get_resource` gives for each. Empty before the stack is created. */
  readonly existing: ReadonlyMap<string, Value>;
}

/** The stack that a resource expands into. */
export interface Nest<Data> {
  readonly template: NestedTemplate;
  readonly parameters?: Dict;
  /** JSON data to keep for the next run, such as a group's removed indexes. */
  readonly data?: Data;
  /** Members to create or change one batch after another. */
  readonly batches?: { readonly members: readonly (readonly string[])[]; readonly pauseSeconds: number };
  readonly timeoutMinutes?: number | undefined;
  /** How the result hangs on earlier runs, for the plan to show. */
  readonly note?: string | undefined;
}

/** A nested stack as its owner's attributes see it. */
export interface NestedView extends ResourceValues {
  readonly identity: StackIdentity;
  /** In the template's order. */
  readonly members: readonly string[];
  readonly outputNames: readonly string[];
  output(name: string): Evaluated;
}

/** What is particular to one way of nesting a stack. It is pure: the engine runs the members. */
export interface Nesting<P, Data = unknown> {
  /** `undefined` while the stack's shape hangs on an unknown. Throws a `Failure` for a bad definition. */
  nest(request: NestingRequest<P, Data>): Nest<Data> | undefined;
  /** Throws a `Failure` if there is no such attribute. */
  attribute(stack: NestedView, name: string, path: readonly Value[], data: Data | undefined): Evaluated;
  /** The attributes that `get_attr` with no name gives. */
  attributeNames(stack: NestedView): readonly string[];
  /** What `get_resource` gives, if not the nested stack's id. */
  reference?(stack: NestedView, arn: string): Evaluated | undefined;
}
