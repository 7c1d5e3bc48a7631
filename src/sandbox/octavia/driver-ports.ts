import type { World } from '../core/world.ts';
import { standard } from '../neutron/collection.ts';
import { addPort, dropPort, type PortRequest } from '../neutron/ports.ts';
import type { Port } from '../rows/neutron.ts';
import type { Part } from '../rows/octavia.ts';

// The ports that the providers "amphora" and "ovn" make. Any other provider has only the port of its address.

/** The description by which the sandbox knows these ports from a user's. */
const MARK = 'Made by Octavia';

type Labels = Pick<PortRequest, 'name' | 'device_id' | 'device_owner'>;

/** The labels of the port that holds a load balancer's address. */
export function addressPortLabels(id: string, provider: unknown): Labels {
  return provider === 'ovn'
    ? { name: `ovn-lb-vip-${id}` }
    : { device_owner: 'Octavia', device_id: `lb-${id}` };
}

/** Makes the drivers' other ports that the load balancers now need, and deletes those that they do not. */
export function settleDriverPorts(world: World): void {
  const needed = new Map(
    world.balancerParts
      .all()
      .flatMap((part) => portsFor(world, part))
      .map((port) => [keyOf(port), port]),
  );
  for (const port of world.ports.all()) {
    if (port.description === MARK && !needed.delete(keyOf(port))) dropPort(world, port.id);
  }
  for (const port of needed.values()) addPort(world, port, { ...standard(world), description: MARK });
}

function keyOf({ name, fixed_ips }: PortRequest | Port): string {
  return `${name} ${fixed_ips?.[0]?.subnet_id}`;
}

function portsFor(world: World, { kind, balancer, parent, fields }: Part): PortRequest[] {
  const { provider, vip_subnet_id } = world.balancerParts.at(balancer).fields;
  const subnet = world.subnets.get(String(fields.subnet_id ?? vip_subnet_id));
  if (!subnet) return [];
  const place = { network_id: subnet.network_id, fixed_ips: [{ subnet_id: subnet.id }] };

  if (provider === 'amphora') {
    // An amphora is a server in the operator's project, with an id of its own.
    const amphora = `a${balancer.slice(1, -4)}0000`;
    const plugged = { ...place, device_owner: 'compute:nova', device_id: amphora };
    if (kind === 'loadbalancer') return [{ ...plugged, name: `octavia-lb-vrrp-${amphora}` }];
    if (kind === 'member' && subnet.id !== vip_subnet_id)
      return [{ ...plugged, name: `octavia-lb-member-${amphora}` }];
  }
  const isMonitored = world.balancerParts
    .where('parent', parent)
    .some((part) => part.kind === 'healthmonitor');
  if (provider === 'ovn' && kind === 'member' && isMonitored) {
    const name = `ovn-lb-hm-${subnet.id}`;
    return [{ ...place, name, device_id: name, device_owner: 'ovn-lb-hm:distributed' }];
  }
  return [];
}
