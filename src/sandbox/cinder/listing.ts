import { metadata } from '../core/checks.ts';
import { type Call, type Routes, refuse } from '../core/http.ts';
import { listing, page } from '../core/paging.ts';
import { type Filter, type Row, select, type Table } from '../core/table.ts';
import type { World } from '../core/world.ts';
import type { Metadata } from '../rows/metadata.ts';

interface Listed extends Row {
  readonly name: string | null;
  readonly metadata: Metadata;
}

const byMetadata = (row: { readonly metadata: Metadata }): string[] =>
  Object.entries(row.metadata).map((entry) => JSON.stringify(entry));

function metadataFilters<R extends Listed>({ query }: Call): Filter<R>[] {
  let wanted: unknown;
  try {
    wanted = JSON.parse(query.get('metadata') ?? '{}');
  } catch {
    refuse(400, 'The metadata filter is not valid JSON.');
  }
  return byMetadata({ metadata: metadata(wanted, 'metadata') }).map((key) => ({
    index: byMetadata,
    keys: [key],
  }));
}

interface Listing<R extends Listed> {
  readonly path: string;
  readonly filters: readonly (keyof R & string)[];
  table(world: World): Table<R>;
  show(world: World, row: R, call: Call): object;
  /** A row's form in the short listing, if that has more than an id and a name. */
  brief?(row: R): object;
}

/** The routes of the short listing and of the detailed one. */
export function listingRoutes<R extends Listed>(kind: Listing<R>): Routes {
  const matches = (world: World, call: Call): R[] => {
    const filters = kind.filters
      .filter((key) => call.query.has(key))
      .map((key) => ({ index: key, keys: call.query.getAll(key) }));
    return select(kind.table(world), [...filters, ...metadataFilters<R>(call)]);
  };
  const brief = kind.brief ?? (({ id, name }: R): object => ({ id, name, links: [] }));
  return {
    [`GET ${kind.path}`]: (world, call) =>
      listing(kind.path, page(world, call, matches(world, call), 404), brief),
    [`GET ${kind.path}/detail`]: (world, call) =>
      listing(kind.path, page(world, call, matches(world, call), 404), (row) => kind.show(world, row, call)),
  };
}
