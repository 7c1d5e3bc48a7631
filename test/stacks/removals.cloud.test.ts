import { expect, test } from 'vitest';
import { net, port, ref, resource, server, startStack, subnet } from './stack.ts';

test("a router interface can go together with Nova's association of a floating IP that stays", async () => {
  const stack = await startStack();
  const staying = {
    net: net(),
    subnet: subnet('10.77.0.0/24'),
    vm: server({ networks: [{ network: ref('net') }] }),
    fip: resource('Neutron::FloatingIP', { floating_network: 'public' }),
  };
  await stack.up({
    ...staying,
    router: resource('Neutron::Router', { external_gateway_info: { network: 'public' } }),
    plug: resource('Neutron::RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
    link: resource('Nova::FloatingIPAssociation', { floating_ip: ref('fip'), server_id: ref('vm') }),
  });
  expect((await stack.up(staying)).actions).toEqual({ router: 'delete', plug: 'delete', link: 'delete' });
  await stack.finish();
});
