import { Failure } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';

interface Usage {
  /** Negative if there is no limit. */
  readonly limit: number;
  readonly used?: number;
  readonly in_use?: number;
  readonly reserved?: number;
}

/** Nova and Cinder put the project's id among the usages. */
type Usages = Readonly<Record<string, Usage | string>>;
type QuotaReply = { readonly quota?: Usages; readonly quota_set?: Usages };

const READERS: Readonly<Record<string, (cloud: Cloud, project: string) => Promise<QuotaReply>>> = {
  network: ({ network }, project) => network.get(['quotas', project, 'details'], { optional: true }),
  compute: ({ compute }, project) => compute.get(['os-quota-sets', project, 'detail'], { optional: true }),
  volume: ({ volume }, project) =>
    volume.get(['os-quota-sets', project], { query: { usage: true }, optional: true }),
};

export const QUOTA_SERVICES = Object.keys(READERS);

/** What is left of each of the project's quotas, such as `network.port`. Unlimited and unreadable ones are left out. */
export async function freeQuota(cloud: Cloud, keys: Iterable<string>): Promise<Record<string, number>> {
  const wanted = new Set(keys);
  const services = QUOTA_SERVICES.filter((service) =>
    [...wanted].some((key) => key.startsWith(`${service}.`)),
  );
  const free = await Promise.all(services.map((service) => freeIn(cloud, service)));
  return Object.fromEntries(free.flatMap((quotas) => quotas ?? []).filter(([key]) => wanted.has(key)));
}

/** What is left of one service's limited quotas. `undefined` if they cannot be read. */
export async function freeIn(cloud: Cloud, service: string): Promise<[string, number][] | undefined> {
  return (await limitedIn(cloud, service))?.map(([key, usage]) => {
    const taken = (usage.used ?? usage.in_use ?? 0) + (usage.reserved ?? 0);
    return [key, Math.max(0, usage.limit - taken)];
  });
}

/** The limits of one service's quotas. Unlimited and unreadable ones are left out. */
export async function limitsIn(cloud: Cloud, service: string): Promise<[string, number][]> {
  return ((await limitedIn(cloud, service)) ?? []).map(([key, { limit }]) => [key, limit]);
}

async function limitedIn(cloud: Cloud, service: string): Promise<[string, Usage][] | undefined> {
  const answer = await READERS[service]?.(cloud, cloud.identity.projectId).catch((error: unknown) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
  if (!answer) return undefined;
  return Object.entries(answer.quota ?? answer.quota_set ?? {}).flatMap(([name, usage]) =>
    typeof usage === 'object' && usage.limit >= 0 ? [[`${service}.${name}`, usage]] : [],
  );
}
