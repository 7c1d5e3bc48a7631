import { isDeepStrictEqual } from 'node:util';
import { fail } from '../../../document/index.ts';
import { type Cloud, unlessMissing } from '../../../openstack/index.ts';
import type { Context, Instance } from '../../kit/index.ts';
import * as neutron from '../../neutron/index.ts';
import { idleServer } from '../api.ts';
import { pointFloatingIp, releaseFloatingIp } from './floating-ips.ts';
import { type AttachedPort, type InterfaceState, match } from './matching.ts';
import { type Nic, needsOwnPort } from './nic.ts';
import {
  adoptedPorts,
  checkPlacement,
  createOwnPort,
  deleteOwnPorts,
  listPorts,
  type Port,
  portsOfServer,
  updateExtras,
} from './ports.ts';
import type { ServerProps } from './schema.ts';

/** The part of a new server's networking that has to wait for its ports. */
export async function finishInterfaces(
  context: Context,
  { id, props }: Instance<ServerProps>,
): Promise<void> {
  const { networks = [] } = props;
  if (!networks.some(({ floating_ip }) => floating_ip)) return;
  const { kept } = match(networks, await readInterfaceState(context, id, [props]));
  for (const nic of networks.filter(({ floating_ip }) => floating_ip)) {
    const port =
      kept.get(nic) ?? fail('vanished', `The interface for the floating IP ${nic.floating_ip} is gone.`);
    await pointFloatingIp(context.cloud, nic, port.id);
  }
}

/** Makes the server's interfaces those of `networks`, and touches none that is right already. */
export async function updateInterfaces(context: Context, self: Instance<ServerProps>): Promise<void> {
  const { cloud } = context;
  const { id, props, forms } = self;
  const wanted = await wantedNics(cloud, props);
  const state = await readInterfaceState(context, id, forms);
  const { kept, outdated, unwanted } = match(wanted, state);
  const missing = wanted.filter((nic) => !kept.has(nic));
  // An impossible entry fails here, while the server still has its interfaces.
  for (const nic of missing) await checkPlacement(context, id, nic);

  for (const [nic, port] of kept) {
    const former = outdated.get(port);
    if (former) await updateExtras(context, port.id, former, nic, props.security_groups);
  }

  const ours = [...kept.values(), ...unwanted].map((port) => port.id);
  for (const { floating_ip, port } of state.forms.flat()) {
    if (!floating_ip || [...kept.keys()].some((nic) => nic.floating_ip === floating_ip)) continue;
    await releaseFloatingIp(cloud, floating_ip, port ? [port] : ours);
  }

  // Detaching comes first, because a new interface may want the address of an old one.
  for (const port of unwanted) await detach(context, id, port);
  await awaitAddresses(context, id);
  await deleteOwnPorts(context, ({ device_id }) => device_id === id);
  for (const nic of wanted) {
    await pointFloatingIp(cloud, nic, kept.get(nic)?.id ?? (await attach(context, self, nic)));
  }
  if (missing.length > 0) await awaitAddresses(context, id);
}

async function readInterfaceState(
  context: Context,
  id: string,
  forms: readonly ServerProps[],
): Promise<InterfaceState> {
  const { cloud, token } = context;
  const entries = forms.map(entriesOf);
  const ports = await portsOfServer(cloud, id);
  const query = { network_id: [...new Set(ports.map(({ network_id }) => network_id))] };
  const subnets = ports.length > 0 ? await neutron.subnets.list(cloud, query) : [];
  const tags = entries.flat().some(({ tag }) => tag) ? await tagsByPort(cloud, id) : undefined;
  const interfaces = ports.map((port): AttachedPort => ({ ...port, tag: tags?.get(port.id) }));
  return { token, interfaces, subnets, forms: entries, adopted: adoptedPorts(context) };
}

async function tagsByPort(cloud: Cloud, id: string): Promise<Map<string, string | null>> {
  const attachments = await cloud.compute.list<{ port_id: string; tag: string | null }>(
    ['servers', id, 'os-interface'],
    'interfaceAttachments',
    { microversion: '2.70' },
  );
  return new Map(attachments.map(({ port_id, tag }) => [port_id, tag]));
}

/** The entries of `networks`. If there are none, one empty entry stands for the network that Nova picks. */
function entriesOf({ networks = [] }: ServerProps): readonly Nic[] {
  const allocation = networks[0]?.allocate_network;
  if (allocation === 'none') return [];
  return allocation || networks.length === 0 ? [{}] : networks;
}

/** The entries, with the network that Nova would pick for a new server in place of "any". */
async function wantedNics(cloud: Cloud, props: ServerProps): Promise<readonly Nic[]> {
  const { networks = [] } = props;
  const allocation = networks[0]?.allocate_network;
  if (allocation !== 'auto' && networks.length > 0) return entriesOf(props);

  const { projectId } = cloud.identity;
  const queries = [{ tenant_id: projectId, shared: false, admin_state_up: true }, { shared: true }];
  const lists = queries.map((query) => neutron.networks.list(cloud, query));
  const available = (await Promise.all(lists)).flat();
  if (available.length > 1) {
    fail('ambiguous-network', `The project has ${available.length} networks that the server could join.`, {
      hint: 'Name one in "networks", or ask for "allocate_network: none".',
    });
  }
  if (available.length === 0 && allocation === 'auto') {
    const route = ['auto-allocated-topology', projectId];
    const reply = await cloud.network.get<{ auto_allocated_topology: { id: string } }>(route);
    available.push(reply.auto_allocated_topology);
  }
  return available.map(({ id }) => ({ network: id }));
}

async function detach(context: Context, id: string, port: Port): Promise<void> {
  const { cloud } = context;
  await idleServer(context, id);
  await unlessMissing(cloud.compute.delete(['servers', id, 'os-interface', port.id]));
  await context.waitFor(
    `Nova to detach the port ${port.id}`,
    async () => (await listPorts(cloud, { id: port.id, device_id: id })).length === 0,
  );
}

/** Attaches an interface for the entry, and returns the id of its port. */
async function attach(context: Context, { id, props }: Instance<ServerProps>, nic: Nic): Promise<string> {
  // Nova would put a port of its own making in the default group, whatever the server's groups are.
  const groups = props.security_groups;
  const makesPort = needsOwnPort(nic) || (!nic.port && groups.length > 0);
  const port = makesPort ? await createOwnPort(context, nic, groups) : nic.port;
  const fixed_ips = nic.fixed_ip ? [{ ip_address: nic.fixed_ip }] : undefined;
  const target = port ? { port_id: port } : { net_id: nic.network, fixed_ips };

  await idleServer(context, id);
  const { interfaceAttachment: made } = await context.cloud.compute.post<{
    interfaceAttachment: { port_id: string };
  }>(
    ['servers', id, 'os-interface'],
    { interfaceAttachment: { ...target, tag: nic.tag || undefined } },
    nic.tag ? { microversion: '2.49' } : {},
  );
  return made.port_id;
}

const CACHE_CHECKS = 10;

/**
 * Lets Nova's cache of addresses catch up with the ports, so that the attributes are right at once.
 * The interfaces themselves already are, so a cache that stays stale does not fail the update.
 */
async function awaitAddresses(context: Context, id: string): Promise<void> {
  const ports = await portsOfServer(context.cloud, id);
  const macs = new Set(ports.filter(({ fixed_ips }) => fixed_ips.length > 0).map((port) => port.mac_address));
  let checks = 0;
  await idleServer(context, id, ({ addresses }) => {
    const shown = Object.values(addresses).flatMap((list) =>
      list.map((item) => item['OS-EXT-IPS-MAC:mac_addr']),
    );
    return isDeepStrictEqual(new Set(shown), macs) || ++checks >= CACHE_CHECKS;
  });
}
