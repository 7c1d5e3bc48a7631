import { expect, test } from 'vitest';
import { Outlook } from '../../src/cli/output/outlook.ts';
import { createWorld } from '../support/world.ts';

const slow = (seconds, more = {}) => ({
  type: 'OS::Heat::TestResource',
  properties: { action_wait_secs: { create: seconds } },
  ...more,
});
const member = { resources: { disk: slow(20), server: slow(60, { depends_on: 'disk' }) } };
const fleet = (count, more = {}) => ({
  resources: {
    members: {
      type: 'OS::Heat::ResourceGroup',
      properties: { count, resource_def: { type: 'member.yaml' } },
    },
    ...more,
  },
});

/** What the outlook says at these seconds of an `up`. */
async function linesDuring(world, template, seconds: number[]) {
  const outlook = new Outlook();
  outlook.follow('s', await world.session());
  world.onEvent = (event) => outlook.add('s', event);
  await world.clock.sleep(1000);
  const lines = seconds.map(async (second) => {
    await world.clock.sleep(second * 1000);
    return outlook.line(world.clock.now());
  });
  await world.up('s', template, {
    files: { 'member.yaml': member },
    approve: ({ preview }) => outlook.expect(preview),
  });
  return Promise.all(lines);
}

test('a long run says how far it is and, from earlier runs, how long the rest takes', async () => {
  const world = await createWorld();
  expect(await linesDuring(world, fleet(1), [5, 11, 30])).toEqual([
    undefined,
    '0 of 2 done after 11 s',
    '1 of 2 done after 30 s',
  ]);
  expect((await linesDuring(world, fleet(3), [11, 15, 50, 90])).slice(1)).toEqual([
    '0 of 4 done after 15 s, about 65 s left',
    '2 of 4 done after 50 s, about 30 s left',
    undefined,
  ]);
  const unknown = { volume: { type: 'OS::Cinder::Volume', properties: { size: 1 }, depends_on: 'members' } };
  expect((await linesDuring(world, fleet(4, unknown), [11, 50]))[1]).toBe(
    '1 of 3 done after 50 s, at least 30 s left',
  );
});
