import { nullable, shape, text, uuid } from '../core/checks.ts';
import { refuse } from '../core/http.ts';
import { demand } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import { type FixedIp, FLOATING_IP, type FloatingIp, type Port, type Standard } from '../rows/neutron.ts';
import { address, versionOf } from './addresses.ts';
import { anyFree } from './allocation.ts';
import { absent, badRequest, type Collection, dnsDomain, dnsName, find, standard } from './collection.ts';
import { FLOATING, NETWORK, PORT } from './kinds.ts';
import { addPort, UNASSOCIATED } from './ports.ts';
import { byRoutedSubnet } from './router-interfaces.ts';
import { gatewayPort } from './routers.ts';

const UPDATABLE = {
  description: text,
  port_id: nullable(uuid),
  fixed_ip_address: nullable(address),
  qos_policy_id: absent('QosPolicy'),
};
const toUpdate = shape(UPDATABLE);
const toCreate = shape(
  {
    ...UPDATABLE,
    floating_network_id: uuid,
    floating_ip_address: nullable(address),
    subnet_id: nullable(uuid),
    dns_name: dnsName,
    dns_domain: dnsDomain,
  },
  'floating_network_id',
);

function targetOn(port: Port, wanted: string | null | undefined): FixedIp {
  const candidates = port.fixed_ips.filter(
    ({ ip_address }) => versionOf(ip_address) === 4 && ip_address === (wanted ?? ip_address),
  );
  if (candidates.length > 1) badRequest(`port ${port.id} has several IPv4 addresses, so one must be named`);
  return candidates[0] ?? badRequest(`port ${port.id} does not have ${wanted ?? 'an IPv4 address'}`);
}

function association(
  world: World,
  floating: FloatingIp,
  request: ReturnType<typeof toUpdate>,
): Partial<FloatingIp> {
  if (!request.port_id)
    return request.fixed_ip_address ? badRequest('a fixed_ip_address needs a port_id') : UNASSOCIATED;
  const port = find(world, PORT, request.port_id);
  const { subnet_id, ip_address } = targetOn(port, request.fixed_ip_address);
  const external = floating.floating_network_id;

  const router = world.ports
    .where(byRoutedSubnet, subnet_id)
    .flatMap(({ device_id }) => world.routers.get(device_id) ?? [])
    .find((candidate) => gatewayPort(world, candidate)?.network_id === external);
  if (!router)
    refuse(
      404,
      `External network ${external} is not reachable from subnet ${subnet_id}.`,
      'ExternalGatewayForFloatingIPNotFound',
    );

  const taken = world.floatingIps
    .where('port_id', port.id)
    .some(
      (other) =>
        other.id !== floating.id &&
        other.fixed_ip_address === ip_address &&
        other.floating_network_id === external,
    );
  if (taken)
    refuse(
      409,
      `${ip_address} of port ${port.id} already has a floating IP.`,
      'FloatingIPPortAlreadyAssociated',
    );
  return { port_id: port.id, fixed_ip_address: ip_address, fixed_subnet_id: subnet_id, router_id: router.id };
}

function create(world: World, body: unknown, base: Standard): FloatingIp {
  const { subnet_id, floating_ip_address, ...given } = toCreate(body, 'floatingip');
  const network_id = given.floating_network_id;
  if (!find(world, NETWORK, network_id)['router:external'])
    badRequest(`network ${network_id} is not an external network`);
  const subnets = world.subnets.where('network_id', network_id).filter(({ ip_version }) => ip_version === 4);
  if (subnets.length === 0) badRequest(`network ${network_id} has no IPv4 subnet`);
  if (Boolean(given.dns_name) !== Boolean(given.dns_domain))
    refuse(400, 'dns_name and dns_domain go together.');
  demand(world, 'network.floatingip');

  const wanted =
    subnet_id || floating_ip_address
      ? { subnet_id: subnet_id ?? undefined, ip_address: floating_ip_address ?? undefined }
      : anyFree(world, subnets);
  const owner = { device_id: base.id, device_owner: FLOATING_IP };
  const holder = addPort(world, { network_id, fixed_ips: [wanted], ...owner }, standard(world, ''));
  const floating = {
    ...base,
    // The lab has no network agent, so its floating IPs stay DOWN even when they are associated.
    status: 'DOWN',
    dns_name: '',
    dns_domain: '',
    qos_policy_id: null,
    port_forwardings: [],
    ...given,
    ...UNASSOCIATED,
    floating_ip_address: targetOn(holder, undefined).ip_address,
  };
  return world.floatingIps.put({ ...floating, ...association(world, floating, given) });
}

export const floatingIps: Collection<FloatingIp> = {
  ...FLOATING,
  filters: [
    'floating_network_id',
    'floating_ip_address',
    'fixed_ip_address',
    'port_id',
    'router_id',
    'status',
  ],
  adminOnly: { create: ['floating_ip_address'], update: [] },
  create,
  update(world, floating, body) {
    const given = toUpdate(body, 'floatingip');
    const keepsPort = Object.keys(given).length > 0 && !('port_id' in given || 'fixed_ip_address' in given);
    return keepsPort ? given : { ...given, ...association(world, floating, given) };
  },
  remove(world, { id }) {
    for (const holder of world.ports.where('device_id', id)) world.ports.delete(holder.id);
    world.floatingIps.delete(id);
  },
  show(world, { fixed_subnet_id: _, ...floating }) {
    if (!floating.port_id) return { ...floating, port_details: null };
    const { name, network_id, mac_address, admin_state_up, status, device_id, device_owner } = world.ports.at(
      floating.port_id,
    );
    return {
      ...floating,
      port_details: { name, network_id, mac_address, admin_state_up, status, device_id, device_owner },
    };
  },
};
