import type { Diagnostic } from '../document/index.ts';
import type { PlanSummary, ValueChanges } from '../plan/index.ts';
import type { Destination } from './session/destination.ts';

/** What a user is shown before anything changes. */
export interface Preview extends PlanSummary, ValueChanges {
  readonly stack: string;
  readonly cloud: Destination;
  /** The resources whose objects get a new mark, because they were moved, imported or adopted. */
  readonly renewedMarks: readonly string[];
  readonly warnings: readonly Diagnostic[];
}
