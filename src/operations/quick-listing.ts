// `hearth list` imports this file directly, since the folder's index loads the engine and every resource type.
import { readCloudSettings } from '../openstack/settings.ts';
import { openStorage, StateReader, Store } from '../store/index.ts';
import { listStacks, type StackSummary } from './queries/stack-summary.ts';
import { RecentLogins } from './session/recent-logins.ts';
import type { SessionOptions } from './session/session.ts';
import { stateLocation } from './session/state-location.ts';

/** Lists a project's stacks with no login. It finds none unless a recent login has shown which project is meant. */
export async function listWithoutLogin(options: SessionOptions): Promise<StackSummary[]> {
  const { sandbox, cloud, env, pinnedProject } = options;
  if (sandbox) return [];
  const place = stateLocation(options);
  const key = new RecentLogins(place.folder).projectKeyFor(readCloudSettings({ cloud, env }));
  if (!key || (pinnedProject !== undefined && !key.endsWith(`/${pinnedProject}`))) return [];
  const storage = await openStorage(place);
  try {
    const project = (await new StateReader(storage).storedProjectKey(key)) ?? key;
    return await listStacks({ store: new Store(storage, project) });
  } finally {
    await storage.close();
  }
}
