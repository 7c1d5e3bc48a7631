import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../document/index.ts';
import type { StackRecord } from '../../state/index.ts';
import type { Holder, Lease, LockHolder, Store } from '../../store/index.ts';

const POLL_MILLISECONDS = 250;

/** How a command waits when another run holds its stack's lock. */
export interface LockWait {
  /** How long to wait for a holder that is alive. */
  readonly milliseconds: number;
  onWait(lockHolder: LockHolder): void;
}

/**
 * Takes a stack's lease, waiting for it if need be. A holder on another machine may have died, which shows
 * only when its lease runs out. So even with no time to wait, this waits until the lease has been renewed or
 * has ended.
 */
export async function acquireWithWait(
  { store, holder }: { readonly store: Store; readonly holder: Holder },
  blank: StackRecord,
  { milliseconds, onWait }: LockWait,
  signal: AbortSignal | undefined,
): Promise<Lease> {
  const deadline = Date.now() + milliseconds;
  let first: LockHolder | undefined;
  for (;;) {
    try {
      return await store.acquire(blank, holder);
    } catch (error) {
      if (!(error instanceof Failure) || error.diagnostics[0]?.code !== 'stack-busy') throw error;
      const lockHolder = await store.lockHolder(blank.name);
      if (!lockHolder) continue;
      if (!first) onWait(lockHolder);
      first ??= lockHolder;
      const isAlive = lockHolder.until !== first.until;
      if (signal?.aborted || (isAlive && Date.now() >= deadline)) throw error;
    }
    await sleep(POLL_MILLISECONDS);
  }
}
