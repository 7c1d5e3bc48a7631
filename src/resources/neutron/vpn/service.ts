import {
  adminStateUp,
  defineResource,
  fieldAttributes,
  type OpenObject,
  type Props,
  p,
  restHandlers,
} from '../../kit/index.ts';
import { building, common, formerly } from '../common.ts';
import { connectionsWith, vpnServices } from './api.ts';

const properties = {
  name: common.name,
  description: common.description,
  admin_state_up: adminStateUp,
  subnet_id: formerly('subnet', 'neutron.subnet'),
  subnet: p.ref('neutron.subnet', { required: true, doc: 'The subnet that the tunnels lead to.' }),
  router_id: formerly('router', 'neutron.router'),
  router: p.ref('neutron.router', {
    required: true,
    doc: 'A router with a gateway, and an interface on the subnet.',
  }),
};

type ServiceProps = Props<typeof properties>;

export const vpnService = defineResource({
  type: 'OS::Neutron::VPNService',
  doc: 'The local end of VPN tunnels, on a router.',
  properties,

  // A service stays PENDING_CREATE until it has a connection, so there is nothing to wait for.
  ...restHandlers<ServiceProps, OpenObject>(vpnServices, {
    fields: ({ name, description, admin_state_up, subnet, router }, context) => ({
      name: name ?? context.physicalName(),
      description,
      admin_state_up,
      subnet_id: subnet,
      router_id: router,
    }),
    key: ['name', 'router_id', 'subnet_id'],
    defaults: { description: '' },
    fault: building.fault,
  }),
  attributes: fieldAttributes<ServiceProps>({
    admin_state_up: ['string', 'Whether it is switched on.', ['admin_state_up']],
    description: ['string', 'Its description.', ['description']],
    name: ['string', 'Its name.', ['name']],
    router_id: ['string', 'The id of its router.', []],
    status: ['string', 'Its status.'],
    subnet_id: ['string', 'The id of its subnet.', []],
    tenant_id: ['string', 'The id of its project.', []],
  }),

  planning: {
    changeExceptions: 'Until the service has had a connection, any change replaces it.',
    judge: (_key, _before, _after, live) =>
      live?.status === 'PENDING_CREATE'
        ? { effect: 'replace', note: 'Neutron does not update a VPN service that has never had a connection' }
        : undefined,
    after: [
      { type: 'OS::Neutron::RouterInterface', sharing: { own: ['router'], theirs: ['router'] } },
      { type: 'OS::Neutron::RouterGateway', sharing: { own: ['router'], theirs: ['router_id'] } },
    ],
  },
  deletion: {
    heldByDependents: true,
    blockers: ({ cloud }, { id }) => connectionsWith(cloud, { vpnservice_id: id }),
  },
});
