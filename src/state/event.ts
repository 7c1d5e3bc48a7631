import type { Address } from './address.ts';
import type { StatusReport } from './status.ts';

export interface StackEvent extends StatusReport {
  readonly time: number;
  readonly address: Address;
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
