import { defineResource, inTermsOf, type Ordering, type Props, p, relationHandlers } from '../kit/index.ts';
import { canonicalAddress } from './addresses.ts';
import { routers } from './api.ts';
import { formerly } from './common.ts';
import { extraRouteSet } from './extra-route-set.ts';
import { clearGateway, gatewayOf, setGateway } from './gateways.ts';

const gatewayProperties = {
  router_id: p.ref('neutron.router', { required: true }),
  network_id: formerly('network', 'neutron.network'),
  network: p.ref('neutron.network', { doc: 'An external network.' }),
};

export const routerGateway = defineResource({
  type: 'OS::Neutron::RouterGateway',
  doc: "A router's external network. Use the router's external_gateway_info instead.",
  support: 'hidden',
  properties: gatewayProperties,

  async read({ cloud }, { props }) {
    const router = await routers.read(cloud, props.router_id);
    return gatewayOf(router) === props.network ? router?.external_gateway_info : undefined;
  },
  ...relationHandlers<Props<typeof gatewayProperties>>(async ({ cloud }, props, [form]) => {
    if (props) await setGateway(cloud, props.router_id, props.network ?? '');
    else if (form && gatewayOf(await routers.read(cloud, form.router_id)) === form.network)
      await clearGateway(cloud, form.router_id);
  }),
  undeployable: ({ network }) =>
    network ? undefined : { key: 'network', reason: 'It must name a network.' },

  lock: ({ router_id }) => `router ${router_id}`,

  naming: { reference: ({ props }) => `${props.router_id}:${props.network}` },
  planning: {
    claims: ({ router_id }) => [{ key: `gateway of router ${router_id}` }],
    after: [
      { type: 'OS::Neutron::RouterInterface', sharing: { own: ['router_id'], theirs: ['router'] } },
      { type: 'OS::Neutron::Subnet', sharing: { own: ['network'], theirs: ['network'] } },
    ],
  },
  deletion: { heldByDependents: true },
});

const routeProperties = {
  router_id: p.ref('neutron.router', { required: true }),
  destination: p.string({ required: true, canonical: canonicalAddress, doc: 'A CIDR.' }),
  nexthop: p.string({
    required: true,
    canonical: canonicalAddress,
    doc: "An address on one of the router's subnets.",
  }),
};

const sameRouter = (theirs: string): Ordering['sharing'] => ({ own: ['router_id'], theirs: [theirs] });

const routeSetHandlers = inTermsOf<Props<typeof routeProperties>>(
  extraRouteSet,
  ({ router_id, ...route }) => ({
    router: router_id,
    routes: [route],
  }),
);

export const extraRoute = defineResource({
  type: 'OS::Neutron::ExtraRoute',
  doc: 'One static route of a router.',
  support: 'unsupported',
  properties: routeProperties,

  ...routeSetHandlers,

  naming: { reference: ({ props }) => `${props.router_id}:${props.destination}:${props.nexthop}` },
  planning: {
    ...routeSetHandlers.planning,
    after: [
      { type: 'OS::Neutron::RouterInterface', sharing: sameRouter('router') },
      { type: routerGateway.type, sharing: sameRouter('router_id') },
    ],
  },
});
