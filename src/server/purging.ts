import { setImmediate } from 'node:timers/promises';
import { purgeStack, stacksToPurge } from '../store/index.ts';
import type { Service } from './service.ts';

const HOUR = 3_600_000;

/** Purges the state at once, and then every hour. Returns a function that stops this. */
export function keepPurging(service: Service): () => Promise<void> {
  const stopper = new AbortController();
  const { signal } = stopper;
  const running = (async (): Promise<void> => {
    while (!signal.aborted) {
      await purge(service, signal).catch((err) => service.log.error({ err }, 'The purge failed.'));
      await service.clock.sleep(HOUR, signal).catch(() => {});
    }
  })();
  return () => {
    stopper.abort();
    return running;
  };
}

export async function purge({ storage, config, clock, log }: Service, signal?: AbortSignal): Promise<void> {
  const { deletedStackDays, eventsPerStack } = config.retention;
  const rules = { deletedBefore: clock.now() - deletedStackDays * 24 * HOUR, eventsKept: eventsPerStack };
  for (const stackId of await stacksToPurge(storage, rules)) {
    if (signal?.aborted) return;
    const purged = await purgeStack(storage, stackId, rules);
    if (Object.values(purged).some(Boolean)) log.info({ stackId, ...purged }, 'Old state was purged.');
    await setImmediate();
  }
}
