import DataLoader from 'dataloader';
import type { Cloud } from '../../openstack/index.ts';

/** As many ids as fit in a URL that every proxy takes. */
const IDS_PER_LISTING = 100;

/** How many more objects to list than are wanted, where a listing cannot be narrowed to ids. */
export const EXTRA_LISTED = 10;

interface Reader<Live> {
  one(cloud: Cloud, id: string): Promise<Live>;
  /** Makes one call that is likely to list these objects. It may list others, and may miss any. */
  many(cloud: Cloud, ids: readonly string[]): Promise<readonly Live[]>;
}

/** Reads objects by id, with one listing for all that are asked for in the same moment. Nothing is remembered. */
export function batched<Live extends { readonly id: string }>(reader: Reader<Live>): Reader<Live>['one'] {
  const loaders = new WeakMap<Cloud, DataLoader<string, Live | undefined>>();

  async function list(cloud: Cloud, ids: readonly string[]): Promise<(Live | undefined)[]> {
    const distinct = [...new Set(ids)];
    const listed = distinct.length > 1 ? await reader.many(cloud, distinct) : [];
    const byId = new Map(listed.map((live) => [live.id, live]));
    return ids.map((id) => byId.get(id));
  }

  return async (cloud, id) => {
    const options = { cache: false, maxBatchSize: IDS_PER_LISTING, batchScheduleFn: setImmediate };
    const loader =
      loaders.get(cloud) ?? new DataLoader((ids: readonly string[]) => list(cloud, ids), options);
    loaders.set(cloud, loader);
    // A listing may miss an object, so only the object's own route can say that it is gone.
    return (await loader.load(id)) ?? reader.one(cloud, id);
  };
}
