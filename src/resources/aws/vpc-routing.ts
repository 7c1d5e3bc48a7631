import { fail } from '../../document/index.ts';
import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import type { OpenObject } from '../kit/index.ts';
import {
  type EnsureRoute,
  gatewayOf,
  isRouterInterface,
  networks,
  ports,
  routers,
  setGateway,
  subnets,
} from '../neutron/index.ts';

/** Finds a VPC's router: a VPC is a network and a router of the same name. Other networks have none. */
export async function routerOfVpc(cloud: Cloud, vpc: string): Promise<OpenObject | undefined> {
  const name = (await networks.read(cloud, vpc))?.name;
  const [router, other] = name ? await routers.list(cloud, { name }) : [];
  if (other) fail('ambiguous-name', `More than one router has the name of the VPC ${vpc}, "${name}".`);
  return router;
}

/** The id of the router that has an interface on the subnet, if one has. */
export async function routerServing(cloud: Cloud, subnet: string): Promise<string | undefined> {
  const onIt = await ports.list(cloud, { fixed_ips: `subnet_id=${subnet}` });
  return onIt.find(isRouterInterface)?.device_id;
}

/** Moves the subnet to a router, or off the one that it is on. */
export async function moveSubnet(cloud: Cloud, subnet: string, to: string | undefined): Promise<void> {
  const from = await routerServing(cloud, subnet);
  if (from === to) return;
  if (from)
    await unlessMissing(
      cloud.network.put(['routers', from, 'remove_router_interface'], { subnet_id: subnet }),
    );
  if (to) await cloud.network.put(['routers', to, 'add_router_interface'], { subnet_id: subnet });
}

export async function moveSubnetToItsVpc(cloud: Cloud, subnet: string): Promise<void> {
  const live = await subnets.read(cloud, subnet);
  if (live) await moveSubnet(cloud, subnet, (await routerOfVpc(cloud, live.network_id))?.id);
}

/** A VPC's own router gets its gateway when the first floating IP needs one, and keeps it. */
export const ensureRouteFromVpc: EnsureRoute = async (cloud, port, floatingIp) => {
  const router = await routerOfVpc(cloud, port.network_id);
  if (!router || gatewayOf(router)) return;
  if ((await routerServing(cloud, port.fixed_ips[0]?.subnet_id ?? '')) === router.id)
    await setGateway(cloud, router.id, String(floatingIp.floating_network_id));
};
