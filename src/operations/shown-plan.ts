import type { Diagnostic } from '../document/index.ts';
import type { PlanSummary, ValueChanges } from '../plan/index.ts';
import type { Destination } from './session/destination.ts';

/** What a user is shown before anything changes. */
export interface Preview extends PlanSummary, ValueChanges {
  readonly stack: string;
  readonly cloud: Destination;
  readonly warnings: readonly Diagnostic[];
}
