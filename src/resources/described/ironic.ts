import { describeResource, p, type ResourceType } from '../kit/index.ts';

const port = describeResource({
  type: 'OS::Ironic::Port',
  doc: 'A network interface of a bare-metal node.',
  properties: {
    node: p.ref('ironic.node', { required: true, onChange: 'update' }),
    address: p.string({ required: true, onChange: 'update' }),
    portgroup: p.ref('ironic.portgroup', { onChange: 'update' }),
    local_link_connection: p.map({ onChange: 'update' }),
    pxe_enabled: p.boolean({ onChange: 'update' }),
    physical_network: p.string({ onChange: 'update' }),
    extra: p.map({ onChange: 'update' }),
    is_smartnic: p.boolean({ onChange: 'update' }),
  },
  attributes: {
    address: { type: 'string' },
    node_uuid: { type: 'string' },
    portgroup_uuid: { type: 'string' },
    local_link_connection: { type: 'map' },
    pxe_enabled: { type: 'boolean' },
    physical_network: { type: 'string' },
    internal_info: { type: 'map' },
    extra: { type: 'map' },
    is_smartnic: { type: 'boolean' },
  },
});

export const types: readonly ResourceType[] = [port];
