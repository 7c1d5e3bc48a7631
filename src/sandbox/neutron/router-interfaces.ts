import { shape, uuid } from '../core/checks.ts';
import { ok, type Routes, refuse } from '../core/http.ts';
import type { World } from '../core/world.ts';
import { type FloatingIp, type Port, ROUTER_INTERFACE, type Router, type Subnet } from '../rows/neutron.ts';
import { contains, overlap } from './addresses.ts';
import { allocate, blockOf, bySubnet } from './allocation.ts';
import { badRequest, find, revise, standard } from './collection.ts';
import { PORT, ROUTER, SUBNET } from './kinds.ts';
import { addPort, dropPort } from './ports.ts';
import { interfacesOf, subnetsOf } from './routers.ts';

const toChange = shape({ subnet_id: uuid, port_id: uuid });
type Request = ReturnType<typeof toChange>;

/** Router interfaces, by the subnets that they are on. */
export const byRoutedSubnet = (port: Port): string[] =>
  port.device_owner === ROUTER_INTERFACE ? bySubnet(port) : [];

const byPath = (floating: FloatingIp): string[] => [`${floating.router_id} ${floating.fixed_subnet_id}`];

function checkFits(world: World, router: Router, subnet: Subnet): void {
  for (const other of subnetsOf(world, router)) {
    if (other.id === subnet.id) badRequest(`the router already has a port on subnet ${subnet.id}`);
    if (overlap(blockOf(other), blockOf(subnet)))
      badRequest(`${subnet.cidr} of subnet ${subnet.id} overlaps with ${other.cidr} of subnet ${other.id}`);
  }
}

export function addSubnet(world: World, router: Router, subnet: Subnet): Port {
  if (!subnet.gateway_ip) badRequest('a subnet needs a gateway IP to be put on a router');
  if (subnet.ipv6_address_mode && !subnet.ipv6_ra_mode)
    badRequest(`subnet ${subnet.id} expects advertisements from a router outside the cloud`);
  checkFits(world, router, subnet);

  const ip = { subnet_id: subnet.id, ip_address: subnet.gateway_ip };
  // The IPv6 subnets of one network share a port.
  const sibling =
    subnet.ip_version === 6 &&
    interfacesOf(world, router).find(
      (port) =>
        port.network_id === subnet.network_id && port.fixed_ips.some((held) => held.ip_address.includes(':')),
    );
  if (sibling)
    return revise(world, world.ports, sibling.id, {
      fixed_ips: allocate(world, sibling, [...sibling.fixed_ips, ip]),
    });
  const owner = { device_id: router.id, device_owner: ROUTER_INTERFACE };
  return addPort(world, { network_id: subnet.network_id, fixed_ips: [ip], ...owner }, standard(world));
}

function addExistingPort(world: World, router: Router, port: Port): Port {
  if (port.device_id) refuse(409, `Port ${port.id} is in use by device ${port.device_id}.`, 'PortInUse');
  if (port.fixed_ips.length === 0) badRequest('a router port needs a fixed IP');
  const subnets = bySubnet(port).map((id) => world.subnets.at(id));
  if (subnets.filter(({ ip_version }) => ip_version === 4).length > 1)
    badRequest('a router port can be on only one IPv4 subnet');
  for (const subnet of subnets) checkFits(world, router, subnet);
  return revise(world, world.ports, port.id, { device_id: router.id, device_owner: ROUTER_INTERFACE });
}

function findInterface(world: World, router: Router, { subnet_id = '', port_id }: Request): Port {
  if (port_id) {
    const port = world.ports.get(port_id);
    if (port?.device_id !== router.id)
      refuse(404, `Router ${router.id} has no interface with id ${port_id}.`, 'RouterInterfaceNotFound');
    if (subnet_id && !bySubnet(port).includes(subnet_id))
      refuse(400, `Port ${port_id} is not on subnet ${subnet_id}.`, 'SubnetMismatchForPort');
    return port;
  }
  const candidates = world.ports.where(byRoutedSubnet, find(world, SUBNET, subnet_id).id);
  return (
    candidates.find(({ device_id }) => device_id === router.id) ??
    refuse(
      404,
      `Router ${router.id} has no interface on subnet ${subnet_id}.`,
      'RouterInterfaceNotFoundForSubnet',
    )
  );
}

function checkUnneeded(world: World, router: Router, subnetId: string): void {
  const needed = `The interface of router ${router.id} on subnet ${subnetId} is required by`;
  if (world.floatingIps.count(byPath, `${router.id} ${subnetId}`) > 0)
    refuse(409, `${needed} floating IPs.`, 'RouterInterfaceInUseByFloatingIP');
  if (router.routes.some(({ nexthop }) => contains(blockOf(world.subnets.at(subnetId)), nexthop)))
    refuse(409, `${needed} routes.`, 'RouterInterfaceInUseByRoute');
}

function readRequest(body: unknown): Request {
  const request = toChange(body, 'the interface');
  return request.subnet_id || request.port_id ? request : badRequest('give a subnet_id or a port_id');
}

function showInterface(router: Router, port: Port, subnet_ids: readonly string[]): object {
  const { id, tenant_id } = router;
  return {
    id,
    tenant_id,
    port_id: port.id,
    network_id: port.network_id,
    subnet_id: subnet_ids[0],
    subnet_ids,
  };
}

export const interfaceRoutes: Routes = {
  'PUT routers/*/add_router_interface': (world, { id, body }) => {
    const router = find(world, ROUTER, id);
    const { subnet_id, port_id = '' } = readRequest(body);
    if (subnet_id && port_id) badRequest('give a subnet_id or a port_id, not both');
    const port = subnet_id
      ? addSubnet(world, router, find(world, SUBNET, subnet_id))
      : addExistingPort(world, router, find(world, PORT, port_id));
    return ok(showInterface(router, port, subnet_id ? [subnet_id] : bySubnet(port)));
  },
  'PUT routers/*/remove_router_interface': (world, { id, body }) => {
    const router = find(world, ROUTER, id);
    const request = readRequest(body);
    const port = findInterface(world, router, request);
    const leaving = bySubnet(port).filter((subnetId) => request.port_id || subnetId === request.subnet_id);
    for (const subnetId of leaving) checkUnneeded(world, router, subnetId);

    // The port is deleted with its last address, even if the user made it.
    const fixed_ips = port.fixed_ips.filter(({ subnet_id }) => !leaving.includes(subnet_id));
    if (fixed_ips.length > 0) revise(world, world.ports, port.id, { fixed_ips });
    else dropPort(world, port.id);
    return ok(showInterface(router, port, leaving));
  },
};
