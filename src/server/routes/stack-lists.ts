import { fail } from '../../document/index.ts';
import type { StackView } from '../../operations/index.ts';
import { projectShownTo, stackDetail, stackSummary } from '../present/stacks.ts';
import { count } from '../request.ts';
import { PROJECT, type Reply, type Route, type UserCall } from '../route.ts';
import { LISTING_KEYS, listsAllProjects, stackPage } from '../stack-page.ts';

export const STACK_LIST_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: `${PROJECT}/stacks`,
    summary: 'List stacks',
    query: LISTING_KEYS,
    access: 'stacks:index',
    handle: (call) => list(call, async (view) => stackSummary(call, view)),
  },
  {
    method: 'GET',
    path: `${PROJECT}/stacks/detail`,
    summary: 'List stacks with their parameters and outputs',
    query: LISTING_KEYS,
    access: 'stacks:detail',
    handle: listInDetail,
  },
];

async function list(call: UserCall, present: (view: StackView) => Promise<object>): Promise<Reply> {
  const { page, total } = await stackPage(call);
  const stacks = page.map(async (view) => ({
    ...(await present(view)),
    project: projectShownTo(call, view),
  }));
  const last = page.length === count(call, 'limit') ? page.at(-1) : undefined;
  const body = {
    stacks: await Promise.all(stacks),
    count: total,
    links: last && [{ rel: 'next', href: urlAfter(call, last) }],
  };
  return { body };
}

/** The right to list other projects' stacks is no right to read their parameters and outputs. */
function listInDetail(call: UserCall): Promise<Reply> {
  if (listsAllProjects(call) && !call.rights.isAdmin)
    fail('forbidden', "Only an administrator may list other projects' stacks in detail.");
  return list(call, (view) => stackDetail(call, view, { outputs: true }));
}

function urlAfter({ url }: UserCall, { id }: StackView): string {
  const next = new URL(url);
  next.searchParams.set('marker', id);
  return next.href;
}
