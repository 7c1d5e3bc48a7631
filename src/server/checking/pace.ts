import { setImmediate } from 'node:timers/promises';

/** Most of a resource's work comes after its expressions, so they are counted as well as timed. */
const SLICE = { milliseconds: 10, evaluations: 100 };

/**
 * A large plan is one long chain of promises, which would never let a request in. Once a session has had its
 * slice of this turn of the event loop, its `pause` gives the next turn to wait for.
 */
export function pacer(): () => Promise<void> | undefined {
  let slice: { readonly ends: number; readonly nextTurn: Promise<void>; left: number } | undefined;
  return () => {
    slice ??= {
      ends: performance.now() + SLICE.milliseconds,
      left: SLICE.evaluations,
      nextTurn: setImmediate().then(() => {
        slice = undefined;
      }),
    };
    return slice.left-- > 0 && performance.now() < slice.ends ? undefined : slice.nextTurn;
  };
}
