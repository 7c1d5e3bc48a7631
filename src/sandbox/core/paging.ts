import { integer } from './checks.ts';
import { type Call, ok, type Reply, refuse } from './http.ts';
import type { Row } from './table.ts';
import type { World } from './world.ts';

export interface Page<R> {
  readonly rows: readonly R[];
  readonly next?: URL;
}

/**
 * The page of `rows` that `limit` and `marker` ask for. Rows are ordered by id, so no client can rely on
 * their age.
 */
export function page<R extends Row>(world: World, call: Call, rows: R[], lostMarker = 400): Page<R> {
  const marker = call.query.get('marker');
  const asked = integer(0)(call.query.get('limit') ?? 0, 'limit');
  const limit = Math.min(asked || world.rules.pageSize, world.rules.pageSize);

  rows.sort((a, b) => (a.id < b.id ? -1 : 1));
  const start = marker === null ? 0 : rows.findIndex(({ id }) => id === marker) + 1;
  if (marker !== null && start === 0) refuse(lostMarker, `The marker ${marker} could not be found.`);

  const shown = rows.slice(start, start + limit);
  // As on a real cloud, a full page has a link even if nothing follows it.
  const last = shown[limit - 1];
  if (!last) return { rows: shown };
  const next = new URL(call.url);
  next.searchParams.set('marker', last.id);
  return { rows: shown, next };
}

/** A page in the form that Neutron, Nova and Cinder share. */
export function listing<R>(key: string, { rows, next }: Page<R>, show: (row: R) => unknown): Reply {
  return ok({ [key]: rows.map(show), [`${key}_links`]: next && [{ rel: 'next', href: next.href }] });
}
