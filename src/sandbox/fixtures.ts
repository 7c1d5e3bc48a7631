import { DEFAULT_TYPE } from './cinder/model.ts';
import { UUID } from './core/checks.ts';
import { ADMIN_PROJECT, DEFAULT_RULES, PROJECT, USER, World } from './core/world.ts';
import { addImage, UPLOADED } from './glance.ts';
import { versionOf } from './neutron/addresses.ts';
import { standard } from './neutron/collection.ts';
import { networks } from './neutron/networks.ts';
import { addSubnet } from './neutron/router-interfaces.ts';
import { routers } from './neutron/routers.ts';
import { defaultGroup } from './neutron/security-groups.ts';
import { subnets } from './neutron/subnets.ts';
import { addKeyPair } from './nova/key-pairs.ts';
import type { Network, Subnet } from './rows/neutron.ts';
import type { Additions, NetworkSetting } from './settings.ts';

const FLAVORS = [
  { id: '1', name: 'm1.tiny', ram: 512, disk: 1, vcpus: 1 },
  { id: '2', name: 'm1.small', ram: 2048, disk: 20, vcpus: 1 },
  { id: '3', name: 'm1.medium', ram: 4096, disk: 40, vcpus: 2 },
  { id: '4', name: 'm1.large', ram: 8192, disk: 80, vcpus: 4 },
  { id: '5', name: 'm1.xlarge', ram: 16384, disk: 160, vcpus: 8 },
  { id: '42', name: 'm1.nano', ram: 128, disk: 1, vcpus: 1 },
  { id: '84', name: 'm1.micro', ram: 192, disk: 1, vcpus: 1 },
  { id: '100', name: 'm1.heat_int', ram: 512, disk: 10, vcpus: 1 },
  { id: '101', name: 'm1.heat_micro', ram: 128, disk: 1, vcpus: 1 },
];

const USUAL_SIZE = { vcpus: 1, ram: 2048, disk: 20 };

/** A well-formed public key that grants no access: its bytes are all zeros. */
const BLANK_KEY = `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)}`;

function addNetwork(world: World, name: string, external = false): Network {
  const base = standard(world, external ? ADMIN_PROJECT : PROJECT);
  const body = { name, 'router:external': external };
  return networks.create(world, body, UUID.test(name) ? { ...base, id: name } : base);
}

function addSubnetTo(world: World, network: Network, name: string, cidr: string, rest: object = {}): Subnet {
  const body = { name, cidr, network_id: network.id, ip_version: versionOf(cidr), ...rest };
  return subnets.create(
    world,
    { enable_dhcp: !network['router:external'], ...body },
    standard(world, network.project_id),
  );
}

function addLabNetworks(world: World): void {
  const external = addNetwork(world, 'public', true);
  addSubnetTo(world, external, 'public-subnet', '172.24.0.0/20');
  addSubnetTo(world, external, 'ipv6-public-subnet', '2001:db8::/64');
  const gateway = { network_id: external.id };
  const router = routers.create(world, { name: 'router1', external_gateway_info: gateway }, standard(world));

  const home = addNetwork(world, 'private');
  const stateful = { ipv6_ra_mode: 'dhcpv6-stateful', ipv6_address_mode: 'dhcpv6-stateful' };
  addSubnet(world, router, addSubnetTo(world, home, 'private-subnet', '10.0.0.0/22'));
  addSubnet(world, router, addSubnetTo(world, home, 'ipv6-private-subnet', 'fd00:1ab::/64', stateful));
  addSubnet(world, router, addSubnetTo(world, addNetwork(world, 'heat-net'), 'heat-subnet', '10.0.5.0/24'));
}

/**
 * Adds a network with one subnet. An internal one gets its own router to `public`, so that ranges cannot
 * clash.
 */
function addUserNetwork(world: World, { name, cidr, external }: NetworkSetting): void {
  const range = cidr ?? `100.${64 + (world.networks.size % 64)}.0.0/16`;
  const subnet = addSubnetTo(world, addNetwork(world, name, external), `${name}-subnet`, range);
  const outside = world.networks.first('name', 'public');
  if (external || !outside) return;
  const body = { name: `${name}-router`, external_gateway_info: { network_id: outside.id } };
  addSubnet(world, routers.create(world, body, standard(world)), subnet);
}

/** Runs `work` without quotas or policy, and marks the objects that it makes as fixtures. */
function asFixtures(world: World, work: () => void): void {
  const mark = world.journal.length;
  const { quotas, rules } = world;
  world.rules = { ...rules, admin: true };
  world.quotas = new Map();
  try {
    work();
  } finally {
    world.quotas = quotas;
    world.rules = rules;
  }
  for (const { id, before } of world.journal.slice(mark)) if (!before) world.fixtures.put({ id });
}

/** Adds the objects that do not exist yet. A name that is a UUID is also used as the id, as is a flavor's name. */
export function provide(world: World, additions: Additions): void {
  const { images = [], flavors = [], networks = [], keyPairs = [], volumeTypes = [] } = additions;
  asFixtures(world, () => {
    for (const name of images) {
      const fields = { ...UPLOADED, name, visibility: 'public', owner: ADMIN_PROJECT };
      if (!world.images.first('name', name) && !world.images.get(name))
        addImage(world, UUID.test(name) ? { ...fields, id: name } : fields);
    }
    for (const flavor of flavors)
      world.flavors.put({
        ...USUAL_SIZE,
        ...flavor,
        id: world.flavors.first('name', flavor.name)?.id ?? flavor.name,
      });
    for (const network of networks)
      if (!world.networks.first('name', network.name) && !world.networks.get(network.name))
        addUserNetwork(world, network);
    for (const name of keyPairs) if (!world.keyPairs.get(name)) addKeyPair(world, USER, name, BLANK_KEY);
    for (const { name, multiattach = false } of volumeTypes)
      world.volumeTypes.put({
        id: world.volumeTypes.first('name', name)?.id ?? world.random.uuid(),
        name,
        multiattach,
      });
  });
}

export function provideUnknown(world: World, kind: 'images' | 'flavors' | 'networks', name: string): void {
  if (world[kind].get(name) || world[kind].first('name', name)) return;
  provide(world, { [kind]: [kind === 'images' ? name : { name }] });
}

let original: World | undefined;

function buildOriginal(): World {
  const world = new World(0x5a4db0c5, DEFAULT_RULES);
  world.now = Date.UTC(2025, 0, 1);
  asFixtures(world, () => {
    for (const flavor of FLAVORS) world.flavors.put(flavor);
    defaultGroup(world);
    addLabNetworks(world);
  });
  provide(world, { images: ['cirros', 'fedora'], volumeTypes: [{ name: DEFAULT_TYPE }] });
  return world;
}

/** Gives a new world the lab's fixtures. They are built once, and their rows shared. */
export function addFixtures(world: World): void {
  original ??= buildOriginal();
  for (const [name, table] of world.tables)
    for (const row of original.tables.get(name)?.all() ?? []) table.put(row);
}
