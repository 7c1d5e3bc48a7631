import { type Check, dictionary, flag, shape, text, unwrap, uuid } from '../core/checks.ts';
import { type Handler, ok, type Routes, refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import {
  type Port,
  ROUTER_GATEWAY,
  ROUTER_INTERFACE,
  type Router,
  type Standard,
  type Subnet,
} from '../rows/neutron.ts';
import { contains } from './addresses.ts';
import { allocate, blockOf } from './allocation.ts';
import {
  absent,
  badRequest,
  type Collection,
  find,
  listOrNull,
  requireAdmin,
  revise,
  show,
  standard,
} from './collection.ts';
import { NETWORK, ROUTER } from './kinds.ts';
import { refuseZones } from './networks.ts';
import { addPort, fixedIps } from './ports.ts';
import { route } from './subnets.ts';

const gatewayFields = shape(
  { network_id: uuid, enable_snat: flag, external_fixed_ips: fixedIps, qos_policy_id: absent('QosPolicy') },
  'network_id',
);
type GatewayRequest = ReturnType<typeof gatewayFields>;

/** Null and an empty object both mean no gateway. */
const gatewayInfo: Check<GatewayRequest | null> = (value, field) =>
  Object.keys(dictionary(value ?? {}, field)).length === 0 ? null : gatewayFields(value, field);

const COMMON = {
  name: text,
  description: text,
  admin_state_up: flag,
  distributed: flag,
  ha: flag,
  external_gateway_info: gatewayInfo,
};
const toCreate = shape({ ...COMMON, availability_zone_hints: listOrNull(text), flavor_id: absent('Flavor') });
const toUpdate = shape({ ...COMMON, routes: listOrNull(route) });

export function interfacesOf(world: World, router: Router): Port[] {
  return world.ports.where('device_id', router.id).filter((port) => port.device_owner === ROUTER_INTERFACE);
}

/** The subnets that a router is on, its gateway's among them. */
export function subnetsOf(world: World, router: Router): Subnet[] {
  return world.ports
    .where('device_id', router.id)
    .flatMap(({ fixed_ips }) => fixed_ips.map(({ subnet_id }) => world.subnets.at(subnet_id)));
}

export function gatewayPort(world: World, router: Router): Port | undefined {
  return router.gateway ? world.ports.at(router.gateway.port_id) : undefined;
}

function clearGateway(world: World, router: Router): void {
  if (!router.gateway) return;
  if (world.floatingIps.count('router_id', router.id) > 0)
    refuse(
      409,
      `The gateway of router ${router.id} is required by floating IPs.`,
      'RouterExternalGatewayInUseByFloatingIp',
    );
  world.ports.delete(router.gateway.port_id);
}

function setGateway(world: World, router: Router, request: GatewayRequest | null): Router['gateway'] {
  if (!request) {
    clearGateway(world, router);
    return null;
  }
  for (const field of ['enable_snat', 'external_fixed_ips'])
    if (field in request) requireAdmin(world, `external_gateway_info:${field}`);
  const { network_id, enable_snat = true, external_fixed_ips } = request;
  if (!find(world, NETWORK, network_id)['router:external'])
    badRequest(`network ${network_id} is not an external network`);

  const current = gatewayPort(world, router);
  if (current?.network_id === network_id) {
    if (external_fixed_ips?.length)
      revise(world, world.ports, current.id, { fixed_ips: allocate(world, current, external_fixed_ips) });
    return { port_id: current.id, enable_snat };
  }
  clearGateway(world, router);
  const fixed_ips = external_fixed_ips?.length ? external_fixed_ips : undefined;
  const owner = { device_id: router.id, device_owner: ROUTER_GATEWAY };
  return {
    port_id: addPort(world, { network_id, fixed_ips, ...owner }, standard(world, '')).id,
    enable_snat,
  };
}

function create(world: World, body: unknown, base: Standard): Router {
  const { external_gateway_info = null, ...given } = toCreate(body, 'router');
  refuseZones(given.availability_zone_hints);
  demand(world, 'network.router');
  const router = {
    ...base,
    name: '',
    status: 'ACTIVE',
    admin_state_up: true,
    availability_zone_hints: [],
    availability_zones: [],
    flavor_id: null,
    routes: [],
    gateway: null,
    ...given,
  };
  return world.routers.put({ ...router, gateway: setGateway(world, router, external_gateway_info) });
}

function update(world: World, router: Router, body: unknown): Partial<Router> {
  const { external_gateway_info, ...changes } = toUpdate(body, 'router');
  for (const { nexthop } of changes.routes ?? [])
    if (!subnetsOf(world, router).some((subnet) => contains(blockOf(subnet), nexthop)))
      refuse(400, `The next hop ${nexthop} is on none of the router's subnets.`, 'InvalidRoutes');
  if (external_gateway_info === undefined) return changes;
  return { ...changes, gateway: setGateway(world, router, external_gateway_info) };
}

function remove(world: World, router: Router): void {
  const [port] = interfacesOf(world, router);
  if (port)
    refuse(409, `Router ${router.id} is in use: it still has ports, such as ${port.id}.`, 'RouterInUse');
  clearGateway(world, router);
  world.routers.delete(router.id);
}

export const routers: Collection<Router> = {
  ...ROUTER,
  filters: ['name', 'status', 'admin_state_up'],
  adminOnly: { create: ['distributed', 'ha'], update: ['distributed', 'ha'] },
  create,
  update,
  remove,
  show(world, router) {
    const { gateway, ...shown } = router;
    const port = gatewayPort(world, router);
    const info = port && {
      network_id: port.network_id,
      external_fixed_ips: port.fixed_ips,
      enable_snat: gateway?.enable_snat,
    };
    return { ...shown, external_gateway_info: info ?? null };
  },
};

/** Adds or removes the routes in the request, and leaves the others. */
function changeRoutes(isAdding: boolean): Handler {
  return (world, { id, body }) => {
    const router = find(world, ROUTER, id);
    const given = unwrap(body, 'router', shape({ routes: listOrNull(route) }, 'routes')).routes;
    const others = router.routes.filter(
      (old) =>
        !given.some(({ destination, nexthop }) => destination === old.destination && nexthop === old.nexthop),
    );
    const changes = update(world, router, { routes: isAdding ? [...others, ...given] : others });
    return ok({ router: show(world, routers, revise(world, world.routers, id, changes)) });
  };
}

export const extraRouteRoutes: Routes = {
  'PUT routers/*/add_extraroutes': changeRoutes(true),
  'PUT routers/*/remove_extraroutes': changeRoutes(false),
};
