import { createHash } from 'node:crypto';
import { fail } from '../../../document/index.ts';
import { type Cloud, type Query, unlessMissing } from '../../../openstack/index.ts';
import type { Context } from '../../kit/index.ts';
import type { Nic } from './nic.ts';

export interface Port {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly network_id: string;
  readonly device_id: string;
  readonly mac_address: string;
  readonly fixed_ips: readonly { readonly subnet_id: string; readonly ip_address: string }[];
  readonly created_at: string;
}

export function listPorts(cloud: Cloud, query: Query): Promise<Port[]> {
  return cloud.network.list(['ports'], 'ports', { query });
}

/** Makes the port of an entry that Nova cannot. It carries the server's token. */
export async function createOwnPort(context: Context, nic: Nic, groups: readonly string[]): Promise<string> {
  const address = { subnet_id: nic.subnet, ip_address: nic.fixed_ip || undefined };
  const port = {
    network_id: await networkOf(context.cloud, nic),
    fixed_ips: nic.subnet || nic.fixed_ip ? [address] : undefined,
    security_groups: groups.length > 0 ? groups : undefined,
    ...extraFields(nic),
    name: `${context.physicalName(200)}-port${extrasSuffix(nic)}`,
    description: context.token,
  };
  return (await context.cloud.network.post<{ port: Port }>(['ports'], { port })).port.id;
}

/** Deletes the ports that Hearth made for this server, but for those that `keep` accepts. */
export async function deleteOwnPorts(
  { cloud, token }: Context,
  keep: (port: Port) => boolean = () => false,
): Promise<void> {
  const ports = await listPorts(cloud, { description: token });
  const unwanted = ports.filter((port) => port.description === token && !keep(port));
  await Promise.all(unwanted.map(({ id }) => unlessMissing(cloud.network.delete(['ports', id]))));
}

/**
 * Whether the port was made with this entry's `port_extra_properties`. A port cannot show which of
 * its fields were asked for, so the name of one that Hearth made ends in their digest.
 */
export function hasExtrasOf(port: Port, nic: Nic, token: string): boolean {
  const suffix = port.description === token ? /-port(-[0-9a-f]{8})$/.exec(port.name)?.[1] : undefined;
  return (suffix ?? '') === extrasSuffix(nic);
}

function extrasSuffix(nic: Nic): string {
  const fields = JSON.stringify(extraFields(nic));
  return fields === '{}' ? '' : `-${createHash('sha256').update(fields).digest('hex').slice(0, 8)}`;
}

/** The fields of the request that differ from Neutron's defaults. */
function extraFields({ port_extra_properties: extras }: Nic): object {
  if (!extras) return {};
  const vnicType = extras['binding:vnic_type'];
  return {
    admin_state_up: extras.admin_state_up ? undefined : false,
    mac_address: extras.mac_address || undefined,
    allowed_address_pairs: extras.allowed_address_pairs?.length ? extras.allowed_address_pairs : undefined,
    'binding:vnic_type': vnicType === 'normal' ? undefined : vnicType,
    port_security_enabled: extras.port_security_enabled,
    qos_policy_id: extras.qos_policy,
    propagate_uplink_status: extras.propagate_uplink_status,
    ...(extras.no_fixed_ips && { fixed_ips: [] }),
    ...extras.value_specs,
  };
}

/** The network of an entry, which may name only a subnet. */
export async function networkOf(cloud: Cloud, { network, subnet }: Nic): Promise<string | undefined> {
  if (!subnet) return network;
  const reply = await cloud.network.get<{ subnet: { network_id: string } }>(['subnets', subnet]);
  if (network && network !== reply.subnet.network_id) {
    fail('invalid-properties', `The subnet ${subnet} is not on the network ${network}.`);
  }
  return reply.subnet.network_id;
}
