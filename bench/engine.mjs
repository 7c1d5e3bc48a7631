// Stacks that make no cloud object, so that only the engine and its API are timed.
import { memory, repeat, timesBetter } from './measure.mjs';
import { HEAT_ORIGIN, startService, timeWorkload } from './service.mjs';

const TARGETS = { wide: 100, nested: 100, chain: 25 };

async function lifetime(origin, workload) {
  const phases = await timeWorkload(origin, workload);
  return phases.create + phases.update + phases.delete;
}

export async function* measure({ runs, scratch }) {
  const service = await startService(scratch);
  try {
    yield memory('The idle service', [service.mebibytes()], 120);
    for (const [workload, target] of Object.entries(TARGETS)) {
      const pairs = await repeat(runs, async () => [
        await lifetime(service.origin, workload),
        await lifetime(HEAT_ORIGIN, workload),
      ]);
      yield timesBetter(`\`${workload}\`, beside Heat`, pairs, target);
    }
  } finally {
    await service.stop();
  }
}
