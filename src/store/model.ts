import type { PlainObject } from '../document/index.ts';
import type { ResourceRecord, State } from '../resources/index.ts';
import type { StackInputs } from '../template/index.ts';

/** A root stack. */
export interface StackRecord extends State {
  readonly id: string;
  readonly name: string;
  /** Counts the operations on it. A saved plan is good for one value. */
  readonly serial: number;
  /** The inputs that it was last asked to match. Absent until its first run begins. */
  readonly revision?: number | undefined;
  /** The inputs that it last matched in full, which a rollback returns to. */
  readonly goodRevision?: number | undefined;
  /** The serial number of the last run that got as far as deleting what it had replaced. */
  readonly builtIn?: number | undefined;
  readonly description?: string | undefined;
  readonly tags: readonly string[];
  /** The addresses that may not be deleted or replaced. The empty one stands for the whole stack. */
  readonly protections: readonly string[];
  /** The parameter values that its last plan found in the cloud. */
  readonly vetted: readonly string[];
  readonly snapshots: readonly Snapshot[];
  readonly createdAt: number;
  readonly updatedAt: number;
}

export interface Snapshot {
  readonly id: string;
  readonly name: string;
  readonly revision: number;
  readonly complete: boolean;
  readonly createdAt: number;
  /** Listed before any copy is begun, so that none can be lost. */
  readonly parts: readonly SnapshotPart[];
}

export interface SnapshotPart {
  readonly address: string;
  readonly type: string;
  readonly label: string;
  readonly saved?: PlainObject | undefined;
}

export interface StackEvent extends State {
  readonly time: number;
  /** Empty for the root stack itself. */
  readonly address: string;
  readonly type: string;
  readonly physicalId?: string | undefined;
}

/** A request to whoever runs the stack. Sending one needs no lease. */
export type Message =
  | { readonly kind: 'cancel'; readonly rollback: boolean }
  | { readonly kind: 'signal'; readonly key: string }
  | { readonly kind: 'clear-hook'; readonly address: string; readonly hook?: string | undefined };

/** The process that holds, or wants, a stack. */
export interface Holder {
  readonly host: string;
  readonly pid: number;
  readonly user: string;
}

/** Changes that are stored together or not at all. */
export interface Batch {
  stack?: StackRecord;
  readonly revisions: Map<number, StackInputs>;
  /** By key. `undefined` removes the record. */
  readonly resources: Map<string, ResourceRecord | undefined>;
  readonly events: StackEvent[];
}
