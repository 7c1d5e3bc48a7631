import { custom, defineResource, isSet, oneOf, type Props, p, restHandlers } from '../kit/index.ts';
import {
  AFTER_ROUTING,
  addressImpact,
  associationHandlers,
  claimKey,
  type FloatingIp,
  floatingIps,
  onlyExternalNetwork,
  repoint,
} from '../neutron/index.ts';
import { ensureRouteFromVpc } from './vpc-routing.ts';

const InstanceId = p.ref('nova.server', {
  onChange: 'update',
  doc: 'The instance whose first port it leads to.',
});

const properties = {
  Domain: p.string({ constraints: [oneOf('vpc')], support: 'deprecated', doc: 'It has no effect.' }),
  InstanceId,
};

export const elasticIp = defineResource({
  type: 'AWS::EC2::EIP',
  doc: "A floating IP from the cloud's only external network. A reference to it gives its address.",
  properties,

  ...restHandlers<Props<typeof properties>, FloatingIp>(floatingIps, {
    fields: () => ({}),
    initial: async ({ cloud }) => ({ floating_network_id: await onlyExternalNetwork(cloud) }),
    async complete({ cloud, guests }, { id, props, forms }) {
      await guests.note({ address: (await floatingIps.get(cloud, id)).floating_ip_address });
      const earlier = forms.flatMap(({ InstanceId: server }) => (server ? [{ floatingIp: id, server }] : []));
      const wanted = props.InstanceId ? { floatingIp: id, server: props.InstanceId } : undefined;
      await repoint(cloud, wanted, earlier, ensureRouteFromVpc);
    },
  }),
  attributes: {
    AllocationId: { type: 'string', doc: "The floating IP's id.", changesWith: [], stored: ({ id }) => id },
  },

  naming: {
    reference: ({ id }, { guests }) => String(guests.notes.address ?? id),
    hasCloudId: true,
  },
  impact: addressImpact<FloatingIp>('floating_ip_address'),
  planning: {
    claims: ({ InstanceId: server }) =>
      server
        ? [
            {
              key: claimKey.floatingIpOfServer(server),
              release: { InstanceId: undefined },
              sometimesShared: true,
            },
          ]
        : [],
    after: AFTER_ROUTING.map((ordering) => ({ ...ordering, given: ['InstanceId'] })),
    needs: () => ({ 'network.floatingip': 1 }),
  },
  deletion: { disconnectedBy: ({ InstanceId: server }) => [server] },
  adoption: {
    async adopt({ cloud }, { id }) {
      const live = await floatingIps.read(cloud, id);
      return live ? { notes: { address: live.floating_ip_address } } : {};
    },
  },
});

const associationProperties = {
  InstanceId,
  EIP: p.string({
    onChange: 'update',
    constraints: [custom('ip_addr')],
    lookup: 'neutron.floatingip',
    doc: 'Its address.',
  }),
  AllocationId: p.string({ onChange: 'update', doc: 'Its id, in place of `EIP`.' }),
  NetworkInterfaceId: p.string({
    onChange: 'update',
    doc: 'The port that it leads to, in place of `InstanceId`.',
  }),
};

export const elasticIpAssociation = defineResource({
  type: 'AWS::EC2::EIPAssociation',
  doc: 'Attaches a floating IP to an instance or an interface.',
  properties: associationProperties,

  ...associationHandlers<Props<typeof associationProperties>>(
    (props) => ({
      floatingIp: props.EIP || props.AllocationId || '',
      port: props.NetworkInterfaceId,
      server: props.InstanceId,
    }),
    ensureRouteFromVpc,
  ),
  check({ EIP, AllocationId, InstanceId, NetworkInterfaceId }, report) {
    if ((isSet(EIP) && isSet(AllocationId)) || (!EIP && !AllocationId)) {
      report([], 'Give exactly one of "EIP" and "AllocationId".');
    } else if (isSet(EIP) && !InstanceId) {
      report(['EIP'], '"EIP" needs an "InstanceId".');
    } else if (!InstanceId && !NetworkInterfaceId) {
      report([], 'Give "InstanceId" or "NetworkInterfaceId".');
    }
  },
});
