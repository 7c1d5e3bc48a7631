import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import ipaddr from 'ipaddr.js';
import { fail } from '../../../document/index.ts';
import type { Cloud, Query } from '../../../openstack/index.ts';
import { batchedByOwner, type Context, type Fields } from '../../kit/index.ts';
import {
  type Port as NeutronPort,
  portChoices,
  portOptionDefaults,
  portOptionFields,
  ports,
  subnets,
} from '../../neutron/index.ts';
import type { Nic } from './nic.ts';

export interface Port extends NeutronPort {
  readonly mac_address: string;
  readonly created_at: string;
}

export async function listPorts(cloud: Cloud, query: Query): Promise<Port[]> {
  return (await ports.list(cloud, query)) as Port[];
}

export const portsOfServer = batchedByOwner(
  (cloud, device_id) => listPorts(cloud, { device_id }),
  (port) => port.device_id,
);

/** Makes the port for an entry that Nova cannot handle. The port carries the server's token. */
export async function createOwnPort(context: Context, nic: Nic, groups: readonly string[]): Promise<string> {
  const address = { subnet_id: nic.subnet, ip_address: nic.fixed_ip || undefined };
  const port = {
    network_id: await networkOf(context.cloud, nic),
    fixed_ips: nic.subnet || nic.fixed_ip ? [address] : undefined,
    security_groups: groups.length > 0 ? groups : undefined,
    ...extraFields(nic),
    ...ownLabels(context, nic),
  };
  return (await ports.create(context.cloud, port)).id;
}

/**
 * Replaces the `port_extra_properties` of `former` with those of `nic`. One call also renames the port, so
 * the digest in its name stays right.
 */
export async function updateExtras(
  context: Context,
  id: string,
  former: Nic,
  nic: Nic,
  groups: readonly string[],
): Promise<void> {
  const [before, after] = [extraFields(former), extraFields(nic)];
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => !isDeepStrictEqual(before[key], after[key]),
  );
  const defaults: Fields = { ...portOptionDefaults, ...PORT_DEFAULTS };
  const changes = Object.fromEntries(changed.map((key) => [key, key in after ? after[key] : defaults[key]]));
  const wanted = { security_groups: groups.length > 0 ? groups : undefined, ...after };
  const choices = await portChoices(context.cloud, id, wanted, changes, [before]);
  await ports.update(context.cloud, id, { ...changes, ...choices, ...ownLabels(context, nic) });
}

/** The fields that are fixed when an interface is plugged in. Changing any of them takes a new port. */
const PLUGGED_FIELDS = ['mac_address', 'binding:vnic_type', 'fixed_ips'];

export function canUpdateExtras(former: Nic, nic: Nic): boolean {
  const [before, after] = [extraFields(former), extraFields(nic)];
  return PLUGGED_FIELDS.every((key) => isDeepStrictEqual(before[key], after[key]));
}

function ownLabels(context: Context, nic: Nic): Fields {
  return { name: `${context.physicalName(200)}-port${extrasSuffix(nic)}`, description: context.token };
}

/** The ids of the ports that Heat made for a server that has been adopted. */
export function adoptedPorts({ guests }: Context): readonly string[] {
  return (guests.notes.ownPorts ?? []) as readonly string[];
}

/** Deletes the ports that Hearth or Heat made for this server, except those that `keep` accepts. */
export async function deleteOwnPorts(
  context: Context,
  keep: (port: Port) => boolean = () => false,
): Promise<void> {
  const { cloud, token } = context;
  const found = await listPorts(cloud, { description: token });
  const adopted = adoptedPorts(context);
  const own = [
    ...found.filter((port) => port.description === token),
    ...(adopted.length > 0 ? await listPorts(cloud, { id: adopted }) : []),
  ];
  const unwanted = own.filter((port) => !keep(port));
  await Promise.all(unwanted.map(({ id }) => ports.delete(cloud, id)));
}

/**
 * Whether the port was made with this entry's `port_extra_properties`. A port cannot show which of
 * its fields were asked for, so the name of one that Hearth made ends in their digest.
 */
export function hasExtrasOf(port: Port, nic: Nic, token: string): boolean {
  const suffix = port.description === token ? /-port(-[0-9a-f]{8})$/.exec(port.name ?? '')?.[1] : undefined;
  return (suffix ?? '') === extrasSuffix(nic);
}

function extrasSuffix(nic: Nic): string {
  const fields = JSON.stringify(extraFields(nic));
  return fields === '{}' ? '' : `-${createHash('sha256').update(fields).digest('hex').slice(0, 8)}`;
}

const PORT_DEFAULTS: Fields = {
  admin_state_up: true,
  allowed_address_pairs: [],
  'binding:vnic_type': 'normal',
};

/** The fields of the request that differ from Neutron's defaults. */
function extraFields(nic: Nic): Fields {
  const fields = Object.entries(portOptionFields(nic.port_extra_properties ?? {}));
  return Object.fromEntries(
    fields.filter(([key, value]) => value !== undefined && !isDeepStrictEqual(value, PORT_DEFAULTS[key])),
  );
}

/** The network of an entry, which may name only a subnet. */
async function networkOf(cloud: Cloud, { network, subnet }: Nic): Promise<string | undefined> {
  if (!subnet) return network;
  const { network_id } = await subnets.get(cloud, subnet);
  if (network && network !== network_id) {
    fail('invalid-properties', `The subnet ${subnet} is not on the network ${network}.`);
  }
  return network_id;
}

/** Fails if no port could be what the entry asks for. Nova would answer a stray address with a bare 500. */
export async function checkPlacement({ cloud, token }: Context, serverId: string, nic: Nic): Promise<void> {
  const network_id = await networkOf(cloud, nic);
  if (!nic.fixed_ip) return;
  const address = ipaddr.parse(nic.fixed_ip);
  const cidrs = (await subnets.list(cloud, { network_id, id: nic.subnet })).map(({ cidr }) => cidr);
  const holds = ([base, bits]: ReturnType<typeof ipaddr.parseCIDR>): boolean =>
    base.kind() === address.kind() && address.match(base, bits);
  if (cidrs.length > 0 && !cidrs.map((cidr) => ipaddr.parseCIDR(cidr)).some(holds)) {
    fail('invalid-properties', `The address ${nic.fixed_ip} is not in ${cidrs.join(' or ')}.`);
  }

  const holders = await listPorts(cloud, { network_id, fixed_ips: `ip_address=${nic.fixed_ip}` });
  const other = holders.find(({ device_id, description }) => device_id !== serverId && description !== token);
  if (other) {
    fail('address-in-use', `The address ${nic.fixed_ip} is in use by the port ${other.id}.`, {
      hint: 'Choose another address, or free this one first.',
    });
  }
}
