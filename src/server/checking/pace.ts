import { setImmediate } from 'node:timers/promises';

const SLICE_MILLISECONDS = 10;

let slice: { readonly ends: number; readonly nextTurn: Promise<void> } | undefined;

/**
 * A large plan is one long chain of promises, which would never let a request in. Once work has had its slice of
 * this turn of the event loop, this gives the next turn to wait for.
 */
export function pause(): Promise<void> | undefined {
  slice ??= {
    ends: performance.now() + SLICE_MILLISECONDS,
    nextTurn: setImmediate().then(() => {
      slice = undefined;
    }),
  };
  return performance.now() > slice.ends ? slice.nextTurn : undefined;
}
