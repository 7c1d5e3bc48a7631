import { Diagnostics, Failure, fail } from '../document/index.ts';
import { type Connector, openConnector } from '../openstack/index.ts';
import { Cache } from './cache.ts';
import { loginChecks, requireWorker, runChecks } from './readiness.ts';
import type { Settled } from './serve.ts';

/**
 * Tries what the service would need, and throws one `Failure` with all that does not work. It does not open the
 * state, since that would migrate it under the release that is still running.
 */
export async function tryConfiguration(settings: Settled): Promise<void> {
  const { cloud, state, role } = settings;
  const { url } = state;
  const connectors = new Cache<Connector>(1);
  const logins =
    cloud &&
    loginChecks({ config: settings, connector: () => connectors.get('', () => openConnector(cloud)) });
  const outcomes = await runChecks({
    ...logins,
    ...(url && { database: () => tryQueue(url, role === 'api') }),
  });

  const found = new Diagnostics();
  // While Keystone is away, every login fails with the same error.
  const errors = outcomes.get('cloud')
    ? [outcomes.get('cloud'), outcomes.get('database')]
    : outcomes.values();
  for (const error of errors) if (error) found.absorb(error);
  found.throwIfErrors();
}

async function tryQueue(url: string, needsWorker: boolean): Promise<void> {
  const { StackQueue } = await import('./jobs/queue.ts');
  const queue = new StackQueue(url, () => {});
  try {
    await queue.ready();
    if (needsWorker) requireWorker(await queue.consumers());
  } catch (error) {
    if (error instanceof Failure) throw error;
    fail('unreadable-state', `Cannot open the job queue: ${(error as Error).message}.`);
  } finally {
    await queue.close();
  }
}
