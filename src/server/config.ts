import { getHeapStatistics } from 'node:v8';
import type { ConnectorSettings, Reference } from '../openstack/index.ts';
import type { AccessPolicy } from './policy/access-policy.ts';
import type { GlobalEnvironment } from './sources/global-environment.ts';

/** All that an operator can set. */
export interface ServiceConfig {
  readonly host: string;
  readonly port: number;
  /** The port of the CFN API. Without it, that API is not served. */
  readonly cfnPort?: number | undefined;
  /** How clients and guests reach each API, up to `/v1`. */
  readonly publicUrl?: string | undefined;
  readonly cfnUrl?: string | undefined;
  /** A certificate and its key, in PEM. If they are set, both APIs speak HTTPS. */
  readonly tls?: { readonly cert: string; readonly key: string } | undefined;
  /** The addresses and ranges whose `X-Forwarded-*` headers are believed. */
  readonly trustedProxies: readonly string[];
  /** The address that Prometheus scrapes. Without it, no metrics are kept. */
  readonly metrics?: { readonly host: string; readonly port: number } | undefined;
  readonly cloud: ConnectorSettings;
  /** The user to whom callers delegate. Without one, work stops when the caller's token expires. */
  readonly trustee?: ServiceUser | undefined;
  /** The user who has Keystone check signatures and trusts' tokens, if that is not the trustee. */
  readonly tokenUser?: ServiceUser | undefined;
  /** Where guests that log in to Keystone get their users. Without it, those transports are refused. */
  readonly stackDomain?: StackDomainConfig | undefined;
  /** Who may do what. Without it, the default rules hold. */
  readonly policy?: AccessPolicy | undefined;
  /** How long a validated token is cached before Keystone is asked again. */
  readonly tokenCacheSeconds: number;
  /** How long after an unanswered create call its object may still appear. */
  readonly settleSeconds: number;
  /** Stacks with any of these tags are listed only on request. */
  readonly hiddenTags: readonly string[];
  readonly allowAbandon: boolean;
  /** Whether clients may adopt. The service then takes the caller's word for which objects a stack owns. */
  readonly allowAdopt: boolean;
  readonly globalEnvironment?: GlobalEnvironment | undefined;
  readonly fetch: FetchSettings;
  readonly retention: Retention;
  readonly limits: Limits;
  readonly worker: WorkerSettings;
}

export type Reloadable = Pick<ServiceConfig, 'tls' | 'policy'>;

/** The settings of a worker that shares a database with others. */
export interface WorkerSettings {
  readonly stacksAtOnce: number;
  /** How long a worker that is told to stop goes on with its stacks, before it hands them over. */
  readonly drainSeconds: number;
}

export interface FetchSettings {
  /** The origins that the service may fetch templates from. */
  readonly allow: readonly string[];
  /** The time limit for fetching all the files of one request. */
  readonly timeoutSeconds: number;
}

export interface Retention {
  readonly deletedStackDays: number;
  /** How many events are kept for a root stack, those of its nested stacks included. */
  readonly eventsPerStack: number;
}

export interface ServiceUser {
  readonly user: Reference;
  readonly password: string;
  /**
   * The project in which the user has the service role. Without that role, Keystone checks no signature for
   * it, and no trust's token.
   */
  readonly project?: Reference | undefined;
}

export interface StackDomainConfig {
  readonly domain: Reference;
  /** The name of the domain's administrator, who is a user of that domain. */
  readonly user: string;
  readonly password: string;
  /** The Keystone role that marks a user as a guest. */
  readonly role: string;
}

export interface Limits {
  readonly bodyBytes: number;
  readonly templateBytes: number;
  /** The limit on a project's stacks. Administrators are exempt. */
  readonly stacksPerProject: number;
  /** The limit on a stack's resources, those of its nested stacks included. */
  readonly resourcesPerStack: number;
  /**
   * The limit on the size of one stack's values. The limit for all stacks together follows from it: see
   * `MemoryPool`.
   */
  readonly stackBytes: number;
  readonly snapshotsPerStack: number;
  /** The time limit for checking one request's template. */
  readonly checkSeconds: number;
}

/**
 * The share of the heap that one stack's values may take by default. It is small, because several stacks are
 * in memory at once, and a value takes several times its size while it is planned and stored.
 */
const HEAP_PER_STACK = 1 / 64;

export const DEFAULT_CONFIG: Omit<ServiceConfig, 'cloud'> = {
  host: '127.0.0.1',
  port: 8004,
  trustedProxies: [],
  tokenCacheSeconds: 300,
  settleSeconds: 20,
  hiddenTags: [],
  allowAbandon: false,
  allowAdopt: false,
  fetch: { allow: [], timeoutSeconds: 30 },
  retention: { deletedStackDays: 30, eventsPerStack: 20_000 },
  worker: { stacksAtOnce: 200, drainSeconds: 20 },
  limits: {
    bodyBytes: 1_048_576,
    templateBytes: 524_288,
    stacksPerProject: 512,
    resourcesPerStack: 10_000,
    stackBytes: Math.floor(getHeapStatistics().heap_size_limit * HEAP_PER_STACK),
    snapshotsPerStack: 32,
    checkSeconds: 20,
  },
};
