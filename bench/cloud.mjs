// Five servers with ports, floating IPs and volumes, behind a router, on a real OpenStack.
import { floor } from './floor.mjs';
import { repeat, timesAsMuch, timesBetter } from './measure.mjs';
import { HEAT_ORIGIN, startService, timeWorkload } from './service.mjs';

export async function* measure({ runs, scratch }) {
  const service = await startService(scratch);
  try {
    const rounds = await repeat(runs, async () => ({
      hearth: await timeWorkload(service.origin, 'cloud'),
      floor: await floor(),
      heat: await timeWorkload(HEAT_ORIGIN, 'cloud'),
    }));
    const beside = (peer, phase) => rounds.map((round) => [round.hearth[phase], round[peer][phase]]);
    yield timesAsMuch('`cloud` create, beside the floor', beside('floor', 'create'));
    yield timesAsMuch('`cloud` delete, beside the floor', beside('floor', 'delete'));
    yield timesBetter('`cloud` unchanged update, beside Heat', beside('heat', 'update'));
  } finally {
    await service.stop();
  }
}
