import { hostname } from 'node:os';
import {
  type Clock,
  type Cloud,
  type Gate,
  openGate,
  systemClock,
  type Transport,
} from '../openstack/index.ts';
import { Secrets } from '../plan/index.ts';
import { projectKey, type Session } from '../stacks/index.ts';
import { type Storage, Store } from '../store/index.ts';
import { Cache } from './cache.ts';
import { Callers } from './callers.ts';
import type { ServiceConfig } from './config.ts';

/** The part of pino's interface that the service uses. */
export interface Log {
  info(facts: object, message: string): void;
  warn(facts: object, message: string): void;
  error(facts: object, message: string): void;
}

export interface ServiceOptions {
  readonly config: ServiceConfig;
  readonly storage: Storage;
  readonly log: Log;
  /** By default, the network. */
  readonly transport?: Transport | undefined;
  readonly clock?: Clock | undefined;
}

/** What all requests and all background work share. */
export class Service {
  readonly config: ServiceConfig;
  readonly storage: Storage;
  readonly log: Log;
  readonly clock: Clock;
  readonly callers: Callers;

  constructor({ config, storage, log, transport, clock = systemClock }: ServiceOptions) {
    this.config = config;
    this.storage = storage;
    this.log = log;
    this.clock = clock;
    // Keystone need not be up when the service starts.
    const gates = new Cache<Gate>(1);
    const gate = (): Promise<Gate> => gates.get('', () => openGate(config.cloud, { transport, clock }));
    this.callers = new Callers(gate, clock, config.tokenCacheSeconds);
  }

  /** Every session of the service is made here. */
  session(cloud: Cloud, project: string = projectKey(cloud)): Session {
    return {
      cloud,
      store: new Store(this.storage, project),
      clock: this.clock,
      secrets: new Secrets(),
      settleSeconds: this.config.settleSeconds,
      holder: { host: hostname(), pid: process.pid, user: cloud.identity.userName },
    };
  }
}
