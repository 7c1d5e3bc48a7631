import type { Adjustment } from '../scaling.ts';

/**
 * For a type whose signals resize a group. The service starts a scaling run for each signal for which
 * `signals.signal` returned an event's text.
 */
export interface ScalingPolicy<P> {
  /** How each stored signal resizes the group. */
  adjustment(props: P): Adjustment;
}
