import type { World } from '../../support/world.ts';
import type { SandboxStack } from './hearth.ts';
import type { Trial } from './trial.ts';

/** What can be unusual about a run. */
export const UPSETS = [
  'nothing',
  'nothing',
  'a colleague',
  'stray 404s',
  'a locked server',
  'a shelved server',
] as const;

export type Upset = (typeof UPSETS)[number];

/** Lets Nova and Cinder finish what they have accepted. */
export function settle({ clock }: World) {
  return clock.sleep(5000);
}

/** Does `work` while the upset lasts. */
export async function during<T>(upset: Upset, trial: Trial, stack: SandboxStack, work: () => Promise<T>) {
  const { world } = stack;
  if (upset === 'nothing') return work();
  trial.meet(upset);
  if (upset === 'a colleague') return stack.asColleague(work);
  if (upset === 'stray 404s') {
    world.fault = strayAnswers(trial);
    return work().finally(() => {
      world.fault = undefined;
    });
  }
  const server = trial.pick(world.sandbox.objects().filter(({ kind }) => kind === 'server'));
  if (!server) return work();
  const action = upset === 'a locked server' ? 'lock' : 'shelve';
  trial.log.push(`${action} ${server.name}`);
  await actOn(world, server.id, action);
  return work().finally(() => actOn(world, server.id, `un${action}`));
}

/** A proxy loses its route to one service for a few requests. */
function strayAnswers(trial: Trial): World['fault'] {
  const service = trial.pick(['/volume/', '/volume/', '/compute/', '/network/', '/AUTH_']);
  let before = trial.pick([0, 0, 1, 2, 4, 8]);
  let length = trial.pick([1, 2, 3, 20]);
  trial.log.push(`after ${before} requests to ${service}, ${length} get a 404`);
  return ({ url }) => {
    const isLost = url.includes(service) && before-- <= 0 && length-- > 0;
    return isLost ? { kind: 'stray-404' } : undefined;
  };
}

async function actOn(world: World, server: string, action: string) {
  await settle(world);
  if (!world.sandbox.objects().some(({ id }) => id === server)) return;
  await world.cloud.compute.post(['servers', server, 'action'], { [action]: null });
  await settle(world);
}
