import { type Check, flag, integer, nullable, oneOf, shape, text, uuid } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import { type Pool, ROUTER_INTERFACE, type Standard, type Subnet } from '../rows/neutron.ts';
import {
  address,
  type Block,
  contains,
  hostsOf,
  networkOf,
  overlap,
  prefix,
  toAddress,
  toBlock,
  toNumber,
  versionOf,
} from './addresses.ts';
import {
  automaticIp,
  blockOf,
  bySubnet,
  holderOf,
  isAutomatic,
  rangeOf,
  takesAutomaticIps,
} from './allocation.ts';
import {
  absent,
  badInput,
  badRequest,
  type Collection,
  find,
  listOrNull,
  owns,
  requireAdmin,
  revise,
} from './collection.ts';
import { NETWORK, SUBNET } from './kinds.ts';

const cidr: Check<string> = (value, field) =>
  String(value).includes('/') ? networkOf(prefix(value, field)) : badInput(`'${value}' is not a CIDR`);

export const route = shape({ destination: cidr, nexthop: address }, 'destination', 'nexthop');

const mode = oneOf('slaac', 'dhcpv6-stateful', 'dhcpv6-stateless');

const UPDATABLE = {
  name: text,
  description: text,
  gateway_ip: nullable(address),
  enable_dhcp: flag,
  allocation_pools: listOrNull(shape({ start: address, end: address }, 'start', 'end')),
  dns_nameservers: listOrNull(address),
  host_routes: listOrNull(route),
  service_types: listOrNull(text),
  segment_id: absent('Segment'),
};
const toUpdate = shape(UPDATABLE);
const toCreate = shape(
  {
    ...UPDATABLE,
    network_id: uuid,
    ip_version: integer(4, 6),
    cidr,
    prefixlen: integer(0, 128),
    subnetpool_id: absent('SubnetPool'),
    ipv6_ra_mode: mode,
    ipv6_address_mode: mode,
  },
  'network_id',
  'ip_version',
);

/** Every host address but the gateway. */
function defaultPools(block: Block, gateway: string | null): Pool[] {
  const { first, last, version } = hostsOf(block);
  const gap = gateway && contains(hostsOf(block), gateway) ? toNumber(gateway) : first - 1n;
  const runs = [
    { start: first, end: gap - 1n },
    { start: gap + 1n, end: last },
  ];
  return runs
    .filter(({ start, end }) => start <= end)
    .map(({ start, end }) => ({ start: toAddress(start, version), end: toAddress(end, version) }));
}

function checkPools(subnet: Subnet): void {
  const hosts = hostsOf(blockOf(subnet));
  const { gateway_ip, allocation_pools } = subnet;
  for (const [index, pool] of allocation_pools.entries()) {
    const range = rangeOf(pool);
    const label = `allocation pool ${pool.start}-${pool.end}`;
    if (range.first > range.last || range.version !== subnet.ip_version)
      refuse(400, `The ${label} is not valid.`, 'InvalidAllocationPool');
    if (!contains(hosts, pool.start) || !contains(hosts, pool.end))
      refuse(400, `The ${label} goes beyond ${subnet.cidr}.`, 'OutOfBoundsAllocationPool');
    if (allocation_pools.slice(0, index).some((other) => overlap(range, rangeOf(other))))
      refuse(409, `The ${label} overlaps another.`, 'OverlappingAllocationPools');
    if (gateway_ip && contains(range, gateway_ip))
      refuse(409, `The gateway ${gateway_ip} is inside the ${label}.`, 'GatewayConflictWithAllocationPools');
  }
}

function checkModes(subnet: Subnet): void {
  const { ipv6_ra_mode: ra, ipv6_address_mode: addressing } = subnet;
  if (!ra && !addressing) return;
  if (subnet.ip_version === 4) badInput('an IPv4 subnet cannot have IPv6 modes');
  if (!subnet.enable_dhcp) badInput('the IPv6 modes need DHCP');
  if (ra && addressing && ra !== addressing) badInput('the two IPv6 modes must be the same');
  if (isAutomatic(subnet) && blockOf(subnet).prefix !== 64) badInput('automatic addresses need a /64');
}

function check(
  subnet: Subnet,
  { dns_nameservers = [], host_routes = [] }: ReturnType<typeof toUpdate>,
): void {
  const block = blockOf(subnet);
  const addresses = [subnet.cidr, subnet.gateway_ip, ...host_routes.flatMap(Object.values)];
  const stranger = addresses.find((given) => given && versionOf(given) !== subnet.ip_version);
  if (stranger) badInput(`'${stranger}' does not match the ip_version ${subnet.ip_version}`);
  if (subnet.enable_dhcp && block.last - block.first < 3n) badInput('the subnet is too small for DHCP');
  const gateway = block.version === 4 ? subnet.gateway_ip : null;
  if (gateway && contains(block, gateway) && !contains(hostsOf(block), gateway))
    badInput('the gateway is not a host address');
  if (new Set(dns_nameservers).size < dns_nameservers.length)
    refuse(400, 'A name server is in the list twice.');
  if (dns_nameservers.length > 5)
    refuse(400, 'A subnet can have at most 5 name servers.', 'DNSNameServersExhausted');
  if (host_routes.length > 20)
    refuse(400, 'A subnet can have at most 20 host routes.', 'HostRoutesExhausted');
  checkModes(subnet);
  checkPools(subnet);
}

function create(world: World, body: unknown, base: Standard): Subnet {
  const { prefixlen, ...given } = toCreate(body, 'subnet');
  if (!owns(world, find(world, NETWORK, given.network_id))) requireAdmin(world, 'create_subnet');
  if (given.cidr === undefined) return badRequest('a subnet needs a cidr or a subnet pool');
  if (prefixlen !== undefined) badRequest('a subnet cannot have both a cidr and a prefixlen');

  const block = toBlock(given.cidr);
  const usualGateway = toAddress(block.first + (block.version === 4 ? 1n : 0n), block.version);
  const gateway_ip = given.gateway_ip === undefined ? usualGateway : given.gateway_ip;
  const subnet = {
    ...base,
    name: '',
    enable_dhcp: true,
    dns_nameservers: [],
    host_routes: [],
    service_types: [],
    subnetpool_id: null,
    ipv6_ra_mode: null,
    ipv6_address_mode: null,
    ...given,
    cidr: given.cidr,
    gateway_ip,
    allocation_pools: given.allocation_pools?.length
      ? given.allocation_pools
      : defaultPools(block, gateway_ip),
  };
  check(subnet, given);
  const rival = world.subnets
    .where('network_id', given.network_id)
    .find((other) => overlap(block, blockOf(other)));
  if (rival) badInput(`${given.cidr} overlaps with subnet ${rival.id} of network ${given.network_id}`);
  demand(world, 'network.subnet');

  if (isAutomatic(subnet))
    for (const port of world.ports.where('network_id', subnet.network_id).filter(takesAutomaticIps))
      revise(world, world.ports, port.id, { fixed_ips: [...port.fixed_ips, automaticIp(subnet, port)] });
  return world.subnets.put(subnet);
}

function update(world: World, subnet: Subnet, body: unknown): Partial<Subnet> {
  const changes = toUpdate(body, 'subnet');
  const { id, gateway_ip } = subnet;
  if (gateway_ip && changes.gateway_ip && changes.gateway_ip !== gateway_ip) {
    const holder = holderOf(world, { subnet_id: id, ip_address: gateway_ip });
    if (holder?.device_owner === ROUTER_INTERFACE)
      refuse(409, `The gateway ${gateway_ip} is in use by port ${holder.id}.`, 'GatewayIpInUse');
  }
  check({ ...subnet, ...changes }, changes);
  return changes;
}

function remove(world: World, subnet: Subnet): void {
  const { id } = subnet;
  for (let port = world.ports.first(bySubnet, id); port; port = world.ports.first(bySubnet, id)) {
    if (!isAutomatic(subnet) || !takesAutomaticIps(port))
      refuse(409, `Subnet ${id} is in use: port ${port.id} has an address from it.`, 'SubnetInUse');
    revise(world, world.ports, port.id, { fixed_ips: port.fixed_ips.filter((ip) => ip.subnet_id !== id) });
  }
  world.subnets.delete(id);
  world.cursors.delete(id);
}

export const subnets: Collection<Subnet> = {
  ...SUBNET,
  filters: ['name', 'network_id', 'cidr', 'ip_version', 'gateway_ip', 'enable_dhcp', 'subnetpool_id'],
  adminOnly: { create: ['segment_id', 'service_types'], update: ['segment_id', 'service_types'] },
  create,
  update,
  remove,
};
