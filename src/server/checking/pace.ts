import { setImmediate } from 'node:timers/promises';

/**
 * How much a session may do before it yields. Evaluations are counted as well as timed, since most of a
 * resource's work comes after them.
 */
const SLICE = { milliseconds: 10, evaluations: 100 };

/**
 * Makes a session's `pause`, which returns the event loop's next turn once the session has used up its slice
 * of this one. Without it, a large plan would be one long chain of promises that let no request in.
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
