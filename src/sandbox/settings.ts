import type { QuotaKey } from './core/quota.ts';
import type { Rules } from './core/world.ts';
import type { PROFILES, Profile } from './profile.ts';
import type { Flavor } from './rows/nova.ts';

export interface Named {
  readonly name: string;
  /** By default, a name that is a UUID is also the id. */
  readonly id?: string;
}

export interface SubnetSetting extends Named {
  readonly cidr?: string;
  /** The name or id of one of `routers`. */
  readonly router?: string;
}

export interface NetworkSetting extends Named {
  readonly cidr?: string;
  readonly external?: boolean;
  readonly shared?: boolean;
  /** In place of the one subnet, and the router, that a network gets by default. */
  readonly subnets?: readonly SubnetSetting[];
}

/** Objects to add to the default fixtures, which mirror the lab's. */
export interface Additions {
  readonly images?: readonly (string | (Named & { min_disk?: number; min_ram?: number }))[];
  readonly flavors?: readonly (Named & Partial<Flavor>)[];
  readonly networks?: readonly NetworkSetting[];
  readonly routers?: readonly (Named & { gateway?: string })[];
  readonly securityGroups?: readonly Named[];
  readonly keyPairs?: readonly string[];
  readonly volumeTypes?: readonly (Named & { multiattach?: boolean })[];
}

export interface Settings extends Additions {
  /** Zones to add to the default zone, `nova`. */
  readonly availabilityZones?: readonly string[];
  /** For these kinds, looking up an unknown name creates an object with that name. */
  readonly acceptUnknown?: readonly ('images' | 'flavors' | 'networks')[];
  readonly quotas?: Readonly<Partial<Record<QuotaKey, number>>>;
  /** The user may set fields that policy reserves for administrators. */
  readonly admin?: boolean;
  /** By default the sandbox answers at once, and at any rate. */
  readonly profile?: keyof typeof PROFILES | Profile;
  /** What new security groups let out: everything, nothing, or only HTTPS. */
  readonly defaultEgress?: Rules['defaultEgress'];
}
