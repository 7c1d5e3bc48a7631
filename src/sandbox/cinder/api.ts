import { type Api, describeByStatus, ok } from '../core/http.ts';
import { quota, quotasOf } from '../core/quota.ts';
import { PROJECT, type World } from '../core/world.ts';
import type { VolumeType } from '../rows/cinder.ts';
import { actionRoutes } from './actions.ts';
import { copyRoutes } from './copies.ts';
import { DEFAULT_TYPE, lookUp } from './model.ts';
import { findType, volumeRoutes } from './volumes.ts';

function showType({ id, name, multiattach }: VolumeType): object {
  const extra_specs = multiattach ? { multiattach: '<is> True' } : {};
  return { id, name, description: null, is_public: true, extra_specs };
}

function absoluteLimits(world: World): object {
  const pairs = [
    ['volume.volumes', 'maxTotalVolumes', 'totalVolumesUsed'],
    ['volume.gigabytes', 'maxTotalVolumeGigabytes', 'totalGigabytesUsed'],
    ['volume.snapshots', 'maxTotalSnapshots', 'totalSnapshotsUsed'],
    ['volume.backups', 'maxTotalBackups', 'totalBackupsUsed'],
    ['volume.backup_gigabytes', 'maxTotalBackupGigabytes', 'totalBackupGigabytesUsed'],
  ] as const;
  return Object.fromEntries(
    pairs.flatMap(([key, max, used]) => [
      [max, quota(world, key).limit],
      [used, quota(world, key).used],
    ]),
  );
}

function versions(href: string): object {
  const links = [{ rel: 'self', href }];
  return { versions: [{ id: 'v3.0', status: 'CURRENT', version: '3.70', min_version: '3.0', links }] };
}

export const cinder: Api = {
  mount: 'volume',
  base: ['v3', PROJECT],
  microversions: { major: 3, min: 0, max: 70 },
  routes: {
    ...volumeRoutes,
    ...actionRoutes,
    ...copyRoutes,
    'GET types': (world) => ok({ volume_types: world.volumeTypes.all().map(showType) }),
    'GET types/default': (world) => ok({ volume_type: showType(findType(world, DEFAULT_TYPE)) }),
    'GET types/*': (world, { id }) =>
      ok({ volume_type: showType(lookUp(world.volumeTypes, 'Volume type', id)) }),
    'GET limits': (world) => ok({ limits: { rate: [], absolute: absoluteLimits(world) } }),
    'GET os-quota-sets/*': (world, { id, query }) => {
      const withUsage = query.get('usage')?.toLowerCase() === 'true';
      const quotas = quotasOf(world, 'volume', ({ limit, used }) =>
        withUsage ? { limit, in_use: used, reserved: 0 } : limit,
      );
      return ok({ quota_set: { id, ...quotas } });
    },
    'GET os-availability-zone': (world) =>
      ok({
        availabilityZoneInfo: world.rules.zones.map((zoneName) => ({
          zoneName,
          zoneState: { available: true },
        })),
      }),
  },
  versions: (href) => ({ status: 300, body: versions(href) }),
  version: (href) => ok(versions(href)),
  describe: describeByStatus,
};
