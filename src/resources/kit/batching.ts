import DataLoader from 'dataloader';
import type { Cloud, Route, Service } from '../../openstack/index.ts';

/** As many ids as fit in a URL that every proxy takes. */
const IDS_PER_LISTING = 100;

/** About as many objects as a service lists in the time that it takes to show one. */
const LISTED_PER_READ = 10;

type Read<Answer> = (cloud: Cloud, id: string) => Promise<Answer>;

interface Reader<Live> {
  one: Read<Live>;
  /** Lists these objects in few calls. It may list others, and may miss any. */
  many(cloud: Cloud, ids: readonly string[]): Promise<readonly Live[]>;
}

/** Reads objects by id, with one listing for all that are asked for together. Nothing is remembered. */
export function batched<Live extends { readonly id: string }>({ one, many }: Reader<Live>): Read<Live> {
  const read = inRounds<Live | undefined>(async (cloud, ids) => {
    if (ids.length === 1) return Promise.all(ids.map((id) => one(cloud, id)));
    const byId = new Map((await many(cloud, ids)).map((live) => [live.id, live]));
    return ids.map((id) => byId.get(id));
  });
  // A listing may miss an object, so only the object's own route can say that it is gone.
  return async (cloud, id) => (await read(cloud, id)) ?? one(cloud, id);
}

/**
 * Reads the objects that belong to another, such as a server's ports, with one listing for all the owners that
 * are asked about together.
 */
export function batchedByOwner<Live>(
  list: (cloud: Cloud, owners: readonly string[]) => Promise<readonly Live[]>,
  ownerOf: (live: Live) => unknown,
): Read<Live[]> {
  return inRounds(async (cloud, owners) => {
    const byOwner = new Map<unknown, Live[]>(owners.map((owner) => [owner, []]));
    for (const live of await listByIds(owners, (some) => list(cloud, some)))
      byOwner.get(ownerOf(live))?.push(live);
    return [...byOwner.values()];
  });
}

/** For a listing that takes ids as a filter: lists any number of them, in as many calls as their URLs need. */
export async function listByIds<Live>(
  ids: readonly string[],
  list: (ids: readonly string[]) => Promise<readonly Live[]>,
): Promise<Live[]> {
  const listings: Promise<readonly Live[]>[] = [];
  for (let start = 0; start < ids.length; start += IDS_PER_LISTING)
    listings.push(list(ids.slice(start, start + IDS_PER_LISTING)));
  return (await Promise.all(listings)).flat();
}

/**
 * For a listing that takes no ids: reads its pages, which begin with the newest objects, until the wanted ones
 * are found or it is cheaper to read the rest one by one.
 */
export async function listNewest<Live extends { readonly id: string }>(
  service: Service,
  [plural, ...rest]: readonly [string, ...Route],
  ids: readonly string[],
  microversion?: string,
): Promise<Live[]> {
  const missing = new Set(ids);
  const found: Live[] = [];
  let unwanted = 0;
  const query = { limit: ids.length + LISTED_PER_READ };
  for await (const page of service.pages<Live>([plural, ...rest], plural, {
    query,
    ...(microversion && { microversion }),
  })) {
    for (const live of page) {
      if (missing.delete(live.id)) found.push(live);
      else unwanted++;
    }
    if (missing.size <= 1 || unwanted >= missing.size * LISTED_PER_READ) break;
  }
  return found;
}

/**
 * Answers reads in rounds. While one round waits for the cloud, new reads gather for the next, so a slow cloud
 * gets fewer calls and no answer is older than its question.
 * @param readAll Gives an answer for each id, in order.
 */
function inRounds<Answer>(
  readAll: (cloud: Cloud, ids: readonly string[]) => Promise<readonly Answer[]>,
): Read<Answer> {
  const loaders = new WeakMap<Cloud, DataLoader<string, Answer>>();

  function loaderFor(cloud: Cloud): DataLoader<string, Answer> {
    let lastRound: Promise<unknown> = Promise.resolve();
    async function readRound(ids: readonly string[]): Promise<Answer[]> {
      const distinct = [...new Set(ids)];
      const round = readAll(cloud, distinct);
      lastRound = Promise.allSettled([round]);
      const byId = new Map((await round).map((answer, index) => [distinct[index], answer]));
      return ids.map((id) => byId.get(id) as Answer);
    }
    return new DataLoader(readRound, {
      cache: false,
      batchScheduleFn: (begin) => lastRound.then(() => setImmediate(begin)),
    });
  }

  return (cloud, id) => {
    const loader = loaders.get(cloud) ?? loaderFor(cloud);
    loaders.set(cloud, loader);
    return loader.load(id);
  };
}
