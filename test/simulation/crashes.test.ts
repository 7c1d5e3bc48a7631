import { expect, test } from 'vitest';
import { listStacks } from '../../src/operations/index.ts';
import { createWorld } from '../support/world.ts';
import { generateStack } from './generator.ts';
import { withGuest } from './guest.ts';
import { down, runSchedule, up } from './run-schedule.ts';
import { Schedule } from './schedule.ts';
import { seeds } from './seeds.ts';

test.each(seeds(60))('schedule %i ends with no leak, duplicate or stuck stack', async (seed) => {
  expect((await runSchedule(seed)).size).toBeGreaterThan(0);
});

test('a seed replays exactly', async () => {
  expect(await runSchedule(7)).toEqual(await runSchedule(7));
});

test('with recovery switched off, the same schedules leak', async () => {
  let leaks = 0;
  for (let seed = 0; seed < 20; seed++) {
    const schedule = new Schedule(withGuest(await createWorld({ sandbox: { seed } })), seed, false);
    await schedule.unlucky('create', up(generateStack(seed, 0)));
    await schedule.unlucky('delete', down);
    await schedule.lucky('delete', down).catch(() => {});
    const recorded = (await listStacks(await schedule.world.session())).length > 0;
    if (!recorded && schedule.world.sandbox?.objects().length) leaks++;
  }
  expect(leaks).toBeGreaterThan(0);
});
