import type { Diagnostic, Dict, Value } from '../document/index.ts';
import type { ResourceRecord } from '../state/index.ts';
import type { BoundResource, Secrecy } from '../template/index.ts';
import type { DeployableType } from './instance.ts';

/** What a resource should be. */
export interface Desired {
  readonly resource: BoundResource;
  readonly type: DeployableType;
  readonly typeName: string;
  readonly properties: Dict;
  readonly secrecy: Secrecy;
  /** The id that each name in the properties came to. */
  readonly names: Readonly<Record<string, string>>;
  /** What the properties got from attributes that change by themselves. */
  readonly readings?: ResourceRecord['readings'];
  /** Null unless it stands for an object that the stack does not own. */
  readonly externalId: Value;
  readonly warnings: readonly Diagnostic[];
}
