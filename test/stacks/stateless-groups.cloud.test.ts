import { expect, test } from 'vitest';
import { errorsOf } from '../support/world.ts';
import { net, port, ref, resource, server, startStack, subnet } from './stack.ts';

const network = { net: net(), subnet: subnet('10.83.0.0/24') };
const firewall = (stateful) => resource('Neutron::SecurityGroup', { stateful });
const security_groups = [ref('firewall')];

test('a group in use is replaced to become stateless, and its port stays', async () => {
  const stack = await startStack();
  const resources = (stateful) => ({
    ...network,
    firewall: firewall(stateful),
    port: port({ security_groups }),
  });
  await stack.up(resources(undefined));
  const before = await stack.live('port');

  await stack.up(resources(true));
  expect((await stack.live('port')).security_groups).toEqual(before.security_groups);

  await stack.up(resources(false));
  const after = await stack.live('port');
  expect(after.id).toBe(before.id);
  const { security_group } = await stack.cloud.network.get(['security-groups', after.security_groups[0]]);
  expect(security_group.stateful).toBe(false);
  await stack.finish();
});

test('that is refused if it would replace a server', async () => {
  const stack = await startStack();
  const resources = (stateful) => ({
    ...network,
    firewall: firewall(stateful),
    server: server({ networks: [{ subnet: ref('subnet') }], security_groups }),
  });
  await stack.up(resources(true));
  expect(await errorsOf(stack.up(resources(false)))).toMatchObject([
    { code: 'blocked', message: expect.stringContaining('would replace "server"') },
  ]);
  expect(stack.world.writes).toEqual([]);
  await stack.finish();
});
