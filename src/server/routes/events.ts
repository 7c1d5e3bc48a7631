import { EMPTY_DICT, fail, type Value } from '../../document/index.ts';
import type { StackView } from '../../operations/index.ts';
import { locateStack } from '../locate.ts';
import { type Filters, filterIn, orderIn, PAGING_KEYS, pageOf, sorted } from '../paging.ts';
import { eventSummary, eventsOf, type HeatEvent } from '../present/events.ts';
import { shownProperties } from '../present/properties.ts';
import { count } from '../request.ts';
import { RESOURCE, type Reply, type Route, STACK, type UserCall } from '../route.ts';

const FILTERS: Filters<HeatEvent> = {
  resource_status: ({ status }) => [status],
  resource_action: ({ action }) => [action],
  resource_name: ({ name }) => [name],
  resource_type: ({ type }) => [type],
};

const QUERY = [...PAGING_KEYS, ...Object.keys(FILTERS), 'nested_depth'];

export const EVENT_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: `${STACK}/events`,
    summary: "List a stack's events",
    query: QUERY,
    access: 'events:index',
    handle: list,
  },
  {
    method: 'GET',
    path: `${RESOURCE}/events`,
    summary: "List a resource's events",
    query: QUERY,
    access: 'events:index',
    handle: list,
  },
  {
    method: 'GET',
    path: `${RESOURCE}/events/:event`,
    summary: 'Show one event',
    access: 'events:show',
    handle: show,
  },
];

async function list(call: UserCall): Promise<Reply> {
  const { query, params } = call;
  const { view } = await locateStack(call);
  const depth = count(call, 'nested_depth');
  // Events are stored in the order of their times, so only sorting by another key needs to read them all.
  const byType = query.getAll('sort_keys').some((keys) => keys.includes('resource_type'));
  const marker = query.get('marker') ?? undefined;
  const inTime = await eventsOf(view, { order: orderIn(call), depth, near: byType ? undefined : marker });
  const all = byType ? sorted(call, inTime, { resource_type: ({ type }) => type }) : inTime;

  const passes = filterIn(call, FILTERS);
  const page = pageOf(call, all, (event) => passes(event) && event.name === (params.resource ?? event.name));
  if (params.resource !== undefined && page.length === 0 && !marker)
    fail('no-such-event', `The stack "${view.name}" has no such events of "${params.resource}".`);
  return { body: { events: page.map((event) => eventSummary(call, view, event, Boolean(depth))) } };
}

async function show(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  const { resource, event: id } = call.params;
  for (const event of await eventsOf(view, { order: 'asc', near: id })) {
    if (event.id !== id || event.name !== resource) continue;
    const detail = { resource_type: event.type, resource_properties: await propertiesFor(view, event) };
    return { body: { event: { ...eventSummary(call, view, event), ...detail } } };
  }
  return fail('no-such-event', `"${resource}" has no event "${id}".`);
}

/**
 * The properties to show with an event. Events store none, so these are the object's present ones, if it
 * still exists.
 */
async function propertiesFor(view: StackView, { name, physicalId }: HeatEvent): Promise<Value> {
  const record = (await view.member(name))?.record;
  if (!record || record.phase.id !== (physicalId ?? record.phase.id)) return EMPTY_DICT;
  // A record that may lack secrecy marks is searched for the secrets of the whole tree, so the tree must be
  // read first.
  if (record.mayLackMarks) await view.whole();
  return shownProperties(record.properties, view.session.secrets.secrecyOf(record));
}
