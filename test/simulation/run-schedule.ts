import { deepStrictEqual } from 'node:assert';
import { listStacks, type Session } from '../../src/operations/index.ts';
import { deployStack, destroyStack } from '../support/requests.ts';
import { createWorld, deployRequest } from '../support/world.ts';
import { cloudState } from './cloud-state.ts';
import { generateStack } from './generator.ts';
import { withGuest } from './guest.ts';
import { Schedule } from './schedule.ts';

type Stack = ReturnType<typeof generateStack>;

export const up =
  ({ template, options }: Stack, rollback = false) =>
  (session: Session) =>
    deployStack(session, deployRequest('s', template, { ...options, rollback }));

export async function down(session: Session) {
  if ((await listStacks(session)).length > 0) await destroyStack(session, { name: 's', approve() {} });
}

export function failingLast(stack: Stack): Stack {
  const { resources } = stack.template;
  const last = {
    type: 'OS::Heat::TestResource',
    properties: { fail: true },
    depends_on: Object.keys(resources),
  };
  return { ...stack, template: { ...stack.template, resources: { ...resources, last } } };
}

/** Takes a stack through create, update, rollback and delete with bad luck at every turn. */
async function live(schedule: Schedule) {
  const { world, seed } = schedule;
  const [a, b] = [generateStack(seed, 0), generateStack(seed, 1)];
  await schedule.unlucky('create', up(a, schedule.random() < 0.2));
  if (schedule.random() < 0.7) await schedule.lucky('create', up(a));

  const rollsBack = schedule.random() < 0.4;
  await schedule.unlucky(rollsBack ? 'rollback' : 'update', rollsBack ? up(failingLast(b), true) : up(b));
  if (schedule.random() < 0.3) await schedule.unlucky('update', up(b));

  if (schedule.random() < 0.7) {
    await schedule.lucky('update', up(b));
    // Whatever is still on its way lands now.
    await world.clock.sleep(60_000);
    const fresh = withGuest(await createWorld({ manual: true }));
    await fresh.up('s', b.template, b.options);
    deepStrictEqual(await cloudState(world, 's', b.template), await cloudState(fresh, 's', b.template));
    await fresh.close();
  }

  await schedule.unlucky('delete', down);
  await schedule.lucky('delete', down);
  await world.clock.sleep(60_000);
  deepStrictEqual(world.sandbox?.objects(), []);
  deepStrictEqual(await listStacks(await world.session()), []);
}

/** Gives the count of each fault and ending that the schedule met. Throws if a promise is broken. */
export async function runSchedule(seed: number) {
  const schedule = new Schedule(withGuest(await createWorld({ sandbox: { seed }, manual: true })), seed);
  try {
    await live(schedule);
    return schedule.faults;
  } catch (error) {
    const replay = `Replay it with: TRACE=1 npm run simulate ${seed}`;
    throw new Error(`${(error as Error).message}\n${schedule.log.join('\n')}\n${replay}`, { cause: error });
  } finally {
    await schedule.world.close();
  }
}
