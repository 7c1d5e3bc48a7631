import type { QuotaKey } from './core/quota.ts';
import type { Flavor } from './rows/nova.ts';

export interface NetworkSetting {
  readonly name: string;
  readonly cidr?: string;
  readonly external?: boolean;
}

/** Objects to have beside the lab's fixtures. */
export interface Additions {
  readonly images?: readonly string[];
  readonly flavors?: readonly ({ name: string } & Partial<Omit<Flavor, 'id'>>)[];
  readonly networks?: readonly NetworkSetting[];
  readonly keyPairs?: readonly string[];
  readonly volumeTypes?: readonly { name: string; multiattach?: boolean }[];
}

export interface Settings extends Additions {
  /** Beside `nova`. */
  readonly availabilityZones?: readonly string[];
  /** The kinds of which one is made whenever an unknown name is looked up. */
  readonly acceptUnknown?: readonly ('images' | 'flavors' | 'networks')[];
  readonly quotas?: Readonly<Partial<Record<QuotaKey, number>>>;
  /** The user may set what policy keeps for administrators. */
  readonly admin?: boolean;
}
