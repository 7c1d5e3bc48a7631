import type { GateSettings, Reference } from '../openstack/index.ts';

/** All that an operator can set. */
export interface ServiceConfig {
  readonly host: string;
  readonly port: number;
  /** Without it, the CFN API is not served. */
  readonly cfnPort?: number | undefined;
  /** How clients and guests reach each API, with no path. By default, as the request came. */
  readonly publicUrl?: string | undefined;
  readonly cfnUrl?: string | undefined;
  readonly cloud: GateSettings;
  /** The user to whom callers delegate. Without one, work stops when the caller's token expires. */
  readonly trustee?: Trustee | undefined;
  /** How long a token is believed before Keystone is asked again. */
  readonly tokenCacheSeconds: number;
  /** How long after an unanswered create call its object may still appear. */
  readonly settleSeconds: number;
  /** Stacks with any of these tags are listed only on request. */
  readonly hiddenTags: readonly string[];
  readonly allowAbandon: boolean;
  /** Adopting takes the caller's word for which objects a stack owns. */
  readonly allowAdopt: boolean;
  readonly limits: Limits;
}

export interface Trustee {
  readonly user: Reference;
  readonly password: string;
}

export interface Limits {
  readonly bodyBytes: number;
  readonly templateBytes: number;
  /** Administrators are exempt. */
  readonly stacksPerProject: number;
  /** Counting those of nested stacks. */
  readonly resourcesPerStack: number;
  readonly snapshotsPerStack: number;
}

export const DEFAULT_CONFIG: Omit<ServiceConfig, 'cloud'> = {
  host: '127.0.0.1',
  port: 8004,
  tokenCacheSeconds: 300,
  settleSeconds: 20,
  hiddenTags: [],
  allowAbandon: false,
  allowAdopt: false,
  limits: {
    bodyBytes: 1_048_576,
    templateBytes: 524_288,
    stacksPerProject: 512,
    resourcesPerStack: 10_000,
    snapshotsPerStack: 32,
  },
};
