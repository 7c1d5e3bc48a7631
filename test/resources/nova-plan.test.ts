import { expect, test } from 'vitest';
import { errorCodesOf, errorsOf } from '../support/world.ts';
import { addressesOf, idsOf, network, ref, resource, server, startStack, volume } from './nova-stack.ts';

const nic = (entry) => server({ networks: [entry] });
const devices = (...block_device_mapping_v2) => server({ block_device_mapping_v2 });

test.each([
  [server({ image: undefined }), 'nothing to boot from'],
  [server({ image: '' }), 'nothing to boot from'],
  [devices({ image: 'fedora', volume_size: 1 }), 'more than one disk to boot from'],
  [devices({ swap_size: 1, ephemeral_size: 1 }), 'exactly one of'],
  [devices({ device_name: 'vdb' }), 'exactly one of'],
  [server({ block_device_mapping: [{ device_name: 'vdb' }] }), 'exactly one of'],
  [nic({ tag: 'front' }), 'needs one of'],
  [nic({ network: 'private', allocate_network: 'auto' }), 'the only thing'],
  [nic({ port: 'any', fixed_ip: '10.0.0.5' }), 'cannot have a "fixed_ip"'],
  [nic({ network: 'private', floating_ip: 'any' }), 'needs a "subnet" or a "port"'],
  [
    nic({ network: 'private', port_extra_properties: { value_specs: { name: 'mine' } } }),
    'name and description',
  ],
  [server({ networks: [{ port: 'any' }], security_groups: ['default'] }), 'cannot have "security_groups"'],
  [server({ user_data: 'x'.repeat(50_000) }), 'at most 49149 bytes'],
  [server({ reservation_id: 'r-1' }), 'reservation id'],
  [resource('Nova::KeyPair', { name: 'key', type: 'x509' }), 'only SSH keys'],
  [resource('Nova::ServerGroup', { policies: [] }), 'needs a policy'],
  [volume({ size: undefined }), 'needs a "size"'],
  [volume({ image: 'cirros', source_volid: 'any' }), 'only one of'],
  [volume({ multiattach: true }), 'volume type'],
  [volume({ metadata: { 'hearth:mine': 'x' } }), "Hearth's own"],
])('the plan refuses what cannot work (%#)', async (thing, reason) => {
  const stack = await startStack();
  const errors = await errorsOf(stack.plan({ thing }));
  expect(errors.map(({ message, hint }) => `${message} ${hint}`)).toEqual([expect.stringContaining(reason)]);
});

test.each([
  [server({ admin_user: 'operator' }), 'admin_user'],
  [server({ deployment_swift_data: { container: 'c' } }), 'POLL_TEMP_URL'],
  [server({ user_data: '#cloud-config\n' }), 'cloud-config'],
  [server({ software_config_transport: 'POLL_TEMP_URL' }), 'transport'],
  [resource('Nova::ServerGroup', { policies: ['affinity', 'anti-affinity'] }), 'only the first'],
])('the plan warns of what has no effect, in Heat as here (%#)', async (thing, subject) => {
  const stack = await startStack();
  const { warnings } = await stack.plan({ thing });
  expect(warnings).toMatchObject([{ code: 'ignored-property', message: expect.stringContaining(subject) }]);
});

test('an attribute that Heat has dropped is answered with its successor', async () => {
  const { world } = await startStack();
  const outputs = { address: { value: { get_attr: ['web', 'first_private_address'] } } };
  const errors = await errorsOf(world.plan('old', { resources: { web: server() }, outputs }));
  expect(errors[0].hint).toContain('{get_attr: [web, networks, private, 0]}');
});

test("the plan counts a flavor's cores against the quota", async () => {
  const stack = await startStack({ sandbox: { quotas: { 'compute.cores': 3 } } });
  await stack.up({ server: server({ flavor: 'm1.medium' }) });
  const [error] = await errorsOf(stack.plan({ server: server({ flavor: 'm1.large' }) }));
  expect(error.message).toContain('cores');
});

test('new user data cannot rebuild a server that boots from a volume', async () => {
  const stack = await startStack();
  const booting = (user_data) => ({
    volume: volume({ image: 'cirros' }),
    server: server({
      image: undefined,
      block_device_mapping_v2: [{ volume_id: ref('volume') }],
      user_data_update_policy: 'REBUILD',
      user_data,
    }),
  });
  await stack.up(booting('one'));
  await expect(stack.plan(booting('two'))).rejects.toThrow('boots from a volume');
});

test('a server that ends in ERROR is replaced by the next run, which gets its port and address', async () => {
  const stack = await startStack();
  const resources = {
    ...network('a', '10.77.1.0/24'),
    port: resource('Neutron::Port', { network: ref('a') }),
    server: server({ networks: [{ port: ref('port') }, { subnet: ref('a0'), fixed_ip: '10.77.1.254' }] }),
  };
  stack.world.sandbox.failNext('server');
  expect(await errorCodesOf(stack.up(resources))).toEqual(['server-error']);

  expect((await stack.up(resources)).actions).toEqual({ server: 'replace' });
  expect(idsOf(await stack.interfaces())).toContain(await stack.idOf('port'));
  expect(addressesOf(await stack.interfaces())).toContain('10.77.1.254');
  await stack.finish();
});

test('a replacement takes over a fixed address if the two of them name the same network or subnet', async () => {
  const stack = await startStack();
  const base = network('a', '10.77.1.0/24');
  for (const [user_data, place] of [
    ['one', { network: ref('a') }],
    ['two', { network: ref('a'), subnet: ref('a0') }],
    ['three', { subnet: ref('a0') }],
  ]) {
    await stack.up({
      ...base,
      server: server({ user_data, networks: [{ ...place, fixed_ip: '10.77.1.5' }] }),
    });
    expect(addressesOf(await stack.interfaces())).toEqual(['10.77.1.5']);
  }
  await stack.finish();
});
