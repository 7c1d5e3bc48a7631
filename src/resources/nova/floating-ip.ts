import { defineResource, type Props, p, restHandlers } from '../kit/index.ts';
import {
  addressImpact,
  associationHandlers,
  type FloatingIp,
  floatingIps,
  onlyExternalNetwork,
} from '../neutron/index.ts';

const properties = {
  pool: p.string({
    lookup: 'neutron.network',
    doc: 'The external network. It may be left out if there is only one.',
  }),
};

export const floatingIp = defineResource({
  type: 'OS::Nova::FloatingIP',
  doc: 'A floating IP. Use OS::Neutron::FloatingIP instead.',
  support: 'hidden',
  properties,

  ...restHandlers<Props<typeof properties>, FloatingIp>(floatingIps, {
    fields: () => ({}),
    initial: async ({ cloud }, { pool }) => ({
      floating_network_id: pool ?? (await onlyExternalNetwork(cloud)),
    }),
  }),
  attributes: {
    pool: {
      type: 'string',
      doc: 'The id of its external network.',
      live: (live) => live.floating_network_id,
    },
    ip: { type: 'string', doc: 'The public address.', live: (live) => live.floating_ip_address },
  },

  impact: addressImpact<FloatingIp>('floating_ip_address'),
  planning: { needs: () => ({ 'network.floatingip': 1 }) },
});

const associationProperties = {
  server_id: p.ref('nova.server', { required: true, onChange: 'update' }),
  floating_ip: p.string({ required: true, onChange: 'update', lookup: 'neutron.floatingip' }),
};

export const floatingIpAssociation = defineResource({
  type: 'OS::Nova::FloatingIPAssociation',
  doc: 'Attaches a floating IP to a server. Use OS::Neutron::FloatingIPAssociation instead.',
  support: 'hidden',
  properties: associationProperties,
  ...associationHandlers<Props<typeof associationProperties>>(({ server_id, floating_ip }) => ({
    floatingIp: floating_ip,
    server: server_id,
  })),
});
