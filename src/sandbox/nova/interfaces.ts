import { listOf, refuseNewer, shape, text, unwrap, uuid } from '../core/checks.ts';
import { accepted, type Call, ok, Refusal, type Reply, type Routes, refuse } from '../core/http.ts';
import { later } from '../core/transitions.ts';
import type { World } from '../core/world.ts';
import { address } from '../neutron/addresses.ts';
import { owns, peek, revise, standard } from '../neutron/collection.ts';
import { NETWORK, PORT } from '../neutron/kinds.ts';
import { addPort, dropPort } from '../neutron/ports.ts';
import type { Network, Port } from '../rows/neutron.ts';
import type { Interface, Server } from '../rows/nova.ts';
import { changeServer, expectState, findServer, findUnlockedServer } from './model.ts';
import { hostnameOf, portsOf } from './show.ts';

/** A port that exists, or a network to make one on. */
export interface NicRequest {
  readonly port?: string | null | undefined;
  readonly uuid?: string | undefined;
  readonly fixed_ip?: string | undefined;
  readonly tag?: string | undefined;
}

const PLUGGABLE = ['active', 'paused', 'stopped'] as const;

/** What Nova picks when it is not told: the project's only network, if it has one. */
export function onlyNetwork(world: World, statusIfSeveral: number): NicRequest[] {
  const usable = world.networks.all().filter((network) => network.shared || owns(world, network));
  if (usable.length > 1) refuse(statusIfSeveral, 'Multiple possible networks were found: name one.');
  return usable.map(({ id }) => ({ uuid: id }));
}

export function freePort(world: World, id: string, statusIfMissing: number): Port {
  const port = peek(world, PORT, id) ?? refuse(statusIfMissing, `Port ${id} could not be found.`);
  if (port.device_id) refuse(409, `Port ${id} is still in use.`);
  return port;
}

export function visibleNetwork(world: World, id: string, statusIfMissing: number): Network {
  return peek(world, NETWORK, id) ?? refuse(statusIfMissing, `Network ${id} could not be found.`);
}

function makePort(world: World, { uuid = '', fixed_ip }: NicRequest, groups: readonly string[]): Port {
  // Nova answers with a 500 for an unknown network, and for an address that is in none of its subnets.
  const network = visibleNetwork(world, uuid, 500);
  if (!network.shared && !owns(world, network))
    refuse(403, `A server cannot be put on the external network ${uuid}.`);
  if (network.port_security_enabled ? world.subnets.count('network_id', uuid) === 0 : groups.length > 0)
    refuse(400, `Network ${uuid} needs port security and a subnet for security groups to apply.`);
  const request = {
    network_id: uuid,
    fixed_ips: fixed_ip ? [{ ip_address: fixed_ip }] : undefined,
    ...(groups.length > 0 && { security_groups: [...groups] }),
  };
  try {
    return addPort(world, request, standard(world));
  } catch (error) {
    if (!(error instanceof Refusal) || error.fault === 'IpAddressAlreadyAllocated') throw error;
    if (error.fault === 'InvalidIpForNetwork') refuse(500, error.message);
    return refuse(error.fault === 'OverQuota' ? 403 : 400, error.message);
  }
}

export function plug(world: World, id: string, nic: NicRequest, groups: readonly string[] = []): Port {
  const server = world.servers.at(id);
  const port = nic.port ? freePort(world, nic.port, 404) : makePort(world, nic, groups);
  const added = { port_id: port.id, tag: nic.tag ?? null, made: !nic.port };
  changeServer(world, id, {
    interfaces: [...server.interfaces.filter(({ port_id }) => port_id !== port.id), added],
  });
  return revise(world, world.ports, port.id, {
    device_id: id,
    device_owner: `compute:${server.zone}`,
    status: port.admin_state_up ? 'ACTIVE' : 'DOWN',
    dns_name: port.dns_name || hostnameOf(server),
  });
}

export function unplug(world: World, id: string, { port_id, made }: Interface): void {
  const interfaces = world.servers.at(id).interfaces.filter((other) => other.port_id !== port_id);
  changeServer(world, id, { interfaces });
  if (world.ports.get(port_id)?.device_id !== id) return;
  if (made) dropPort(world, port_id);
  else revise(world, world.ports, port_id, { device_id: '', device_owner: '', status: 'DOWN', dns_name: '' });
}

const finishDetaching = later(
  'interface.detach',
  100,
  (world, { id, port }: { id: string; port: string }) => {
    const attached = world.servers.get(id)?.interfaces.find(({ port_id }) => port_id === port);
    if (attached) unplug(world, id, attached);
  },
);

function show(server: Server, port: Port, version: number): object {
  const tag = server.interfaces.find(({ port_id }) => port_id === port.id)?.tag ?? null;
  return {
    net_id: port.network_id,
    port_id: port.id,
    mac_addr: port.mac_address,
    port_state: port.status,
    fixed_ips: port.fixed_ips,
    ...(version >= 70 && { tag }),
  };
}

const toAttach = shape({
  port_id: uuid,
  net_id: uuid,
  fixed_ips: listOf(shape({ ip_address: address }, 'ip_address'), 1),
  tag: text,
});

function attach(world: World, { id, body, version }: Call): Reply {
  const given = unwrap(body, 'interfaceAttachment', toAttach);
  refuseNewer(given, version, { tag: 49 });
  const { port_id, net_id, fixed_ips, tag } = given;
  if (port_id && net_id) refuse(400, 'Give a port_id or a net_id, not both.');
  if (fixed_ips && !net_id) refuse(400, 'A fixed IP needs a net_id.');
  expectState(findUnlockedServer(world, id), 'attach_interface', PLUGGABLE);

  const named = { port: port_id, uuid: net_id, fixed_ip: fixed_ips?.[0]?.ip_address };
  const port = plug(world, id, { ...(port_id || net_id ? named : onlyNetwork(world, 400)[0]), tag });
  return ok({ interfaceAttachment: show(world.servers.at(id), port, version) });
}

export const interfaceRoutes: Routes = {
  'GET servers/*/os-interface': (world, { id, version }) => {
    const server = findServer(world, id);
    return ok({ interfaceAttachments: portsOf(world, server).map((port) => show(server, port, version)) });
  },
  'GET servers/*/os-interface/*': (world, { id, subId, version }) => {
    const server = findServer(world, id);
    const port = portsOf(world, server).find((candidate) => candidate.id === subId);
    if (!port) refuse(404, `Instance ${id} has no port ${subId}.`);
    return ok({ interfaceAttachment: show(server, port, version) });
  },
  'POST servers/*/os-interface': attach,
  // Nova accepts a detach for any port, attached or not, and sets no task state.
  'DELETE servers/*/os-interface/*': (world, { id, subId }) => {
    expectState(findUnlockedServer(world, id), 'detach_interface', PLUGGABLE);
    finishDetaching(world, { id, port: subId });
    return accepted();
  },
};
