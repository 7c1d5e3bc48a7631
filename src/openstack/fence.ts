/** Stands between a writer that may have been replaced and the cloud. */
export interface Fence {
  /** Makes sure that it is open, and will be for a while. Throws if it has shut for good. */
  open(): Promise<void>;
  isOpen(): boolean;
}

/** Gives the signal of the work in hand. Once that has aborted, a request is not sent again, and fails with its reason. */
export type StopSignal = () => AbortSignal;
