import type { Call } from '../core/http.ts';
import { PROJECT, USER, type World } from '../core/world.ts';
import { versionOf } from '../neutron/addresses.ts';
import type { Port } from '../rows/neutron.ts';
import type { Server } from '../rows/nova.ts';

const STATUSES = {
  building: 'BUILD',
  active: 'ACTIVE',
  stopped: 'SHUTOFF',
  suspended: 'SUSPENDED',
  paused: 'PAUSED',
  resized: 'VERIFY_RESIZE',
  shelved_offloaded: 'SHELVED_OFFLOADED',
  error: 'ERROR',
};

/** The task states that change a server's status. During other tasks the status stays as it was. */
const TASK_STATUSES: Readonly<Record<string, string>> = {
  rebuilding: 'REBUILD',
  resize_prep: 'RESIZE',
  resize_reverting: 'REVERT_RESIZE',
  rebooting: 'REBOOT',
  rebooting_hard: 'HARD_REBOOT',
};

export function statusOf({ vm_state, task_state }: Server): string {
  return TASK_STATUSES[task_state ?? ''] ?? STATUSES[vm_state];
}

/** The server's ports in the order that they were attached, except those deleted in Neutron. */
export function portsOf(world: World, server: Server): Port[] {
  return server.interfaces
    .flatMap(({ port_id }) => world.ports.get(port_id) ?? [])
    .filter(({ device_id }) => device_id === server.id);
}

export function hostnameOf({ id, name }: Server): string {
  const hostname = name
    .toLowerCase()
    .replace(/[ _.]/g, '-')
    .replace(/[^a-z0-9-]/g, '');
  return hostname.slice(0, 63).replace(/^-+|-+$/g, '') || `server-${id}`;
}

function addressesOf(world: World, ports: readonly Port[]): object {
  const addresses = new Map<string, object[]>();
  for (const { id, network_id, mac_address, fixed_ips } of ports) {
    const entry = (addr: string, type: string): object => ({
      version: versionOf(addr),
      addr,
      'OS-EXT-IPS:type': type,
      'OS-EXT-IPS-MAC:mac_addr': mac_address,
    });
    const { name } = world.networks.at(network_id);
    addresses.set(name, [
      ...(addresses.get(name) ?? []),
      ...fixed_ips.map(({ ip_address }) => entry(ip_address, 'fixed')),
      ...world.floatingIps
        .where('port_id', id)
        .map((floating) => entry(floating.floating_ip_address, 'floating')),
    ]);
  }
  return Object.fromEntries(addresses);
}

export function linksTo(origin: string, path: string): { rel: string; href: string }[] {
  return [
    { rel: 'self', href: `${origin}/compute/v2.1/${path}` },
    { rel: 'bookmark', href: `${origin}/compute/${path}` },
  ];
}

/** The fields that a server shows only from some microversion on. */
function laterFields(server: Server, version: number): object {
  const { name, vcpus, ram, disk, swap = 0, ephemeral = 0 } = server.flavor;
  const flavor = { original_name: name, vcpus, ram, disk, ephemeral, swap, extra_specs: {} };
  return {
    ...(version >= 9 && { locked: server.locked ?? false }),
    ...(version >= 19 && { description: server.description }),
    ...(version >= 26 && { tags: server.tags }),
    ...(version >= 47 && { flavor }),
    ...(version >= 63 && { trusted_image_certificates: null }),
    ...(version >= 71 && { server_groups: server.group_id ? [server.group_id] : [] }),
    ...(version >= 73 && { locked_reason: null }),
    ...(version >= 90 && { 'OS-EXT-SRV-ATTR:hostname': hostnameOf(server) }),
  };
}

export function showServer(
  world: World,
  server: Server,
  { url, version }: Pick<Call, 'url' | 'version'>,
): object {
  const { id, name, metadata, created, updated, accessIPv4, accessIPv6, key_name, launched_at } = server;
  const bookmarked = (kind: string, target: string): object => ({
    id: target,
    links: linksTo(url.origin, `${kind}/${target}`).slice(1),
  });
  const ports = portsOf(world, server);
  const groups = ports.flatMap((port) =>
    port.security_groups.map((group) => ({ name: world.securityGroups.at(group).name })),
  );
  return {
    ...{ id, name, metadata, created, updated, accessIPv4, accessIPv6, key_name },
    status: statusOf(server),
    tenant_id: PROJECT,
    user_id: server.user_id ?? USER,
    hostId: launched_at ? 'sandbox' : '',
    image: server.image_id && bookmarked('images', server.image_id),
    flavor: bookmarked('flavors', server.flavor.id),
    addresses: addressesOf(world, ports),
    links: linksTo(url.origin, `servers/${id}`),
    progress: 0,
    config_drive: server.config_drive ? 'True' : '',
    security_groups: groups.length > 0 ? groups : undefined,
    fault: server.fault ? { code: 500, message: server.fault, created: updated } : undefined,
    'OS-DCF:diskConfig': server.disk_config,
    'OS-EXT-AZ:availability_zone': server.zone,
    'OS-EXT-STS:vm_state': server.vm_state,
    'OS-EXT-STS:task_state': server.task_state,
    'OS-EXT-STS:power_state': ['stopped', 'shelved_offloaded'].includes(server.vm_state)
      ? 4
      : Number(launched_at !== null),
    'OS-SRV-USG:launched_at': launched_at,
    'OS-SRV-USG:terminated_at': null,
    'os-extended-volumes:volumes_attached': world.attachments
      .where('server_id', id)
      .map(({ volume_id, delete_on_termination }) => ({
        id: volume_id,
        ...(version >= 3 && { delete_on_termination }),
      })),
    ...laterFields(server, version),
  };
}
