import type { StackView } from '../operations/index.ts';
import { statusText } from '../state/index.ts';
import {
  type ListingField,
  type ListingOrder,
  type ListingQuery,
  listingCandidates,
  type RootStack,
  type TagTest,
} from '../store/index.ts';
import type { Records } from '../tree/index.ts';
import { open, placeWithId } from './locate.ts';
import { orderIn, PAGING_KEYS, sortKeysIn } from './paging.ts';
import { stateOf } from './present/stacks.ts';
import { count, flag } from './request.ts';
import type { UserCall } from './route.ts';
import { projectIdOf } from './status.ts';

const FILTERS: Readonly<Record<string, ListingField>> = {
  id: 'id',
  name: 'name',
  stack_name: 'name',
  status: 'status',
  stack_status: 'status',
  action: 'action',
  tenant: 'projectId',
  username: 'ownerName',
  owner_id: 'parentId',
};

const TAG_FILTERS: Readonly<Record<string, Omit<TagTest, 'tags'>>> = {
  tags: { has: 'every', isWanted: true },
  tags_any: { has: 'some', isWanted: true },
  not_tags: { has: 'every', isWanted: false },
  not_tags_any: { has: 'some', isWanted: false },
};

const SORT_KEYS: Readonly<Record<string, ListingOrder>> = {
  stack_name: 'name',
  stack_status: 'status',
  creation_time: 'created_at',
  updated_time: 'updated_at',
};

export const LISTING_KEYS = [
  ...PAGING_KEYS,
  ...Object.keys(FILTERS),
  ...Object.keys(TAG_FILTERS),
  ...['show_deleted', 'show_nested', 'show_hidden', 'with_count', 'global_tenant'],
];

const VALUES_OF: Readonly<Record<ListingField, (view: StackView) => readonly unknown[]>> = {
  id: ({ id }) => [id],
  name: ({ name }) => [name],
  status: (view) => [stateOf(view).status, statusText(stateOf(view))],
  action: (view) => [stateOf(view).action],
  projectId: ({ root }) => [projectIdOf(root)],
  ownerName: ({ root }) => [root.owner?.userName],
  parentId: ({ owner }) => [owner?.parentId],
};

type SortValues = NonNullable<ListingQuery['after']>;

/** The page of stacks that a request asks for and, with `with_count`, how many there are on all pages. */
export async function stackPage(call: UserCall): Promise<{ page: StackView[]; total: number | undefined }> {
  const query = await queryOf(call);
  const candidates = await listingCandidates(call.service.storage, query);
  const wantedIn = async (
    roots: readonly RootStack[],
    mayNest: (id: string) => boolean,
  ): Promise<StackView[]> => (await viewsOf(call, roots, mayNest)).filter((view) => isWanted(view, query));
  const judged = await wantedIn(candidates.roots, (id) => candidates.nesting.has(id));
  const unjudged = await wantedIn(candidates.unjudged, () => query.withNested);

  const { after, limit } = query;
  const page = [...judged, ...unjudged]
    .map((view) => ({ view, values: sortValuesOf(view) }))
    .filter(({ values }) => !after || compare(values, after, query) > 0)
    .sort((left, right) => compare(left.values, right.values, query))
    .slice(0, limit)
    .map(({ view }) => view);
  return { page, total: candidates.count === undefined ? undefined : candidates.count + unjudged.length };
}

/** As in Heat, an administrator sees every project's stacks without asking. */
export function listsAllProjects(call: UserCall): boolean {
  if (!flag(call, 'global_tenant')) return call.rights.isAdmin;
  call.rights.require('stacks:global_index');
  return true;
}

async function queryOf(call: UserCall): Promise<ListingQuery> {
  const { query, session, service } = call;
  // The marker's stack may have been deleted since the last page, and still marks the position.
  const marker = query.get('marker');
  const marked = marker ? open(call, await placeWithId(service, marker), listsAllProjects(call)) : undefined;
  return {
    project: listsAllProjects(call) ? undefined : session.store.project,
    withDeleted: flag(call, 'show_deleted'),
    withNested: flag(call, 'show_nested'),
    withCount: flag(call, 'with_count'),
    fields: Object.entries(FILTERS)
      .filter(([name]) => query.has(name))
      .map(([name, field]) => [field, query.getAll(name)]),
    tagTests: tagTestsOf(call),
    sortBy: sortKeysIn(call, SORT_KEYS),
    order: orderIn(call),
    after: marked && sortValuesOf(marked.view),
    limit: count(call, 'limit'),
  };
}

function tagTestsOf(call: UserCall): TagTest[] {
  const tests = Object.entries(TAG_FILTERS).flatMap(([name, test]): TagTest[] => {
    const given = call.query.get(name);
    return given ? [{ ...test, tags: given.split(',') }] : [];
  });
  const { hiddenTags } = call.service.config;
  if (hiddenTags.length === 0 || flag(call, 'show_hidden')) return tests;
  return [...tests, { tags: hiddenTags, has: 'some', isWanted: false }];
}

async function viewsOf(
  call: UserCall,
  roots: readonly RootStack[],
  mayNest: (id: string) => boolean,
): Promise<StackView[]> {
  const views = roots.flatMap((root) => open(call, { root, owners: [] }, listsAllProjects(call))?.view ?? []);
  const trees = views.map(async (view) =>
    mayNest(view.id) ? treeOf(view, await view.records(Number.POSITIVE_INFINITY)) : [view],
  );
  return (await Promise.all(trees)).flat();
}

function treeOf(view: StackView, records: Records): StackView[] {
  const nested = records.inStack(view.id).flatMap((record) => view.nested(record) ?? []);
  return [view, ...nested.flatMap((inner) => treeOf(inner, records))];
}

function isWanted(view: StackView, { fields, tagTests }: ListingQuery): boolean {
  const own = view.owner ? [] : view.root.record.tags;
  return (
    fields.every(([field, values]) => values.some((value) => VALUES_OF[field](view).includes(value))) &&
    tagTests.every((test) => test.tags[test.has]((tag) => own.includes(tag)) === test.isWanted)
  );
}

function sortValuesOf(view: StackView): SortValues {
  const { id, name, owner, root, updatedAt } = view;
  const { createdAt } = owner ?? root.record;
  return { id, name, status: stateOf(view).status, created_at: createdAt, updated_at: updatedAt };
}

function compare(left: SortValues, right: SortValues, { sortBy, order }: ListingQuery): number {
  const key = ([...sortBy, 'created_at', 'id'] as const).find((one) => left[one] !== right[one]);
  if (!key) return 0;
  return left[key] < right[key] === (order === 'asc') ? -1 : 1;
}
