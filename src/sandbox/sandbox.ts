import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fail, Source } from '../document/index.ts';
import { type Clock, systemClock, type Transport } from '../openstack/index.ts';
import { Refusal } from './core/http.ts';
import { QUOTA_KEYS, type QuotaKey } from './core/quota.ts';
import { Random } from './core/random.ts';
import { catchUp } from './core/transitions.ts';
import { DEFAULT_RULES, type Rules, World } from './core/world.ts';
import { Disk } from './disk.ts';
import { dispatch } from './dispatch.ts';
import { addEssentials, addFixtures, provide, provideUnknown } from './fixtures.ts';
import { ACCOUNT, COLLEAGUE_ACCOUNT } from './keystone.ts';
import { listObjects, type SandboxObject } from './objects.ts';
import { PROFILES, type Profile, withProfile } from './profile.ts';
import type { Settings } from './settings.ts';
import { parseSettings, readSettings } from './settings-file.ts';

/** A reserved host name that cannot resolve: requests reach the sandbox only through its transport. */
const AUTH_URL = 'http://sandbox.invalid/identity/v3';

interface Login {
  readonly authUrl: string;
  readonly username: string;
  readonly password: string;
  readonly project: string;
}

/** A simulated OpenStack. */
export interface Sandbox {
  readonly transport: Transport;
  readonly login: Login;
  /** The login of a second user in the same project. */
  readonly colleague: Login;
  /** Sets a quota. -1 means no limit. */
  setQuota(key: QuotaKey, limit: number): void;
  /** Makes the next server or volume that is created end in ERROR. */
  failNext(kind: 'server' | 'volume'): void;
  /** Everything that is not a fixture. */
  objects(): SandboxObject[];
  close(): void;
}

export interface SandboxOptions
  extends Settings,
    Partial<Pick<Rules, 'pace' | 'tokenLifetime' | 'pageSize' | 'listsHeat'>> {
  /** A new sandbox starts without the default images, flavors and networks. */
  readonly isBare?: boolean;
  readonly clock?: Clock;
  /** The seed from which every id is generated. */
  readonly seed?: number;
}

/** A sandbox in memory. */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  return assemble(options, () => ({ takeTurn: (work) => work(), close() {} }));
}

/** The files in a sandbox's folder. `likeness` has the same keys as `settings`, and describes a real cloud. */
export function sandboxFiles(folder: string): Record<'settings' | 'likeness' | 'database', string> {
  return {
    settings: join(folder, 'sandbox.yaml'),
    likeness: join(folder, 'cloud.yaml'),
    database: join(folder, 'sandbox.db'),
  };
}

/** Fails unless a sandbox can be built from the text of a settings file. */
export function checkSettings(path: string, text: string): void {
  createSandbox({ ...parseSettings(new Source(path, text)), isBare: true }).close();
}

/** A sandbox that is kept in `folder`, and set up by the files there. Processes can share it. */
export function openSandbox(folder: string, options: SandboxOptions = {}): Sandbox {
  const files = sandboxFiles(folder);
  const settings = { ...readSettings(files.likeness, files.settings), isBare: existsSync(files.likeness) };
  return assemble(
    { seed: randomInt(2 ** 32), ...settings, ...options },
    (world) => new Disk(files.database, world),
  );
}

function profileOf({ profile }: Settings): Profile | undefined {
  return typeof profile === 'string' ? PROFILES[profile] : profile;
}

function rulesOf(options: SandboxOptions): Rules {
  const { availabilityZones = [], acceptUnknown = [] } = options;
  return {
    admin: options.admin ?? DEFAULT_RULES.admin,
    pace: options.pace ?? DEFAULT_RULES.pace,
    buildMilliseconds: profileOf(options)?.buildMilliseconds ?? DEFAULT_RULES.buildMilliseconds,
    tokenLifetime: options.tokenLifetime ?? DEFAULT_RULES.tokenLifetime,
    pageSize: options.pageSize ?? DEFAULT_RULES.pageSize,
    defaultEgress: options.defaultEgress ?? DEFAULT_RULES.defaultEgress,
    listsHeat: options.listsHeat,
    zones: [...new Set([...DEFAULT_RULES.zones, ...availabilityZones])],
    onLookUp(world, kind, name) {
      if (acceptUnknown.includes(kind)) provideUnknown(world, kind, name);
    },
  };
}

function assemble(
  options: SandboxOptions,
  keep: (world: World) => Pick<Disk, 'takeTurn' | 'close'>,
): Sandbox {
  const { clock = systemClock, seed = 0, quotas = {} } = options;
  const world = new World(seed, rulesOf(options));
  // Request ids have their own generator, so that objects' ids do not depend on how often a client polls.
  const requestIds = new Random(~seed);
  const keeper = keep(world);

  function inTurn<T>(work: () => T): T {
    const result = keeper.takeTurn(() => {
      catchUp(world, clock.now());
      return work();
    });
    world.journal.length = 0;
    return result;
  }

  function setQuota(key: QuotaKey, limit: number): void {
    if (!QUOTA_KEYS.includes(key)) throw new Error(`The sandbox has no quota ${key}.`);
    world.quotas.set(key, limit);
  }

  try {
    inTurn(() => {
      if (world.fixtures.size === 0) (options.isBare ? addEssentials : addFixtures)(world);
      provide(world, options);
    });
  } catch (error) {
    keeper.close();
    if (!(error instanceof Refusal)) throw error;
    fail('bad-sandbox-setting', `The sandbox cannot make a network of its sandbox.yaml. ${error.message}`);
  }
  for (const [key, limit] of Object.entries(quotas)) setQuota(key as QuotaKey, limit);

  const profile = profileOf(options);
  const transport: Transport = async (request) =>
    inTurn(() => dispatch(world, request, `req-${requestIds.uuid()}`));
  return {
    transport: profile ? withProfile(transport, profile, clock) : transport,
    login: { authUrl: AUTH_URL, ...ACCOUNT },
    colleague: { authUrl: AUTH_URL, ...COLLEAGUE_ACCOUNT },
    setQuota,
    failNext(kind) {
      world.pendingFailures[kind]++;
    },
    objects: () => inTurn(() => listObjects(world, new URL(AUTH_URL))),
    close: () => keeper.close(),
  };
}
