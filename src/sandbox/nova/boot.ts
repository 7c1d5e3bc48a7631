import { preciseTime } from '../cinder/model.ts';
import {
  anything,
  type Check,
  dictionary,
  flag,
  integer,
  invalid,
  listOf,
  nullable,
  oneOf,
  refuseNewer,
  shape,
  text,
  unwrap,
  uuid,
} from '../core/checks.ts';
import { accepted, type Call, Refusal, type Reply, refuse } from '../core/http.ts';
import { demand, quota } from '../core/quota.ts';
import { later } from '../core/transitions.ts';
import type { World } from '../core/world.ts';
import { address } from '../neutron/addresses.ts';
import { byAddress } from '../neutron/allocation.ts';
import type { Port } from '../rows/neutron.ts';
import type { Server } from '../rows/nova.ts';
import { connect } from './attachments.ts';
import {
  type BlockDevice,
  blockDevice,
  checkDevices,
  checkLocalDisks,
  reserveDevices,
} from './block-devices.ts';
import {
  checkImage,
  checkKeyPair,
  LABELS,
  personality,
  refusePersonality,
  serverMetadata,
  tags,
  usableFlavor,
  userData,
} from './fields.ts';
import { freePort, type NicRequest, onlyNetwork, plug, visibleNetwork } from './interfaces.ts';
import { changeServer } from './model.ts';
import { hostnameOf, linksTo } from './show.ts';

const nicList = listOf(shape({ uuid, port: nullable(uuid), fixed_ip: address, tag: text }));
const networks: Check<NicRequest[] | 'auto' | 'none'> = (value, field) =>
  typeof value === 'string' ? oneOf('auto', 'none')(value, field) : nicList(value, field);

const toCreate = shape(
  {
    ...LABELS,
    flavorRef: anything,
    imageRef: text,
    key_name: text,
    availability_zone: text,
    networks,
    security_groups: listOf(shape({ name: text }, 'name')),
    block_device_mapping_v2: listOf(blockDevice),
    metadata: serverMetadata,
    tags,
    user_data: userData,
    personality,
    config_drive: flag,
    adminPass: text,
    min_count: integer(1, 1),
    max_count: integer(1, 1),
  },
  'name',
  'flavorRef',
);
type BootRequest = ReturnType<typeof toCreate>;

/** From this microversion a request must give `networks`, and may give "auto" or "none". */
const AUTO_NETWORKS = 37;

function checkNic(world: World, { port, uuid, fixed_ip }: NicRequest): void {
  if (port) {
    if (fixed_ip) refuse(400, 'A fixed_ip cannot be given with a port.');
    const { fixed_ips } = freePort(world, port, 400);
    if (fixed_ips.length === 0 && world.ports.at(port).ip_allocation !== 'none')
      refuse(400, `Port ${port} needs a fixed IP.`);
    return;
  }
  const { id } = visibleNetwork(world, uuid ?? invalid('networks', 'each needs a uuid or a port'), 400);
  if (world.subnets.count('network_id', id) === 0)
    refuse(400, `Network ${id} needs a subnet for a server to boot on it.`);
  if (fixed_ip && world.ports.where(byAddress, fixed_ip).some(({ network_id }) => network_id === id))
    refuse(400, `The fixed IP ${fixed_ip} is already in use.`);
}

/** The sandbox has no QoS policies, so every SR-IOV port counts as one with a guaranteed bandwidth. */
const RESOURCE_REQUESTS = 72;

function nicsOf(world: World, { networks }: BootRequest, version: number): NicRequest[] {
  if (version >= AUTO_NETWORKS ? networks === undefined : typeof networks === 'string')
    invalid('networks', 'it is required from microversion 2.37, and must be a list before that');
  if (networks === 'none') return [];
  const nics = Array.isArray(networks) && networks.length > 0 ? networks : onlyNetwork(world, 409);
  for (const nic of nics) {
    checkNic(world, nic);
    if (
      version < RESOURCE_REQUESTS &&
      nic.port &&
      world.ports.get(nic.port)?.['binding:vnic_type'] === 'direct'
    )
      refuse(400, 'A port with a resource request needs microversion 2.72.');
    if (nic.tag !== undefined && version < 42 && (version < 32 || version >= AUTO_NETWORKS))
      invalid('tag', 'it needs microversion 2.42');
  }
  const { limit, used } = quota(world, 'network.port');
  const toMake = nics.filter(({ port }) => !port).length;
  if (limit >= 0 && toMake > 0 && used + toMake > limit) refuse(403, `Quota exceeded for ports: ${limit}.`);
  return nics;
}

function groupId(world: World, nameOrId: string): string {
  if (world.securityGroups.count('name', nameOrId) > 1)
    refuse(409, `Several security groups are named ${nameOrId}.`);
  const group = world.securityGroups.get(nameOrId) ?? world.securityGroups.first('name', nameOrId);
  return group?.id ?? refuse(400, `Security group ${nameOrId} could not be found.`);
}

function serverGroupOf(world: World, body: unknown): string | null {
  const request = dictionary(body, 'the request body');
  const hints = request['os:scheduler_hints'] ?? request['OS-SCH-HNT:scheduler_hints'] ?? {};
  const { group } = dictionary(hints, 'scheduler_hints');
  if (group === undefined) return null;
  return (
    world.serverGroups.get(uuid(group, 'group'))?.id ??
    refuse(400, `Server group ${group} could not be found.`)
  );
}

interface Build {
  readonly id: string;
  readonly nics: readonly NicRequest[];
  readonly groups: readonly string[];
  readonly newDevices: readonly BlockDevice[];
  readonly fails: boolean;
}

function checkHostname(server: Server, { id, dns_name }: Port): void {
  if (dns_name !== hostnameOf(server))
    refuse(400, `The dns_name of port ${id} is not the server's host name.`);
}

/** The server's random id places it in the range, so that a seed always gives the same times. */
function buildTime({ rules }: World, { id }: Build): number {
  const [least, most] = rules.buildMilliseconds;
  return least + Math.round(((most - least) * Number.parseInt(id.slice(0, 4), 16)) / 0xffff);
}

/** Ports are created and bound only at this step, so a change to one since the request can fail the build. */
const finishBuilding = later(
  'server.build',
  buildTime,
  (world, { id, nics, groups, newDevices, fails }: Build) => {
    if (world.servers.get(id)?.task_state !== 'spawning') return;
    try {
      world.atomically(() => {
        if (fails) refuse(500, 'No valid host was found.');
        for (const nic of nics) checkHostname(world.servers.at(id), plug(world, id, nic, groups));
        reserveDevices(world, id, newDevices);
        for (const attachment of world.attachments.where('server_id', id)) connect(world, attachment.id);
        changeServer(world, id, { vm_state: 'active', task_state: null, launched_at: preciseTime(world) });
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      changeServer(world, id, { vm_state: 'error', task_state: null, fault: error.message });
    }
  },
);

function newServer(world: World, given: BootRequest, { body, user, version }: Call): Server {
  const { imageRef = '', block_device_mapping_v2: devices = [] } = given;
  const flavor = usableFlavor(world, given.flavorRef);
  if (imageRef) checkImage(world, imageRef, flavor);
  checkDevices(world, devices, imageRef, version);
  checkLocalDisks(devices, flavor);
  checkKeyPair(world, user, given.key_name);
  const zone = given.availability_zone ?? 'nova';
  if (!world.rules.zones.includes(zone)) refuse(400, `The availability zone ${zone} is not available.`);

  return {
    id: world.random.uuid(),
    name: given.name,
    description: version >= 19 ? (given.description ?? null) : given.name,
    vm_state: 'building',
    task_state: 'spawning',
    user_id: user,
    flavor,
    image_id: imageRef,
    key_name: given.key_name ?? null,
    user_data: given.user_data ?? null,
    metadata: given.metadata ?? {},
    tags: [...new Set(given.tags)].sort(),
    zone,
    group_id: serverGroupOf(world, body),
    config_drive: given.config_drive ?? false,
    disk_config: given['OS-DCF:diskConfig'] ?? 'MANUAL',
    accessIPv4: given.accessIPv4 ?? '',
    accessIPv6: given.accessIPv6 ?? '',
    interfaces: [],
    resized_from: null,
    fault: null,
    created: world.timestamp,
    updated: world.timestamp,
    launched_at: null,
  };
}

export function boot(world: World, call: Call): Reply {
  const given = unwrap(call.body, 'server', toCreate);
  refuseNewer(given, call.version, { description: 19, tags: 52 });
  refusePersonality(given, call.version);
  const server = newServer(world, given, call);
  const { id, flavor } = server;
  const nics = nicsOf(world, given, call.version);
  const named = (given.security_groups ?? []).map(({ name }) => name);
  const groups = named.join() === 'default' ? [] : named.map((name) => groupId(world, name));
  demand(world, 'compute.instances');
  demand(world, 'compute.cores', flavor.vcpus);
  demand(world, 'compute.ram', flavor.ram);

  world.servers.put(server);
  const devices = given.block_device_mapping_v2 ?? [];
  const exists = ({ source_type }: BlockDevice): boolean => source_type === 'volume';
  reserveDevices(world, id, devices.filter(exists));
  const newDevices = devices.filter((device) => !exists(device));
  finishBuilding(world, { id, nics, groups, newDevices, fails: world.takeFailure('server') });

  return accepted({
    server: {
      id,
      links: linksTo(call.url.origin, `servers/${id}`),
      adminPass: given.adminPass ?? world.random.hex(6),
      security_groups: given.security_groups ?? [{ name: 'default' }],
      'OS-DCF:diskConfig': server.disk_config,
    },
  });
}
