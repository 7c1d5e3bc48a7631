import { badRequest, count } from './request.ts';
import type { Call } from './route.ts';

export const PAGING_KEYS = ['limit', 'marker', 'sort_keys', 'sort_dir'];

export type Order = 'asc' | 'desc';

/** For each of a list's `sort_keys`, the value of an item to sort by. */
export type SortKeys<T> = Readonly<Record<string, (item: T) => string | number>>;

/**
 * For each of a list's filters, the values of an item to compare. An item passes if any of its values does.
 */
export type Filters<T> = Readonly<Record<string, (item: T) => readonly unknown[]>>;

/** The direction of a list's order. With no `sort_keys`, the newest comes first. */
export function orderIn({ query }: Call): Order {
  const order = query.get('sort_dir')?.toLowerCase() ?? (query.has('sort_keys') ? 'asc' : 'desc');
  return order === 'asc' || order === 'desc' ? order : badRequest('"sort_dir" must be asc or desc.');
}

/** The sort keys that the query names. As in Heat, an unknown key is ignored. */
export function sortKeysIn<Key>({ query }: Call, keys: Readonly<Record<string, Key>>): Key[] {
  const named = query.getAll('sort_keys').flatMap((names) => names.split(','));
  return named.flatMap((name) => (Object.hasOwn(keys, name) && keys[name]) || []);
}

/** Sorts items as the query asks. Ties keep their order. */
export function sorted<T>(call: Call, items: Iterable<T>, keys: SortKeys<T>): T[] {
  const measures = sortKeysIn(call, keys);
  const sign = orderIn(call) === 'asc' ? 1 : -1;
  return [...items].sort((left, right) => {
    const measure = measures.find((one) => one(left) !== one(right));
    if (!measure) return 0;
    return measure(left) < measure(right) ? -sign : sign;
  });
}

/**
 * The test that the query's filters make. A filter that is given several times lets any of its values pass.
 */
export function filterIn<T>({ query }: Call, filters: Filters<T>): (item: T) => boolean {
  const given = Object.entries(filters).filter(([name]) => query.has(name));
  return (item) =>
    given.every(([name, valuesOf]) => query.getAll(name).some((value) => valuesOf(item).includes(value)));
}

/**
 * Up to `limit` items that follow the `marker` and are wanted. As in Heat, a marker that is not among the
 * items counts as none.
 */
export function pageOf<T extends { readonly id: string }>(
  call: Call,
  items: Iterable<T>,
  isWanted: (item: T) => boolean,
): T[] {
  const limit = count(call, 'limit') ?? Number.POSITIVE_INFINITY;
  let marker = call.query.get('marker');
  let page: T[] = [];
  for (const item of items) {
    if (item.id === marker) [page, marker] = [[], null];
    else if (page.length < limit && isWanted(item)) page.push(item);
    if (!marker && page.length >= limit) break;
  }
  return page;
}
