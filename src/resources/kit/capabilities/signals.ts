import type { Value } from '../../../document/index.ts';
import type { Context } from '../context.ts';
import type { Instance } from '../instance.ts';

/** For a type that takes signals, as wait condition handles, deployments and scaling policies do. */
export interface Signals<P, Data> {
  /**
   * Stores a signal, as `guests.keepSignal` does. It runs outside any run, with no lease. Returns the text
   * of an event, if one is due, and fails with `bad-signal` to refuse the body.
   */
  signal(context: Context, self: Instance<P, Data>, body: Value): Promise<string | undefined>;
  /** Signals are taken even while the resource is suspended or being deleted. */
  readonly takesSignalsAlways?: boolean;
}
