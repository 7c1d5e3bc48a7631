import { expect, test } from 'vitest';
import { checkStack } from '../support/requests.ts';
import { createWorld, errorsOf } from '../support/world.ts';

const STACK = 'groups-sick';
const properties = { image: 'cirros', flavor: 'm1.tiny', networks: [{ network: 'private' }] };
const template = {
  resources: {
    g: {
      type: 'OS::Heat::ResourceGroup',
      properties: { count: 3, resource_def: { type: 'OS::Nova::Server', properties } },
    },
  },
  outputs: { members: { value: { get_attr: ['g', 'refs_map'] } } },
};

test("only a group's sick member is made again (scenario 9)", async () => {
  const world = await createWorld();
  const serverIds = async () => {
    const { servers } = await world.cloud.compute.get(['servers']);
    return servers.filter(({ name }) => name.startsWith(STACK)).map(({ id }) => id);
  };
  const { members } = (await world.up(STACK, template)).outputs;
  await world.cloud.compute.delete(['servers', members[1]]);
  while ((await serverIds()).includes(members[1])) await world.clock.sleep(500);

  await errorsOf(world.command((session) => checkStack(session, STACK, {})));
  const failed = world.events.filter(({ address, status }) => address.includes('/') && status === 'FAILED');
  expect(failed.map(({ address }) => address)).toEqual(['g/1']);

  const after = (await world.up(STACK, template)).outputs.members;
  expect(after).toEqual({ ...members, 1: expect.not.stringContaining(members[1]) });
  expect((await serverIds()).sort()).toEqual(Object.values(after).sort());
  expect((await world.up(STACK, template)).actions).toEqual({});

  await world.down(STACK);
  expect(await serverIds()).toEqual([]);
});
