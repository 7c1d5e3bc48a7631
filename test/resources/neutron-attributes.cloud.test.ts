import { expect, it } from 'vitest';
import { NETWORK, neutron, ref, startStack } from './neutron-stack.ts';

it('gives the attributes that Heat gives, and never a token', async () => {
  const stack = await startStack();
  const resources = {
    ...NETWORK,
    router: neutron('Router', { name: 'r', external_gateway_info: { network: 'public' } }),
    link: neutron('RouterInterface', { router: ref('router'), subnet: ref('subnet') }),
    group: neutron('SecurityGroup', { rules: [{ protocol: 'icmp' }] }),
    port: neutron('Port', {
      network: ref('net'),
      security_groups: [ref('group')],
      fixed_ips: [{ ip_address: '10.72.0.5' }],
    }),
    ip: neutron('FloatingIP', { floating_network: 'public', port_id: ref('port') }),
  };
  const names = Object.keys(resources);
  const { outputs } = await stack.up(resources, {
    ...Object.fromEntries(names.map((name) => [name, { value: { get_attr: [name] } }])),
    shown: { value: names.map((name) => ({ get_attr: [name, 'show'] })) },
  });
  const [net, subnet, router, , group, port] = await Promise.all(names.map(stack.idOf));
  const tenant_id = stack.cloud.identity.projectId;

  expect(outputs).toMatchObject({
    net: {
      status: 'ACTIVE',
      admin_state_up: true,
      subnets: [subnet],
      segments: [],
      qos_policy_id: null,
      tenant_id,
    },
    subnet: {
      network_id: net,
      ip_version: 4,
      gateway_ip: '10.72.0.1',
      allocation_pools: [{ start: '10.72.0.2', end: '10.72.0.254' }],
    },
    router: { name: 'r', external_gateway_info: { enable_snat: true } },
    port: {
      fixed_ips: [{ subnet_id: subnet, ip_address: '10.72.0.5' }],
      subnets: [{ id: subnet, cidr: '10.72.0.0/24', description: '' }],
      network: { id: net, description: '' },
      security_groups: [group],
      device_id: '',
    },
    ip: { router_id: router, port_id: port, fixed_ip_address: '10.72.0.5' },
  });
  expect(outputs.shown[0]).toMatchObject({ id: net, description: '' });
  expect(JSON.stringify(outputs)).not.toContain('hearth:');
  await stack.down();
});
