import { expect, test } from 'vitest';
import { errorCodesOf } from '../support/world.ts';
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

test.each([
  ['server', server({ networks: [{ network: ref('net') }] })],
  ['port', port({}, { depends_on: 'subnet' })],
])('a removed %s goes first when a new port asks for the address that it was assigned', async (_, old) => {
  const stack = await startStack();
  const base = { net: net(), subnet: subnet('10.78.0.0/24') };
  const value = {
    get_attr: old.type.endsWith('Port') ? ['old', 'fixed_ips', 0, 'ip_address'] : ['old', 'first_address'],
  };
  const { outputs } = await stack.up({ ...base, old }, { sections: { outputs: { address: { value } } } });

  const { changes } = await stack.up({
    ...base,
    heir: port({ fixed_ips: [{ ip_address: outputs.address }] }),
  });
  expect(changes.find(({ resource }) => resource === 'old').givesWay).toMatchObject({
    to: 'heir',
    by: 'deletion',
  });
  expect((await stack.live('heir')).fixed_ips).toMatchObject([{ ip_address: outputs.address }]);
  await stack.finish();
});

test('a server keeps its interface when its new address is taken', async () => {
  const stack = await startStack();
  const base = { net: net(), subnet: subnet('10.80.0.0/24'), holder: port({}, { depends_on: 'subnet' }) };
  await stack.up({ ...base, vm: server({ networks: [{ network: ref('net') }] }) });
  const { addresses } = await stack.live('vm');

  const [{ ip_address: fixed_ip }] = (await stack.live('holder')).fixed_ips;
  const vm = server({ networks: [{ network: ref('net'), fixed_ip }] });
  expect(await errorCodesOf(stack.up({ ...base, vm }))).toEqual(['address-in-use']);
  expect((await stack.live('vm')).addresses).toEqual(addresses);
  await stack.down();
});
