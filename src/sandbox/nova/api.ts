import { type Api, type Call, describeByStatus, ok, type Routes, refuse } from '../core/http.ts';
import { listing, page } from '../core/paging.ts';
import { quota, quotasOf } from '../core/quota.ts';
import type { World } from '../core/world.ts';
import type { Flavor } from '../rows/nova.ts';
import { actionRoutes } from './actions.ts';
import { attachmentRoutes } from './attachments.ts';
import { interfaceRoutes } from './interfaces.ts';
import { keyPairRoutes } from './key-pairs.ts';
import { serverGroupRoutes } from './server-groups.ts';
import { serverRoutes } from './servers.ts';
import { linksTo } from './show.ts';

function showFlavor({ swap = 0, ephemeral = 0, ...flavor }: Flavor, { url, version }: Call): object {
  return {
    ...flavor,
    swap: swap || (version >= 75 ? 0 : ''),
    rxtx_factor: 1,
    'OS-FLV-EXT-DATA:ephemeral': ephemeral,
    'OS-FLV-DISABLED:disabled': false,
    'os-flavor-access:is_public': true,
    links: linksTo(url.origin, `flavors/${flavor.id}`),
    ...(version >= 55 && { description: null }),
    ...(version >= 61 && { extra_specs: {} }),
  };
}

const flavorRoutes: Routes = {
  'GET flavors': (world, call) =>
    listing('flavors', page(world, call, world.flavors.all()), ({ id, name }) => ({ id, name, links: [] })),
  'GET flavors/detail': (world, call) =>
    listing('flavors', page(world, call, world.flavors.all()), (flavor) => showFlavor(flavor, call)),
  'GET flavors/*': (world, call) => {
    if (!world.flavors.get(call.id)) world.rules.onLookUp?.(world, 'flavors', call.id);
    const flavor = world.flavors.get(call.id) ?? refuse(404, `Flavor ${call.id} could not be found.`);
    return ok({ flavor: showFlavor(flavor, call) });
  },
};

function absoluteLimits(world: World): object {
  const pairs = [
    ['compute.instances', 'maxTotalInstances', 'totalInstancesUsed'],
    ['compute.cores', 'maxTotalCores', 'totalCoresUsed'],
    ['compute.ram', 'maxTotalRAMSize', 'totalRAMUsed'],
    ['compute.server_groups', 'maxServerGroups', 'totalServerGroupsUsed'],
  ] as const;
  const counted = pairs.flatMap(([key, max, used]) => [
    [max, quota(world, key).limit],
    [used, quota(world, key).used],
  ]);
  return {
    ...Object.fromEntries(counted),
    maxTotalKeypairs: quota(world, 'compute.key_pairs').limit,
    maxServerMeta: 128,
    maxServerGroupMembers: -1,
  };
}

function version(href: string): object {
  return {
    id: 'v2.1',
    status: 'CURRENT',
    version: '2.93',
    min_version: '2.1',
    links: [{ rel: 'self', href }],
  };
}

export const nova: Api = {
  mount: 'compute',
  base: ['v2.1'],
  microversions: { major: 2, min: 1, max: 93 },
  routes: {
    ...serverRoutes,
    ...actionRoutes,
    ...interfaceRoutes,
    ...attachmentRoutes,
    ...flavorRoutes,
    ...keyPairRoutes,
    ...serverGroupRoutes,
    'GET limits': (world) => ok({ limits: { rate: [], absolute: absoluteLimits(world) } }),
    'GET os-quota-sets/*': (world, { id }) =>
      ok({ quota_set: { id, ...quotasOf(world, 'compute', ({ limit }) => limit) } }),
    'GET os-quota-sets/*/detail': (world, { id }) =>
      ok({
        quota_set: {
          id,
          ...quotasOf(world, 'compute', ({ limit, used }) => ({ limit, in_use: used, reserved: 0 })),
        },
      }),
    'GET os-availability-zone': (world) =>
      ok({
        availabilityZoneInfo: world.rules.zones.map((zoneName) => ({
          zoneName,
          zoneState: { available: true },
          hosts: null,
        })),
      }),
  },
  versions: (href) => ok({ versions: [version(href)] }),
  version: (href) => ok({ version: version(href) }),
  describe: describeByStatus,
};
