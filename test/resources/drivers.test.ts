import { describe, expect, test } from 'vitest';
import { detectDrift } from '../../src/operations/index.ts';
import { createWorld, errorsOf } from '../support/world.ts';
import { NETWORK, neutron, ref, startStack } from './neutron-stack.ts';

const octavia = (type, properties) => ({ type: `OS::Octavia::${type}`, properties });
const stackOn = async (sandbox) => startStack(await createWorld({ sandbox }));

describe.each(['amphora', 'ovn'])('a load balancer of the provider %s', (provider) => {
  const back = {
    back_net: neutron('Net', {}),
    back: neutron('Subnet', { network: ref('back_net'), cidr: '10.73.0.0/24' }),
  };
  const balancing = (front, members) => ({
    balancer: octavia('LoadBalancer', { provider, vip_subnet: front }),
    pool: octavia('Pool', { loadbalancer: ref('balancer'), protocol: 'TCP', lb_algorithm: 'SOURCE_IP' }),
    monitor: octavia('HealthMonitor', {
      pool: ref('pool'),
      type: 'TCP',
      delay: 5,
      timeout: 5,
      max_retries: 3,
    }),
    ...(members && {
      member: octavia('PoolMember', {
        pool: ref('pool'),
        subnet: members,
        address: '10.73.0.9',
        protocol_port: 80,
      }),
    }),
  });

  test("goes down with the stack's own subnets", async () => {
    const { world, name, up, list, idOf } = await startStack();
    await up({ ...NETWORK, ...back, ...balancing(ref('subnet'), ref('back')) });
    expect(await list('ports', { network_id: await idOf('back_net') })).toHaveLength(1);
    await world.down(name);
    expect(world.sandbox.objects()).toEqual([]);
  });

  test('lets a subnet go with its last member', async () => {
    const { up, list } = await startStack();
    await up({ ...NETWORK, ...back, ...balancing(ref('subnet'), ref('back')) });
    await up({ ...NETWORK, ...balancing(ref('subnet')) });
    expect(await list('subnets', { cidr: '10.73.0.0/24' })).toEqual([]);
  });

  test("is named as what keeps another stack's subnets", async () => {
    const { world, name, up, idOf } = await startStack();
    await up({ ...NETWORK, ...back });
    await world.up('other', { resources: balancing(await idOf('subnet'), await idOf('back')) });

    const messages = (await errorsOf(world.down(name))).map(({ message }) => message);
    expect(world.writes).toEqual([]);
    const about = (resource) => messages.find((message) => message.startsWith(`"${resource}"`));
    expect(about('subnet')).toContain(`by load balancer ${await world.idOf('other', 'balancer')}.`);
    expect(about('back')).toContain(`member ${await world.idOf('other', 'member')}`);
  });
});

describe.each([
  ['none', []],
  ['https', [443, 443]],
  ['all', [null, null]],
])("where the operator's default egress is %s", (defaultEgress, defaultPorts) => {
  const port = (number, direction = 'ingress') => ({
    direction,
    protocol: 'tcp',
    port_range_min: number,
    port_range_max: number,
  });

  test('an update leaves a group the egress that a new one gets', async () => {
    const { world, name, up, read } = await stackOn({ defaultEgress });
    async function egressWith(...rules) {
      await up({ group: neutron('SecurityGroup', { rules }) });
      expect((await world.command((session) => detectDrift(session, name))).drifted).toEqual([]);
      const { security_group_rules: live } = await read('security-groups', 'group');
      return live.filter(({ direction }) => direction === 'egress').map((rule) => rule.port_range_min);
    }
    expect(await egressWith(port(22))).toEqual(defaultPorts);
    expect(await egressWith(port(80))).toEqual(defaultPorts);
    expect(await egressWith(port(80), port(53, 'egress'))).toEqual([53]);
    expect(await egressWith(port(80))).toEqual(defaultPorts);
  });
});

test("an update of a port's binding profile keeps the keys that Nova put there", async () => {
  const { cloud, up, read, idOf } = await stackOn({ admin: true });
  async function profileWith(profile) {
    const value_specs = profile ? { 'binding:profile': profile } : {};
    await up({ ...NETWORK, port: neutron('Port', { network: ref('net'), value_specs }) });
    return (await read('ports', 'port'))['binding:profile'];
  }
  const bound = { ...(await profileWith({ trusted: true, mode: 'a' })), pci_slot: '0000:05:10.1' };
  await cloud.network.put(['ports', await idOf('port')], { port: { 'binding:profile': bound } });

  expect(await profileWith({ mode: 'b' })).toEqual({ mode: 'b', pci_slot: '0000:05:10.1' });
  expect(await profileWith(undefined)).toEqual({ pci_slot: '0000:05:10.1' });
});

test('a server boots with a port that has a resource request', async () => {
  const { up, read, idOf } = await startStack();
  await up({
    ...NETWORK,
    port: neutron('Port', { network: ref('net'), 'binding:vnic_type': 'direct' }),
    server: {
      type: 'OS::Nova::Server',
      properties: { image: 'cirros', flavor: 'm1.nano', networks: [{ port: ref('port') }] },
    },
  });
  expect((await read('ports', 'port')).device_id).toBe(await idOf('server'));
});
