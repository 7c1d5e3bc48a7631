import { fail } from '../../document/index.ts';
import type { StackView } from '../../operations/index.ts';
import { statusText } from '../../state/index.ts';
import type { RootStack, StackFilter } from '../../store/index.ts';
import type { Records } from '../../tree/index.ts';
import { open } from '../locate.ts';
import {
  type Filters,
  filterIn,
  orderIn,
  PAGING_KEYS,
  pageOf,
  type SortKeys,
  sorted,
  sortKeysIn,
} from '../paging.ts';
import { projectShownTo, stackDetail, stackSummary, stateOf } from '../present/stacks.ts';
import { count, flag } from '../request.ts';
import { PROJECT, type Reply, type Route, type UserCall } from '../route.ts';
import { projectIdOf } from '../status.ts';

/** How many rows to read beyond a page, since some may be filtered out. */
const SPARE_ROWS = 20;
const MOST_ROWS = 1000;

const FILTERS: Filters<StackView> = {
  id: ({ id }) => [id],
  name: ({ name }) => [name],
  stack_name: ({ name }) => [name],
  status: (view) => [stateOf(view).status, statusText(stateOf(view))],
  stack_status: (view) => [stateOf(view).status, statusText(stateOf(view))],
  action: (view) => [stateOf(view).action],
  tenant: ({ root }) => [projectIdOf(root)],
  username: ({ root }) => [root.owner?.userName],
  owner_id: ({ owner }) => [owner?.parentId],
};

const QUERY = [
  ...PAGING_KEYS,
  ...Object.keys(FILTERS),
  ...['tags', 'tags_any', 'not_tags', 'not_tags_any'],
  ...['show_deleted', 'show_nested', 'show_hidden', 'with_count', 'global_tenant'],
];

export const STACK_LIST_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: `${PROJECT}/stacks`,
    summary: 'List stacks',
    query: QUERY,
    access: 'stacks:index',
    handle: (call) => list(call, async (view) => stackSummary(call, view)),
  },
  {
    method: 'GET',
    path: `${PROJECT}/stacks/detail`,
    summary: 'List stacks with their parameters and outputs',
    query: QUERY,
    access: 'stacks:detail',
    handle: listInDetail,
  },
];

const SORT_KEYS: SortKeys<StackView> = {
  stack_name: ({ name }) => name,
  stack_status: (view) => stateOf(view).status,
  creation_time: createdAt,
  updated_time: ({ updatedAt }) => updatedAt,
};

async function list(call: UserCall, present: (view: StackView) => Promise<object>): Promise<Reply> {
  const passes = filterIn(call, FILTERS);
  const isWanted = (view: StackView): boolean => passes(view) && hasWantedTags(call, view);
  const all = isPlainPage(call) ? undefined : await visibleStacks(call);
  const page = all
    ? pageOf(call, inOrder(call, await withMarker(call, all)), isWanted)
    : await plainPage(call, isWanted);

  const stacks = page.map(async (view) => ({
    ...(await present(view)),
    project: projectShownTo(call, view),
  }));
  const last = page.length === count(call, 'limit') ? page.at(-1) : undefined;
  const body = {
    stacks: await Promise.all(stacks),
    count: flag(call, 'with_count') ? all?.filter(isWanted).length : undefined,
    links: last && [{ rel: 'next', href: urlAfter(call, last) }],
  };
  return { body };
}

/**
 * Whether the request is for a page of root stacks in the order of their creation, which needs no reading of
 * them all.
 */
function isPlainPage(call: UserCall): boolean {
  const isByAge = sortKeysIn(call, SORT_KEYS).every((key) => key === createdAt);
  return isByAge && !flag(call, 'show_nested') && !flag(call, 'with_count');
}

async function plainPage(call: UserCall, isWanted: (view: StackView) => boolean): Promise<StackView[]> {
  const limit = count(call, 'limit') ?? Number.POSITIVE_INFINITY;
  const [name, ...otherNames] = call.query.getAll('name');
  const filter = {
    ...visibleTo(call),
    name: otherNames.length > 0 || flag(call, 'show_deleted') ? undefined : name,
  };
  const after = (await markedStack(call))?.root.record;
  const stretch = { order: orderIn(call), after, limit: Math.min(limit + SPARE_ROWS, MOST_ROWS) };
  const page: StackView[] = [];
  for await (const root of call.service.stateReader.stacksByAge(filter, stretch)) {
    if (page.length >= limit) break;
    const view = listedView(call, root);
    if (view && isWanted(view)) page.push(view);
  }
  return page;
}

/** As in Heat, an administrator sees every project's stacks without asking. */
function listsAllProjects(call: UserCall): boolean {
  if (!flag(call, 'global_tenant')) return call.rights.isAdmin;
  call.rights.require('stacks:global_index');
  return true;
}

/** The right to list other projects' stacks is no right to read their parameters and outputs. */
function listInDetail(call: UserCall): Promise<Reply> {
  if (listsAllProjects(call) && !call.rights.isAdmin)
    fail('forbidden', "Only an administrator may list other projects' stacks in detail.");
  return list(call, (view) => stackDetail(call, view, { outputs: true }));
}

function listedView(call: UserCall, root: RootStack): StackView | undefined {
  return open(call, { root, owners: [] }, listsAllProjects(call))?.view;
}

function visibleTo(call: UserCall): StackFilter {
  const project = listsAllProjects(call) ? undefined : call.session.store.project;
  return { project, withDeleted: flag(call, 'show_deleted') };
}

async function visibleStacks(call: UserCall): Promise<StackView[]> {
  const entries = await call.service.stateReader.stacks(visibleTo(call));
  const roots = entries.flatMap((root) => listedView(call, root) ?? []);
  if (!flag(call, 'show_nested')) return roots;
  const trees = roots.map(async (view) => treeOf(view, await view.records(Number.POSITIVE_INFINITY)));
  return (await Promise.all(trees)).flat();
}

function treeOf(view: StackView, records: Records): StackView[] {
  const nested = records.inStack(view.id).flatMap((record) => view.nested(record) ?? []);
  return [view, ...nested.flatMap((inner) => treeOf(inner, records))];
}

/**
 * Adds the marker's stack to the list. It may have been deleted since the last page, but still marks the
 * position.
 */
async function withMarker(call: UserCall, listed: readonly StackView[]): Promise<StackView[]> {
  const marked = await markedStack(call);
  return marked && !listed.some(({ id }) => id === marked.id) ? [...listed, marked] : [...listed];
}

async function markedStack(call: UserCall): Promise<StackView | undefined> {
  const marker = call.query.get('marker');
  const root = marker ? await call.service.stateReader.stack(marker) : undefined;
  return root && listedView(call, root);
}

function hasWantedTags(call: UserCall, { owner, root }: StackView): boolean {
  const has = (tag: string): boolean => !owner && root.record.tags.includes(tag);
  const passes = (name: string, test: (tags: string[]) => boolean): boolean => {
    const given = call.query.get(name);
    return !given || test(given.split(','));
  };
  return (
    (flag(call, 'show_hidden') || !call.service.config.hiddenTags.some(has)) &&
    passes('tags', (tags) => tags.every(has)) &&
    passes('tags_any', (tags) => tags.some(has)) &&
    passes('not_tags', (tags) => !tags.every(has)) &&
    passes('not_tags_any', (tags) => !tags.some(has))
  );
}

function inOrder(call: UserCall, views: StackView[]): StackView[] {
  views.sort((left, right) => createdAt(left) - createdAt(right) || left.id.localeCompare(right.id));
  return sorted(call, orderIn(call) === 'asc' ? views : views.reverse(), SORT_KEYS);
}

function createdAt({ owner, root }: StackView): number {
  return (owner ?? root.record).createdAt;
}

function urlAfter({ url }: UserCall, { id }: StackView): string {
  const next = new URL(url);
  next.searchParams.set('marker', id);
  return next.href;
}
