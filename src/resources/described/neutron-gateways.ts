import { custom, describeResource, length, oneOf, p, type ResourceType, range } from '../kit/index.ts';

const l2Gateway = describeResource({
  type: 'OS::Neutron::L2Gateway',
  doc: 'Switches that can bridge a network to a physical VLAN.',
  properties: {
    name: p.string({ required: true, onChange: 'update' }),
    devices: p.listOf(
      p.record({
        device_name: p.string({ required: true }),
        interfaces: p.listOf(p.record({ name: p.string({ required: true }), segmentation_id: p.list() }), {
          required: true,
        }),
      }),
      { required: true, onChange: 'update' },
    ),
  },
});

const l2GatewayConnection = describeResource({
  type: 'OS::Neutron::L2GatewayConnection',
  doc: 'Bridges a network through an L2 gateway.',
  properties: {
    l2_gateway_id: p.string({ required: true }),
    network_id: p.string({ required: true, constraints: [custom('neutron.network')] }),
    segmentation_id: p.string(),
  },
});

const networkGateway = describeResource({
  type: 'OS::Neutron::NetworkGateway',
  doc: 'Joins networks to a physical one through NSX gateway devices.',
  properties: {
    name: p.string({ onChange: 'update' }),
    devices: p.listOf(
      p.record({ id: p.string({ required: true }), interface_name: p.string({ required: true }) }),
      { required: true, onChange: 'update', constraints: [length(1)] },
    ),
    connections: p.listOf(
      p.record({
        network_id: p.string({
          constraints: [custom('neutron.network')],
          support: 'hidden',
          renamedTo: 'network',
        }),
        network: p.ref('neutron.network', { required: true }),
        segmentation_type: p.string({ default: 'flat', constraints: [oneOf('flat', 'vlan')] }),
        segmentation_id: p.integer({ constraints: [range(0, 4094)] }),
      }),
      { default: [], onChange: 'update' },
    ),
  },
  attributes: { default: { type: 'string' } },
});

export const types: readonly ResourceType[] = [l2Gateway, l2GatewayConnection, networkGateway];
