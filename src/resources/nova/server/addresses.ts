import { isIP } from 'node:net';
import { compareText } from '../../../document/index.ts';
import type { Cloud } from '../../../openstack/index.ts';
import { batchedByOwner, type Contributions, withoutToken } from '../../kit/index.ts';
import * as neutron from '../../neutron/index.ts';
import type { Server, ServerAddress } from '../api.ts';
import { type Port, portsOfServer } from './ports.ts';

/** A server's ports, and the floating IPs that lead to them. */
interface ServerNetworking {
  readonly ports: readonly Port[];
  readonly floatingIps: readonly neutron.FloatingIp[];
}

const PORTS = ['networks', '*', 'port'];

const floatingIpsOfPort = batchedByOwner(
  (cloud, port_id) => neutron.floatingIps.list(cloud, { port_id }),
  (floatingIp) => floatingIp.port_id,
);

const subnetsOfNetwork = batchedByOwner(
  (cloud, network_id) => neutron.subnets.list(cloud, { network_id }),
  (subnet) => subnet.network_id,
);

/** A listing and not a read, since the user may be unable to see a port's network. */
const networksWithId = batchedByOwner(
  (cloud, id) => neutron.networks.list(cloud, { id }),
  (network) => network.id,
);

async function readPerNetwork<Live>(
  cloud: Cloud,
  ports: readonly Port[],
  read: (cloud: Cloud, networkId: string) => Promise<Live[]>,
): Promise<Live[]> {
  const ids = [...new Set(ports.map(({ network_id }) => network_id))];
  return (await Promise.all(ids.map((id) => read(cloud, id)))).flat();
}

export async function interfacesOf(cloud: Cloud, serverId: string): Promise<ServerNetworking> {
  const ports = await portsOfServer(cloud, serverId);
  const floatingIps = await Promise.all(ports.map(({ id }) => floatingIpsOfPort(cloud, id)));
  return { ports, floatingIps: floatingIps.flat() };
}

/** For an attribute that shows a server's floating IPs among its own addresses. */
export function floatingIpsIn(
  attributeOf: (cloud: Cloud, server: Server, interfaces: ServerNetworking) => unknown,
): Contributions<unknown, Server, undefined> {
  return {
    by: [
      { type: 'OS::Neutron::FloatingIP', through: 'port_id', via: PORTS },
      { type: 'OS::Neutron::FloatingIPAssociation', through: 'port_id', via: PORTS },
      { type: 'OS::Nova::FloatingIPAssociation' },
      { type: 'AWS::EC2::EIP' },
      { type: 'AWS::EC2::EIPAssociation' },
    ],
    async read(server, { cloud }) {
      const interfaces = await interfacesOf(cloud, server.id);
      const contributions = interfaces.floatingIps.map(({ id, floating_ip_address }) => ({
        id,
        text: floating_ip_address,
        claim: neutron.claimKey.association(id),
      }));
      return { value: await attributeOf(cloud, server, interfaces), contributions };
    },
  };
}

/** The server as Nova shows it once its cache has caught up with Neutron: fixed addresses, and then floating ones. */
export function withCurrentAddresses(server: Server, { ports, floatingIps }: ServerNetworking): Server {
  const floatingOf = (fixed: ServerAddress): ServerAddress[] => {
    const port = ports.find(({ mac_address }) => mac_address === fixed['OS-EXT-IPS-MAC:mac_addr']);
    return floatingIps
      .filter(({ port_id, fixed_ip_address }) => port_id === port?.id && fixed_ip_address === fixed.addr)
      .map(({ floating_ip_address }) => ({
        ...fixed,
        addr: floating_ip_address,
        'OS-EXT-IPS:type': 'floating',
      }));
  };
  const addresses = Object.entries(withCurrentFixedIps(server, ports).addresses).map(([network, all]) => {
    const fixed = all.filter((address) => !isFloating(address));
    return [network, [...fixed, ...fixed.flatMap(floatingOf)]];
  });
  return { ...server, addresses: Object.fromEntries(addresses) };
}

/** Corrects the server's fixed addresses from its ports, since Nova's cache lags behind an update of a port. */
export function withCurrentFixedIps(server: Server, ports: readonly Port[]): Server {
  const addresses = Object.entries(server.addresses).map(([network, all]) => [
    network,
    refreshed(all, ports),
  ]);
  return { ...server, addresses: Object.fromEntries(addresses) };
}

function isFloating(address: ServerAddress): boolean {
  return address['OS-EXT-IPS:type'] === 'floating';
}

/** Drops the fixed addresses that a port no longer has, and adds those that it has gained. */
function refreshed(cached: readonly ServerAddress[], ports: readonly Port[]): ServerAddress[] {
  const macs = new Set(cached.map((address) => address['OS-EXT-IPS-MAC:mac_addr']));
  return [...macs].flatMap((mac) => {
    const shown = cached.filter((address) => address['OS-EXT-IPS-MAC:mac_addr'] === mac);
    const port = ports.find(({ mac_address }) => mac_address === mac);
    if (!port) return shown;
    const current = port.fixed_ips.map(({ ip_address }) => ip_address);
    const gained = current.filter((addr) => !shown.some((address) => address.addr === addr));
    return [
      ...shown.filter((address) => isFloating(address) || current.includes(address.addr)),
      ...gained.map((addr) => ({ ...(shown[0] as ServerAddress), addr, version: isIP(addr) })),
    ];
  });
}

/** The server's first address on the network whose name comes last in the alphabet, as in Heat. */
export function firstAddress({ addresses }: Server): string | undefined {
  const lastFirst = Object.entries(addresses).sort(([left], [right]) => compareText(right, left));
  return lastFirst.flatMap(([, list]) => list)[0]?.addr;
}

/** The names of the ports' networks, by id. Nova goes on showing a network's old name for a while. */
export async function networkNames(
  cloud: Cloud,
  ports: readonly Port[],
): Promise<Map<unknown, string | undefined>> {
  const networks = await readPerNetwork(cloud, ports, networksWithId);
  return new Map(networks.map((network) => [network.id, network.name]));
}

/** The `networks` attribute. The addresses are Nova's, since only it knows the order of the interfaces. */
export function networksOf(
  server: Server,
  ports: readonly Port[],
  names?: ReadonlyMap<unknown, string | undefined>,
): Record<string, string[]> {
  const networkByMac = new Map(ports.map(({ mac_address, network_id }) => [mac_address, network_id]));
  const byName = new Map<string, string[]>();
  const byId = new Map<string, string[]>();
  for (const [name, addresses] of Object.entries(server.addresses)) {
    for (const { addr, 'OS-EXT-IPS-MAC:mac_addr': mac } of addresses) {
      const id = networkByMac.get(mac);
      append(byName, names?.get(id) ?? name, [addr]);
      if (id) append(byId, id, [addr]);
    }
  }
  return Object.fromEntries([...byName, ...byId]);
}

/** The `addresses` attribute. */
export async function addressesOf(
  cloud: Cloud,
  { ports, floatingIps }: ServerNetworking,
): Promise<Record<string, object[]>> {
  if (ports.length === 0) return {};
  const [networks, subnets] = await Promise.all([
    readPerNetwork(cloud, ports, networksWithId),
    readPerNetwork(cloud, ports, subnetsOfNetwork),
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

/**
 * A port's entries in `addresses`. As in Heat, a floating IP comes before the address that it points at,
 * and names no port.
 */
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
