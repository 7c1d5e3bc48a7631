import { isIP } from 'node:net';
import { compareText } from '../../../document/index.ts';
import type { Cloud } from '../../../openstack/index.ts';
import { withoutToken } from '../../kit/index.ts';
import * as neutron from '../../neutron/index.ts';
import type { Server } from '../api.ts';
import { listPorts, type Port } from './ports.ts';

/** On the network whose name comes last in the alphabet, as in Heat. */
export function firstAddress({ addresses }: Server): string | undefined {
  const lastFirst = Object.entries(addresses).sort(([left], [right]) => compareText(right, left));
  return lastFirst.flatMap(([, list]) => list)[0]?.addr;
}

/** The `networks` attribute. The addresses are Nova's, since only it knows the order of the interfaces. */
export async function networksOf(cloud: Cloud, server: Server): Promise<Record<string, string[]>> {
  const ports = await listPorts(cloud, { device_id: server.id });
  const networkByMac = new Map(ports.map(({ mac_address, network_id }) => [mac_address, network_id]));
  const byName = new Map<string, string[]>();
  const byId = new Map<string, string[]>();
  for (const [name, addresses] of Object.entries(server.addresses)) {
    for (const { addr, 'OS-EXT-IPS-MAC:mac_addr': mac } of addresses) {
      const id = networkByMac.get(mac);
      append(byName, name, [addr]);
      if (id) append(byId, id, [addr]);
    }
  }
  return Object.fromEntries([...byName, ...byId]);
}

/** The `addresses` attribute. */
export async function addressesOf(cloud: Cloud, id: string): Promise<Record<string, object[]>> {
  const ports = await listPorts(cloud, { device_id: id });
  if (ports.length === 0) return {};
  const networkIds = [...new Set(ports.map(({ network_id }) => network_id))];
  const [networks, subnets, floatingIps] = await Promise.all([
    neutron.networks.list(cloud, { id: networkIds }),
    neutron.subnets.list(cloud, { network_id: networkIds }),
    neutron.floatingIps.list(cloud, { port_id: ports.map((port) => port.id) }),
  ]);

  const byName = new Map<string, object[]>();
  const byId = new Map<string, object[]>();
  for (const port of ports) {
    const network = networks.find(({ id }) => id === port.network_id);
    const addresses = describe(port, floatingIps, {
      subnets: port.fixed_ips
        .flatMap(({ subnet_id }) => subnets.filter(({ id }) => id === subnet_id))
        .map(withoutToken),
      network: network ? withoutToken(network) : null,
    });
    if (network) append(byName, network.name ?? '', addresses);
    append(byId, port.network_id, addresses);
  }
  return Object.fromEntries([...byName, ...byId]);
}

/** As in Heat, a floating IP comes before the address that it points at, and names no port. */
function describe(port: Port, floatingIps: readonly neutron.FloatingIp[], details: object): object[] {
  const entry = (addr: string, type: string): object => ({
    addr,
    version: isIP(addr),
    'OS-EXT-IPS-MAC:mac_addr': port.mac_address,
    'OS-EXT-IPS:type': type,
  });
  return port.fixed_ips.flatMap(({ ip_address }) => [
    ...floatingIps
      .filter(({ port_id, fixed_ip_address }) => port_id === port.id && fixed_ip_address === ip_address)
      .map(({ floating_ip_address }) => ({ ...entry(floating_ip_address, 'floating'), port: null })),
    { ...entry(ip_address, 'fixed'), port: port.id, ...details },
  ]);
}

function append<T>(lists: Map<string, T[]>, key: string, items: readonly T[]): void {
  lists.set(key, [...(lists.get(key) ?? []), ...items]);
}
