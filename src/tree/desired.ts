import type { Diagnostic, Dict, Value } from '../document/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { BoundResource, Secrecy } from '../template/index.ts';
import type { DeployableType } from './instance.ts';

/** The desired state of a resource: its evaluated definition, which the planner compares with its record. */
export interface Desired {
  readonly resource: BoundResource;
  readonly type: DeployableType;
  readonly typeName: string;
  readonly properties: Dict;
  readonly secrecy: Secrecy;
  /** The id that each name in the properties was resolved to. */
  readonly names: Readonly<Record<string, string>>;
  /** The values that the properties read from volatile attributes, which change by themselves. */
  readonly readings?: ResourceRecord['readings'];
  /** The resource's `external_id`, or null if the stack owns its object. */
  readonly externalId: Value;
  readonly warnings: readonly Diagnostic[];
}
