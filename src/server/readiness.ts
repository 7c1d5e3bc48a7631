import { fail } from '../document/index.ts';
import { Cache } from './cache.ts';
import type { ServiceConfig, ServiceUser } from './config.ts';
import type { ServiceCore } from './core.ts';
import { lazyStackDomain } from './guests/stack-domain.ts';
import type { JobRunner } from './jobs/runner.ts';

/** Anyone may ask, so an answer is reused for this long, and nobody can make the service flood Keystone. */
const REUSED_MILLISECONDS = 10_000;

/** Each check throws if the service could not do its work. They are named as the configuration's sections are. */
export type Checks = Readonly<Record<string, () => Promise<unknown>>>;

/** What each check threw, by its name. One that passed has `undefined`. */
export type Outcomes = ReadonlyMap<string, Error | undefined>;

interface LoginHost extends Pick<ServiceCore, 'connector'> {
  readonly config: Pick<ServiceConfig, 'trustee' | 'tokenUser' | 'stackDomain'>;
}

/** Reaches Keystone, and logs in afresh with each password that the configuration has. */
export function loginChecks({ config, connector }: LoginHost): Checks {
  const { trustee, tokenUser, stackDomain } = config;
  const logIn = async ({ user, password, project }: ServiceUser): Promise<unknown> => {
    const credentials = { method: 'password', user, password, project } as const;
    const keystone = await connector();
    return project ? keystone.logIn(credentials) : keystone.userIdOf(credentials);
  };
  return {
    cloud: async () => (await connector()).ping(),
    ...(trustee && { service_user: () => logIn(trustee) }),
    ...(tokenUser && { token_user: () => logIn(tokenUser) }),
    ...(stackDomain && { stack_domain: () => lazyStackDomain(connector, stackDomain)() }),
  };
}

export function requireWorker(workers: readonly unknown[]): void {
  if (workers.length > 0) return;
  fail('service-busy', 'No worker is running, so jobs would wait for ever.', {
    hint: 'Start "hearth worker".',
  });
}

export async function runChecks(checks: Checks): Promise<Outcomes> {
  const outcomes = Object.entries(checks).map(async ([name, check]) => {
    const error = await check().then(
      () => undefined,
      (thrown: Error) => thrown,
    );
    return [name, error] as const;
  });
  return new Map(await Promise.all(outcomes));
}

interface Reading {
  readonly outcomes: Outcomes;
  readonly time: number;
}

/** Tells whether a running service can take requests and have them carried out. */
export class Readiness {
  readonly #last = new Cache<Reading>(1);

  constructor(private readonly service: ServiceCore & { readonly worker: JobRunner }) {}

  async check(): Promise<Outcomes> {
    const { clock } = this.service;
    const ask = async (): Promise<Reading> => ({ outcomes: await this.#run(), time: clock.now() });
    return (await this.#last.get('', ask, ({ time }) => clock.now() - time < REUSED_MILLISECONDS)).outcomes;
  }

  async #run(): Promise<Outcomes> {
    const { jobs, worker, log } = this.service;
    const outcomes = await runChecks({
      state: () => jobs.unfinished(),
      ...loginChecks(this.service),
      worker: async () => requireWorker(await worker.engines()),
    });
    for (const [check, error] of outcomes)
      if (error) log.warn({ check, reason: error.message }, 'The service is not ready.');
    return outcomes;
  }
}
