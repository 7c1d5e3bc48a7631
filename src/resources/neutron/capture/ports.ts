import { isIPv4 } from 'node:net';
import { type Capture, type Fields, type OpenObject, Reference, type Survey } from '../../kit/index.ts';
import type { FloatingIp, Network, Port, SecurityGroup, Subnet } from '../api.ts';
import { balancerAt, servesBalancer } from '../balancer-ports.ts';
import { isRouterInterface } from '../port-users.ts';
import { isSelfConfigured } from '../subnet-layout.ts';
import { hasGatewayAddresses } from './networks.ts';

const PORT = 'OS::Neutron::Port';
const FLOATING_IP = 'OS::Neutron::FloatingIP';

export const portCapture: Capture<Port> = {
  usual: { propagate_uplink_status: true, extra_dhcp_opts: [], 'binding:profile': {} },
  async sketch(port, survey) {
    if (await isMadeByCloud(port, survey)) return { isImplied: true };
    const { device_id, device_owner, mac_address, fixed_ips, dns_name } = port;
    const isUsers = !device_id || isRouterInterface(port) || /^(compute|trunk):/.test(device_owner);
    const pairs = (port.allowed_address_pairs ?? []) as readonly Fields[];
    const pinned = await pinnedAddresses(port, survey);
    const hasSecurity = port.port_security_enabled !== false;
    const network = await survey.get<Network>('OS::Neutron::Net', port.network_id);
    return {
      managedBy: isUsers ? undefined : device_owner || `the device ${device_id}`,
      belongsTo: isRouterInterface(port) ? fixed_ips[0]?.subnet_id : device_id || undefined,
      isIntegral: !port.name && device_owner.startsWith('compute:'),
      properties: {
        // Whatever takes the port sets these.
        device_id: undefined,
        device_owner: device_id ? undefined : device_owner,
        dns_name: device_id ? undefined : dns_name || undefined,
        mac_address: undefined,
        fixed_ips: pinned.length > 0 ? pinned : undefined,
        no_fixed_ips: fixed_ips.length === 0,
        port_security_enabled:
          hasSecurity === (network?.port_security_enabled ?? true) ? undefined : hasSecurity,
        security_groups: await chosenGroups(port, survey),
        allowed_address_pairs:
          pairs.length > 0
            ? pairs.map((pair) => (pair.mac_address === mac_address ? { ip_address: pair.ip_address } : pair))
            : undefined,
      },
    };
  },
};

export const floatingIpCapture: Capture<FloatingIp> = {
  usual: { qos_policy_id: null },
  async sketch({ port_id, fixed_ip_address }, survey) {
    const port = await survey.get<Port>(PORT, port_id);
    const isInServer =
      port !== undefined && survey.isCaptured(port.device_id) && (await isServersOwn(port, survey));
    const hasChoice = (port?.fixed_ips.filter(({ ip_address }) => isIPv4(ip_address)).length ?? 0) > 1;
    return {
      belongsTo: (isInServer ? port.device_id : port_id) ?? undefined,
      properties: {
        // Only an administrator may ask for an address.
        floating_ip_address: undefined,
        floating_subnet: undefined,
        port_id: (!isInServer && port_id) || undefined,
        fixed_ip_address: hasChoice ? fixed_ip_address : undefined,
      },
    };
  },
};

export const trunkCapture: Capture<OpenObject> = {
  usual: { admin_state_up: true },
  sketch: ({ port_id }) => ({ belongsTo: String(port_id) }),
};

/** The `networks` and `security_groups` of the server that has these ports. */
export async function serverInterfaces(ports: readonly Port[], survey: Survey): Promise<Fields> {
  const networks: Fields[] = [];
  let groups: readonly string[] | undefined;
  for (const port of ports) {
    if (!(await isServersOwn(port, survey))) {
      networks.push({ port: port.id });
      continue;
    }
    const pinned = await pinnedAddresses(port, survey);
    const [floating] = await survey.where<FloatingIp>(FLOATING_IP, 'port_id', port.id);
    groups = await chosenGroups(port, survey);
    networks.push({
      network: port.network_id,
      // Heat takes a floating IP only with a subnet or a port.
      subnet: floating && port.fixed_ips.find(({ ip_address }) => isIPv4(ip_address))?.subnet_id,
      fixed_ip: pinned.length === 1 ? pinned[0]?.ip_address : undefined,
      floating_ip: floating && new Reference('neutron.floatingip', floating.id),
    });
  }
  return { networks: ports.length > 0 ? networks : [{ allocate_network: 'none' }], security_groups: groups };
}

async function isMadeByCloud(port: Port, survey: Survey): Promise<boolean> {
  if (isRouterInterface(port))
    return hasGatewayAddresses(port, (id) => survey.get('OS::Neutron::Subnet', id));
  if (port.device_owner.startsWith('network:') || balancerAt(port) || servesBalancer(port)) return true;
  return isServersOwn(port, survey);
}

/**
 * Whether an entry of the server's `networks` can describe the port. Nova deletes the ports that it made when
 * they are detached, so those should not be resources of their own.
 */
async function isServersOwn(port: Port, survey: Survey): Promise<boolean> {
  if (!(await looksMadeByNova(port, survey))) return false;
  const groups = await chosenGroups(port, survey);
  if (groups === undefined) return true;
  // A server's `security_groups` are for all its ports, and cannot go with a `port`.
  const key = groups.toSorted().join();
  for (const other of await survey.where<Port>(PORT, 'device_id', port.device_id)) {
    const isAlike = (other.security_groups ?? []).toSorted().join() === key;
    if (!isAlike || !(await looksMadeByNova(other, survey))) return false;
  }
  return groups.length > 0;
}

/** Nova does not say which ports it made. Those have no name, and nothing that a network alone would not give. */
async function looksMadeByNova(port: Port, survey: Survey): Promise<boolean> {
  const { name, description, tags, allowed_address_pairs, qos_policy_id, trunk_details } = port;
  const extras = [name, description, tags, allowed_address_pairs, qos_policy_id, trunk_details].flat();
  if (!port.device_owner.startsWith('compute:') || extras.some(Boolean)) return false;
  if (port.admin_state_up === false || (port['binding:vnic_type'] ?? 'normal') !== 'normal') return false;

  const network = await survey.get<Network>('OS::Neutron::Net', port.network_id);
  if ((port.port_security_enabled ?? true) !== (network?.port_security_enabled ?? true)) return false;
  const forwards = await survey.where('OS::Neutron::FloatingIPPortForward', 'internal_port_id', port.id);
  const floating = await survey.where(FLOATING_IP, 'port_id', port.id);
  const asked = await askedAddresses(port, survey);
  const versions = new Set(asked.map(({ ip_address }) => isIPv4(ip_address)));
  const isOneOfEach = port.fixed_ips.length > 0 && versions.size === asked.length;
  // With a floating IP the entry names one subnet, and the port would lose its other address.
  return forwards.length === 0 && isOneOfEach && (floating.length === 0 || asked.length === 1);
}

/** The port's addresses, apart from those that it gave itself. */
async function askedAddresses({ fixed_ips }: Port, survey: Survey): Promise<Port['fixed_ips']> {
  const subnets = await Promise.all(
    fixed_ips.map(({ subnet_id }) => survey.get<Subnet>('OS::Neutron::Subnet', subnet_id)),
  );
  return fixed_ips.filter((_, index) => !isSelfConfigured(subnets[index]?.ipv6_address_mode));
}

/** The addresses to write. On a subnet that the template does not own, a copy could not have the same ones. */
async function pinnedAddresses(port: Port, survey: Survey): Promise<Fields[]> {
  const asked = await askedAddresses(port, survey);
  if (!asked.every(({ subnet_id }) => survey.isCaptured(subnet_id))) return [];
  return asked.map(({ subnet_id, ip_address }) => ({ subnet: subnet_id, ip_address }));
}

/** The port's security groups, or `undefined` if they are what it would get unasked. */
async function chosenGroups(port: Port, survey: Survey): Promise<readonly string[] | undefined> {
  const { security_groups: groups, port_security_enabled } = port;
  if (!groups || port_security_enabled === false) return undefined;
  const only =
    groups.length === 1 && (await survey.get<SecurityGroup>('OS::Neutron::SecurityGroup', groups[0]));
  return only && only.name === 'default' ? undefined : groups;
}
