import { refuse } from '../core/http.ts';
import type { World } from '../core/world.ts';
import {
  type FixedIp,
  FLOATING_IP,
  type Pool,
  type Port,
  ROUTER_INTERFACE,
  type Subnet,
} from '../rows/neutron.ts';
import {
  autoAddress,
  type Block,
  contains,
  hostsOf,
  type Range,
  toAddress,
  toBlock,
  toNumber,
  versionOf,
} from './addresses.ts';
import { badInput } from './collection.ts';

export const bySubnet = (port: Port): string[] => port.fixed_ips.map(({ subnet_id }) => subnet_id);
export const byAddress = (port: Port): string[] => port.fixed_ips.map(({ ip_address }) => ip_address);
const byAllocation = (port: Port): string[] => port.fixed_ips.map(allocationKey);

function allocationKey({ subnet_id, ip_address }: FixedIp): string {
  return `${subnet_id} ${ip_address}`;
}

export function holderOf(world: World, ip: FixedIp): Port | undefined {
  return world.ports.first(byAllocation, allocationKey(ip));
}

const blocks = new WeakMap<Subnet, Block>();

export function blockOf(subnet: Subnet): Block {
  const block = blocks.get(subnet) ?? toBlock(subnet.cidr);
  blocks.set(subnet, block);
  return block;
}

export function rangeOf({ start, end }: Pool): Range {
  return { version: versionOf(start), first: toNumber(start), last: toNumber(end) };
}

/** Whether ports on this subnet get an address derived from their MAC address, whether or not they ask for one. */
export function isAutomatic(subnet: Subnet): boolean {
  return [subnet.ipv6_address_mode, subnet.ipv6_ra_mode].some(
    (mode) => mode === 'slaac' || mode === 'dhcpv6-stateless',
  );
}

export function automaticIp(subnet: Subnet, port: Port): FixedIp {
  return { subnet_id: subnet.id, ip_address: autoAddress(blockOf(subnet), port.mac_address) };
}

export function takesAutomaticIps(port: Port): boolean {
  return port.device_owner !== ROUTER_INTERFACE && port.device_owner !== FLOATING_IP;
}

/**
 * The next free address of a subnet. Neutron picks at random. The sandbox allocates in order, starting well
 * into the pools, to avoid the low addresses that templates often fix and any address that was just freed.
 */
function nextFree(world: World, subnet: Subnet, chosen: readonly FixedIp[]): FixedIp | undefined {
  const pools = subnet.allocation_pools.map(rangeOf);
  const size = Number(pools.reduce((total, { first, last }) => total + last - first + 1n, 0n));
  const start = world.cursors.get(subnet.id)?.offset ?? Math.min(Math.floor(size / 2), 128);

  for (let step = 0; step < size; step++) {
    const offset = (start + step) % size;
    const ip = { subnet_id: subnet.id, ip_address: addressAt(pools, offset) };
    if (holderOf(world, ip) || chosen.some(({ ip_address }) => ip_address === ip.ip_address)) continue;
    world.cursors.put({ id: subnet.id, offset: offset + 1 });
    return ip;
  }
  return undefined;
}

function addressAt(pools: readonly Range[], offset: number): string {
  let left = BigInt(offset);
  for (const { first, last, version } of pools) {
    if (first + left <= last) return toAddress(first + left, version);
    left -= last - first + 1n;
  }
  throw new RangeError('The offset is past the last pool.');
}

/** A free address from the first of `subnets` that has one. */
export function anyFree(world: World, subnets: readonly Subnet[], chosen: readonly FixedIp[] = []): FixedIp {
  for (const subnet of subnets) {
    const ip = nextFree(world, subnet, chosen);
    if (ip) return ip;
  }
  const message = `No more IP addresses are available on network ${subnets[0]?.network_id}.`;
  return refuse(409, message, 'IpAddressGenerationFailure');
}

function subnetFor(world: World, port: Port, { subnet_id, ip_address }: Partial<FixedIp>): Subnet {
  const usable = (block: Block): Range => (block.version === 6 ? block : hostsOf(block));
  const holds = (subnet: Subnet): boolean => !ip_address || contains(usable(blockOf(subnet)), ip_address);
  if (subnet_id === undefined) {
    if (!ip_address) badInput('a fixed IP needs a subnet_id or an ip_address');
    return (
      world.subnets.where('network_id', port.network_id).find(holds) ??
      refuse(400, `IP address ${ip_address} is in none of the network's subnets.`, 'InvalidIpForNetwork')
    );
  }
  const subnet =
    world.subnets.get(subnet_id) ?? refuse(404, `Subnet ${subnet_id} could not be found.`, 'SubnetNotFound');
  if (subnet.network_id !== port.network_id)
    badInput(`subnet ${subnet_id} is not on network ${port.network_id}`);
  if (!holds(subnet))
    refuse(400, `IP address ${ip_address} is not in subnet ${subnet_id}.`, 'InvalidIpForSubnet');
  return subnet;
}

function claim(
  world: World,
  port: Port,
  subnet: Subnet,
  address: string,
  chosen: readonly FixedIp[],
): FixedIp {
  const ip = { subnet_id: subnet.id, ip_address: address };
  const holder = holderOf(world, ip);
  if (isAutomatic(subnet) && takesAutomaticIps(port) && automaticIp(subnet, port).ip_address !== address)
    refuse(
      400,
      `Subnet ${subnet.id} assigns its own addresses, so ${address} cannot be asked for.`,
      'AllocationOnAutoAddressSubnet',
    );
  if ((holder && holder.id !== port.id) || chosen.some(({ ip_address }) => ip_address === address))
    refuse(
      409,
      `IP address ${address} is already allocated in subnet ${subnet.id}.`,
      'IpAddressAlreadyAllocated',
    );
  return ip;
}

/** What a port gets when it asks for nothing: an address of each family that the network has. */
function defaultIps(world: World, subnets: readonly Subnet[]): FixedIp[] {
  return [4, 6]
    .map((version) => subnets.filter((subnet) => subnet.ip_version === version && !isAutomatic(subnet)))
    .filter((family) => family.length > 0)
    .map((family) => anyFree(world, family));
}

function requestedIps(world: World, port: Port, requests: readonly Partial<FixedIp>[]): FixedIp[] {
  const chosen: FixedIp[] = [];
  // Requests for a specific address go first, so that no other request can be given that address.
  for (const request of requests.toSorted((a, b) => Number(!a.ip_address) - Number(!b.ip_address))) {
    const subnet = subnetFor(world, port, request);
    const kept = port.fixed_ips.find(
      (ip) => ip.subnet_id === subnet.id && !chosen.some(({ ip_address }) => ip_address === ip.ip_address),
    );
    if (request.ip_address) chosen.push(claim(world, port, subnet, request.ip_address, chosen));
    else if (kept) chosen.push(kept);
    else chosen.push(isAutomatic(subnet) ? automaticIp(subnet, port) : anyFree(world, [subnet], chosen));
  }
  return chosen;
}

/** The addresses that `port` is to have. Where a request names only a subnet, the port keeps its address there. */
export function allocate(world: World, port: Port, requests?: readonly Partial<FixedIp>[]): FixedIp[] {
  const subnets = world.subnets.where('network_id', port.network_id);
  const ips = requests ? requestedIps(world, port, requests) : defaultIps(world, subnets);
  const isNew = !world.ports.get(port.id);
  const automatic = subnets
    .filter((subnet) => isAutomatic(subnet) && takesAutomaticIps(port))
    .filter(({ id }) => isNew || bySubnet(port).includes(id))
    .filter(({ id }) => !ips.some(({ subnet_id }) => subnet_id === id));
  return [...ips, ...automatic.map((subnet) => automaticIp(subnet, port))].sort((a, b) =>
    a.ip_address < b.ip_address ? -1 : 1,
  );
}
