import type { StepAction } from '../plan/index.ts';

/** It is printed as JSON, so its fields are public. */
export interface Diagram {
  readonly boxes: readonly Box[];
  /** From what comes first to what waits for it, or from a class to one that it includes. */
  readonly arrows: readonly (readonly [from: string, to: string])[];
}

export interface Box {
  readonly id: string;
  readonly label: string;
  readonly detail: string;
  /** The id of the nested stack that it is in. */
  readonly within?: string | undefined;
  /** What a plan does to it. */
  readonly action?: StepAction | undefined;
}
