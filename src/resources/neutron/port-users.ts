import type { Cloud } from '../../openstack/index.ts';
import type { NamedObject } from '../kit/index.ts';
import type { Port } from './api.ts';
import { balancerAt, balancerParts, servesBalancer } from './balancer-ports.ts';

const INTERFACE_OWNERS = [
  'network:router_interface',
  'network:router_interface_distributed',
  'network:ha_router_replicated_interface',
];

/** The owners of the ports that Neutron deletes itself, along with the network or router that they serve. */
const HOUSEKEEPING_OWNERS = [
  'network:dhcp',
  'network:distributed',
  'network:floatingip_agent_gateway',
  'network:router_centralized_snat',
];

export function isRouterInterface(port: Port): boolean {
  return INTERFACE_OWNERS.includes(port.device_owner);
}

/** The id that Heat gives a router interface, which has none in Neutron. */
export function interfaceId(router: string, by: 'subnet_id' | 'port_id', id: string | undefined): string {
  return `${router}:${by}=${id}`;
}

/** The objects behind the ports that keep a network, subnet, router or security group from being deleted. */
export async function usersOf(cloud: Cloud, ports: readonly Port[]): Promise<NamedObject[]> {
  const parts = ports.some(servesBalancer) ? await balancerParts(cloud) : [];
  const users = ports.flatMap((port) => {
    const served = servesBalancer(port)
      ? parts.filter(({ subnet }) => port.fixed_ips.some(({ subnet_id }) => subnet_id === subnet))
      : [];
    return served.length > 0 ? served : ownersOf(port);
  });
  return [...new Map(users.map((user) => [user.id, user])).values()];
}

function ownersOf(port: Port): NamedObject[] {
  const { id, name, device_id, device_owner, fixed_ips } = port;
  if (HOUSEKEEPING_OWNERS.includes(device_owner)) return [];
  if (isRouterInterface(port)) {
    // Nothing tells whether the interface was made from the subnet or from the port, so it is listed under
    // both ids.
    return fixed_ips.map(({ subnet_id }) => ({
      id: interfaceId(device_id, 'subnet_id', subnet_id),
      partOf: interfaceId(device_id, 'port_id', id),
      label: `interface of router ${device_id} on subnet ${subnet_id}`,
    }));
  }
  const balancer = balancerAt(port);
  if (balancer) return [{ id: balancer, label: `load balancer ${balancer}`, partOf: balancer }];
  const device = device_id && ` of ${device_owner.startsWith('compute:') ? 'server' : 'device'} ${device_id}`;
  return [{ id, label: `port ${name ? `${name} (${id})` : id}${device}`, partOf: device_id || undefined }];
}
