import { Failure } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import type { NamedObject } from '../kit/index.ts';
import { type Cluster, clusters } from '../magnum/api.ts';
import { shareNetworks } from '../manila/api.ts';
import type { Port } from './api.ts';
import { balancerAt, servesBalancer } from './balancer-ports.ts';
import { usersOf } from './port-users.ts';

// The ports of Manila's share servers and of Magnum's nodes do not name the object that they are deleted with,
// so they are matched with it by their subnet.

/** As `usersOf`, for ports that hold a network or a subnet, where share networks and clusters may be the users. */
export async function usersOfNetwork(cloud: Cloud, ports: readonly Port[]): Promise<NamedObject[]> {
  const [served, running] = await Promise.all([
    ports.some(isShareServer) ? orNone(shareNetworks.list(cloud)) : [],
    ports.some(couldBeNode) ? orNone(clusters.list(cloud)) : [],
  ]);
  const usersAt = (port: Port): NamedObject[] => [
    ...shareNetworks.asListed(
      served.filter((one) => isShareServer(port) && isOn(port, one.neutron_subnet_id)),
    ),
    ...clusters.asListed(running.filter((one) => couldBeNode(port) && isInCluster(port, one))),
  ];
  const users = new Map(ports.flatMap(usersAt).map((user) => [user.id, { ...user, partOf: user.id }]));
  // Manila deletes a share server some time after its share network, so its ports need nothing more.
  const isLeaving = (port: Port): boolean =>
    isShareServer(port) && port.project_id === cloud.identity.projectId;
  const others = ports.filter((port) => usersAt(port).length === 0 && !isLeaving(port));
  return [...users.values(), ...(await usersOf(cloud, others))];
}

function isShareServer({ device_owner }: Port): boolean {
  return device_owner === 'manila:share';
}

/** A stranger's server on a cluster's subnet is taken for a node. Neutron then refuses the deletion, where the plan did not. */
function couldBeNode(port: Port): boolean {
  return port.device_owner.startsWith('compute:') || balancerAt(port) !== undefined || servesBalancer(port);
}

function isInCluster(port: Port, { fixed_network, fixed_subnet }: Cluster): boolean {
  return fixed_subnet ? isOn(port, fixed_subnet) : port.network_id === fixed_network;
}

function isOn({ fixed_ips }: Port, subnet: unknown): boolean {
  return fixed_ips.some(({ subnet_id }) => subnet_id === subnet);
}

/** The cloud may lack the service, or keep it from this login. */
async function orNone<T>(listing: Promise<T[]>): Promise<T[]> {
  try {
    return await listing;
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}
