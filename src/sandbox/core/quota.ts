import type { Server } from '../rows/nova.ts';
import { refuse } from './http.ts';
import { PROJECT, type World } from './world.ts';

const cores = (server: Server): number => server.flavor.vcpus;
const ram = (server: Server): number => server.flavor.ram;
const size = (row: { readonly size: number }): number => row.size;

const USAGE = {
  'network.network': (world) => world.networks.count('project_id', PROJECT),
  'network.subnet': (world) => world.subnets.count('project_id', PROJECT),
  'network.port': (world) => world.ports.count('project_id', PROJECT),
  'network.router': (world) => world.routers.count('project_id', PROJECT),
  'network.trunk': (world) => world.trunks.count('project_id', PROJECT),
  'network.floatingip': (world) => world.floatingIps.count('project_id', PROJECT),
  'network.security_group': (world) => world.securityGroups.count('project_id', PROJECT),
  'network.security_group_rule': (world) => world.securityRules.count('project_id', PROJECT),
  'compute.instances': (world) => world.servers.size,
  'compute.cores': (world) => world.servers.sum(cores),
  'compute.ram': (world) => world.servers.sum(ram),
  'compute.key_pairs': (world) => world.keyPairs.size,
  'compute.server_groups': (world) => world.serverGroups.size,
  'volume.volumes': (world) => world.volumes.size,
  'volume.gigabytes': (world) => world.volumes.sum(size) + world.snapshots.sum(size),
  'volume.snapshots': (world) => world.snapshots.size,
  'volume.backups': (world) => world.backups.size,
  'volume.backup_gigabytes': (world) => world.backups.sum(size),
} satisfies Record<string, (world: World) => number>;

export type QuotaKey = keyof typeof USAGE;
export const QUOTA_KEYS = Object.keys(USAGE) as QuotaKey[];

export interface Quota {
  /** -1 for no limit. */
  readonly limit: number;
  readonly used: number;
}

export function quota(world: World, key: QuotaKey): Quota {
  return { limit: world.quotas.get(key) ?? -1, used: USAGE[key](world) };
}

/** One service's quotas, under the names that the service uses. */
export function quotasOf(world: World, service: string, show: (quota: Quota) => unknown): object {
  const keys = QUOTA_KEYS.filter((key) => key.startsWith(`${service}.`));
  return Object.fromEntries(keys.map((key) => [key.slice(service.length + 1), show(quota(world, key))]));
}

/** Refuses unless `amount` more fits in the quota, with the error that the quota's own service gives. */
export function demand(world: World, key: QuotaKey, amount = 1): void {
  if (amount <= 0 || !world.quotas.has(key)) return;
  const { limit, used } = quota(world, key);
  if (limit < 0 || used + amount <= limit) return;

  const [service, name] = key.split('.');
  const message = `Quota exceeded for ${name}: ${amount} more asked for, with ${used} of ${limit} in use.`;
  if (service === 'network') refuse(409, message, 'OverQuota');
  refuse(service === 'compute' ? 403 : 413, message);
}
