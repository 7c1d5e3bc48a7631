import type { PlainObject } from '../document/index.ts';
import type { StackInputs } from '../template/index.ts';
import type { ResourceRecord, State } from './record.ts';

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
  /** What has been given another address since then, oldest first. */
  readonly moves?: readonly { readonly from: string; readonly to: string }[] | undefined;
  /** Set while a rollback has the records at their addresses from before those moves. */
  readonly movesUndone?: boolean | undefined;
  /** The serial number of the last run that got as far as deleting what it had replaced. */
  readonly builtIn?: number | undefined;
  /** The regions of the services that are not in the stack's own region, by service type. */
  readonly serviceRegions?: Readonly<Record<string, string>> | undefined;
  readonly description?: string | undefined;
  readonly tags: readonly string[];
  /** The addresses that may not be deleted or replaced. The empty one stands for the whole stack. */
  readonly protections: readonly string[];
  /** The parameter values that its last plan found in the cloud. */
  readonly vetted: readonly string[];
  readonly snapshots: readonly Snapshot[];
  readonly createdAt: number;
  readonly updatedAt: number;
  /** The service keeps a deleted stack for its clients to see. */
  readonly deletedAt?: number | undefined;
  /** The job of the service that its status is about. */
  readonly jobId?: string | undefined;
  /** As the service was last asked to run it. */
  readonly settings?: RunSettings | undefined;
}

export interface RunSettings {
  readonly rollback: boolean;
  readonly timeoutMinutes?: number | undefined;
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
  /** The nested stack that the resource is in, if it is in one. */
  readonly within?: StackName | undefined;
  /** The name of the nested stack whose state this is too. */
  readonly nestedName?: string | undefined;
  /** Set on the event that begins a run. */
  readonly origin?: RunOrigin | undefined;
  /** The action on the resource that its environment forbids, if that is why it failed. */
  readonly restricted?: string | undefined;
  /** Set if the resource has reached a hook or got past it, with the state that it has meanwhile. */
  readonly hook?: { readonly name: string; readonly cleared: boolean; readonly state: string } | undefined;
}

/** A commit of a Git repository. */
export interface Checkout {
  readonly commit: string;
  /** The files were not quite that commit's. */
  readonly uncommitted: boolean;
}

export interface RunOrigin extends Partial<Checkout> {
  readonly serial: number;
  readonly revision: number | undefined;
  readonly user: string;
  readonly host: string;
}

export interface StackName {
  readonly id: string;
  readonly name: string;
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
