// Stacks that make no cloud object, so that only the engine and its API are timed.
import { reading, repeat, timesBetter } from './measure.mjs';
import { HEAT_ORIGIN, startService, timeWorkload } from './service.mjs';

const WORKLOADS = ['wide', 'nested', 'chain'];

async function lifetime(origin, workload) {
  const phases = await timeWorkload(origin, workload);
  return phases.create + phases.update + phases.delete;
}

export async function* measure({ runs, scratch }) {
  const service = await startService(scratch);
  try {
    yield reading('The idle service', service.mebibytes(), 'MiB');
    for (const workload of WORKLOADS) {
      const pairs = await repeat(runs, async () => [
        await lifetime(service.origin, workload),
        await lifetime(HEAT_ORIGIN, workload),
      ]);
      yield timesBetter(`\`${workload}\`, beside Heat`, pairs);
    }
  } finally {
    await service.stop();
  }
}
