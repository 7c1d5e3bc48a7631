import { expect, test } from 'vitest';
import { headlinesOf } from '../../src/plan/index.ts';
import { deployStack } from '../support/requests.ts';
import { createWorld, deployRequest } from '../support/world.ts';
import { crash } from './crash.ts';

const withUserData = (user_data: string) => ({
  resources: {
    net: { type: 'OS::Neutron::Net' },
    subnet: {
      type: 'OS::Neutron::Subnet',
      properties: { network: { get_resource: 'net' }, cidr: '10.9.0.0/24' },
    },
    db: {
      type: 'OS::Nova::Server',
      properties: {
        image: 'cirros',
        flavor: 'm1.nano',
        networks: [{ subnet: { get_resource: 'subnet' } }],
        user_data,
      },
    },
  },
});

test('after a crash in mid-replacement, the plan says that only the old server goes', async () => {
  const world = await createWorld();
  await world.up('s', withUserData('old'));
  let isCreated = false;
  const isFirstPoll = ({ method, url }) => {
    isCreated ||= method === 'POST' && url.endsWith('/servers');
    return isCreated && method === 'GET' && url.includes('/servers');
  };
  await crash(world, isFirstPoll, (session) => deployStack(session, deployRequest('s', withUserData('new'))));

  const plan = await world.plan('s', withUserData('new'));
  expect(plan.changes).toContainEqual(
    expect.objectContaining({ resource: 'db', action: 'delete', reason: 'the old one, already replaced' }),
  );
  expect(headlinesOf([{ ...plan, stack: 's' }])).toContainEqual({
    kind: 'server-deleted',
    sentence: '1 server is deleted',
    subjects: ['db (the old one, already replaced)'],
  });
});
