import { DEFAULT_TYPE } from './cinder/model.ts';
import { UUID } from './core/checks.ts';
import { refuse } from './core/http.ts';
import type { Row, Table } from './core/table.ts';
import { ADMIN_PROJECT, DEFAULT_RULES, PROJECT, USER, World } from './core/world.ts';
import { addImage, UPLOADED } from './glance.ts';
import { versionOf } from './neutron/addresses.ts';
import { standard } from './neutron/collection.ts';
import { networks } from './neutron/networks.ts';
import { addSubnet } from './neutron/router-interfaces.ts';
import { routers } from './neutron/routers.ts';
import { defaultGroup, securityGroups } from './neutron/security-groups.ts';
import { subnets } from './neutron/subnets.ts';
import { addKeyPair } from './nova/key-pairs.ts';
import type { Network, Subnet } from './rows/neutron.ts';
import type { Additions, Named, NetworkSetting, SubnetSetting } from './settings.ts';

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

function idFor({ name, id }: Named): { id?: string } {
  return id || UUID.test(name) ? { id: id ?? name } : {};
}

function addNetwork(world: World, setting: NetworkSetting): Network {
  const { name, external = false, shared = false } = setting;
  const base = standard(world, external || shared ? ADMIN_PROJECT : PROJECT);
  return networks.create(
    world,
    { name, shared, 'router:external': external },
    { ...base, ...idFor(setting) },
  );
}

function addSubnetTo(world: World, network: Network, setting: SubnetSetting, rest: object = {}): Subnet {
  const { name, cidr = `100.${64 + (world.subnets.size % 64)}.0.0/16` } = setting;
  const body = { name, cidr, network_id: network.id, ip_version: versionOf(cidr), ...rest };
  return subnets.create(
    world,
    { enable_dhcp: !network['router:external'], ...body },
    { ...standard(world, network.project_id), ...idFor(setting) },
  );
}

function addLabNetworks(world: World): void {
  const external = addNetwork(world, { name: 'public', external: true });
  addSubnetTo(world, external, { name: 'public-subnet', cidr: '172.24.0.0/20' });
  addSubnetTo(world, external, { name: 'ipv6-public-subnet', cidr: '2001:db8::/64' });
  const gateway = { network_id: external.id };
  const router = routers.create(world, { name: 'router1', external_gateway_info: gateway }, standard(world));

  const home = addNetwork(world, { name: 'private' });
  const stateful = { ipv6_ra_mode: 'dhcpv6-stateful', ipv6_address_mode: 'dhcpv6-stateful' };
  addSubnet(world, router, addSubnetTo(world, home, { name: 'private-subnet', cidr: '10.0.0.0/22' }));
  addSubnet(
    world,
    router,
    addSubnetTo(world, home, { name: 'ipv6-private-subnet', cidr: 'fd00:1ab::/64' }, stateful),
  );
  addSubnet(
    world,
    router,
    addSubnetTo(world, addNetwork(world, { name: 'heat-net' }), { name: 'heat-subnet', cidr: '10.0.5.0/24' }),
  );
}

/**
 * Adds a network with the subnets that it lists, or else with one. That one, if it is internal, gets its own router
 * to the outside, so that ranges cannot clash.
 */
function addUserNetwork(world: World, setting: NetworkSetting, additions: Additions): void {
  const { name, external, cidr = `100.${64 + (world.networks.size % 64)}.0.0/16` } = setting;
  const network = addNetwork(world, setting);
  if (setting.subnets) {
    for (const listed of setting.subnets) {
      const subnet = addSubnetTo(world, network, listed);
      if (listed.router) addSubnet(world, rowCalled(world.routers, listed.router, additions.routers), subnet);
    }
    return;
  }
  const subnet = addSubnetTo(world, network, { name: `${name}-subnet`, cidr });
  const outside =
    world.networks.first('name', 'public') ?? world.networks.all().find((one) => one['router:external']);
  if (external || !outside) return;
  const body = { name: `${name}-router`, external_gateway_info: { network_id: outside.id } };
  addSubnet(world, routers.create(world, body, standard(world)), subnet);
}

/** The row that a setting refers to. Where the sandbox had one of that name already, it stands in for the id. */
function rowCalled<R extends Named & Row>(
  table: Table<R>,
  nameOrId: string,
  settings: readonly Named[] = [],
): R {
  const name = settings.find(({ id }) => id === nameOrId)?.name ?? nameOrId;
  return table.get(nameOrId) ?? table.first('name', name) ?? refuse(400, `Nothing is called "${nameOrId}".`);
}

/** The settings for which the table has no row yet. Settings with different ids may share a name, as on a real cloud. */
function missingFrom<R extends Row & { name: unknown }, S extends Named>(
  table: Table<R>,
  settings: readonly S[],
): S[] {
  const names = new Set<string>();
  return settings.filter(({ name, id }) => {
    const isRepeat = id === undefined && names.has(name);
    names.add(name);
    return !isRepeat && !table.get(id ?? name) && !table.first('name', name);
  });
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

/** Adds the objects that do not exist yet. A flavor's name is its id by default. */
export function provide(world: World, additions: Additions): void {
  const { flavors = [], keyPairs = [], volumeTypes = [] } = additions;
  const images = (additions.images ?? []).map((image) =>
    typeof image === 'string' ? { name: image } : image,
  );
  asFixtures(world, () => {
    for (const image of missingFrom(world.images, images))
      addImage(world, { ...UPLOADED, visibility: 'public', owner: ADMIN_PROJECT, ...image, ...idFor(image) });
    for (const flavor of flavors)
      world.flavors.put({ ...USUAL_SIZE, ...flavor, id: idOfFlavor(world, flavor) });
    provideNetworks(world, additions);
    for (const group of missingFrom(world.securityGroups, additions.securityGroups ?? []))
      securityGroups.create(world, { name: group.name }, { ...standard(world), ...idFor(group) });
    for (const name of keyPairs) if (!world.keyPairs.get(name)) addKeyPair(world, USER, name, BLANK_KEY);
    for (const { name, id, multiattach = false } of volumeTypes)
      world.volumeTypes.put({
        id: world.volumeTypes.first('name', name)?.id ?? id ?? world.random.uuid(),
        name,
        multiattach,
      });
  });
}

/** A flavor keeps the id that it has, and does not take that of another. */
function idOfFlavor({ flavors }: World, { name, id = name }: Named): string {
  return flavors.first('name', name)?.id ?? (flavors.get(id) ? name : id);
}

/** External networks come first, for the routers' gateways, and then the routers, for the other subnets. */
function provideNetworks(world: World, additions: Additions): void {
  const missing = missingFrom(world.networks, additions.networks ?? []);
  for (const network of missing) if (network.external) addUserNetwork(world, network, additions);
  for (const router of missingFrom(world.routers, additions.routers ?? [])) {
    const gateway = router.gateway && {
      network_id: rowCalled(world.networks, router.gateway, additions.networks).id,
    };
    const body = { name: router.name, external_gateway_info: gateway ?? null };
    routers.create(world, body, { ...standard(world), ...idFor(router) });
  }
  for (const network of missing) if (!network.external) addUserNetwork(world, network, additions);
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

/** Gives a new world only what every project has. */
export function addEssentials(world: World): void {
  asFixtures(world, () => defaultGroup(world));
  provide(world, { volumeTypes: [{ name: DEFAULT_TYPE }] });
}
