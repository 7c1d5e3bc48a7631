/** Stops a process from writing to the cloud once another process may have taken over its work. */
export interface Fence {
  /** Confirms that writes are allowed, now and for a while. Throws if the right to write is lost for good. */
  open(): Promise<void>;
  isOpen(): boolean;
}

/**
 * Gives the current operation's abort signal. Once it aborts, a request fails with its reason and is not
 * retried.
 */
export type StopSignal = () => AbortSignal;
