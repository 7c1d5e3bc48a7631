import type { QuotaKey } from './core/quota.ts';
import type { Rules } from './core/world.ts';
import type { Flavor } from './rows/nova.ts';

export interface NetworkSetting {
  readonly name: string;
  readonly cidr?: string;
  readonly external?: boolean;
}

/** Objects to add to the default fixtures, which mirror the lab's. */
export interface Additions {
  readonly images?: readonly string[];
  readonly flavors?: readonly ({ name: string } & Partial<Omit<Flavor, 'id'>>)[];
  readonly networks?: readonly NetworkSetting[];
  readonly keyPairs?: readonly string[];
  readonly volumeTypes?: readonly { name: string; multiattach?: boolean }[];
}

export interface Settings extends Additions {
  /** Zones to add to the default zone, `nova`. */
  readonly availabilityZones?: readonly string[];
  /** For these kinds, looking up an unknown name creates an object with that name. */
  readonly acceptUnknown?: readonly ('images' | 'flavors' | 'networks')[];
  readonly quotas?: Readonly<Partial<Record<QuotaKey, number>>>;
  /** The user may set fields that policy reserves for administrators. */
  readonly admin?: boolean;
  /** What new security groups let out: everything, nothing, or only HTTPS. */
  readonly defaultEgress?: Rules['defaultEgress'];
}
