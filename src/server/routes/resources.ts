import { fail } from '../../document/index.ts';
import type { Member, StackView } from '../../operations/index.ts';
import { NOT_BEGUN, statusText } from '../../state/index.ts';
import { locateResource, locateStack } from '../locate.ts';
import { type Filters, filterIn } from '../paging.ts';
import { type Placed, resourceDetail, resourceSummary, resourcesOf } from '../present/resources.ts';
import { asBoolean, badRequest, bodyOf, count, flag, textIn } from '../request.ts';
import { RESOURCE, type Reply, type Route, STACK, type UserCall } from '../route.ts';

const FILTERS: Filters<Placed> = {
  type: ({ member }) => [member.type, member.record?.type],
  name: ({ member }) => [member.name],
  status: ({ member }) => [
    (member.record?.lastEvent ?? NOT_BEGUN).status,
    statusText(member.record?.lastEvent ?? NOT_BEGUN),
  ],
  action: ({ member }) => [(member.record?.lastEvent ?? NOT_BEGUN).action],
  id: ({ member }) => [member.record?.key],
  physical_resource_id: ({ view, member: { record } }) => [record && view.physicalIdOf(record)],
};

const LIST_QUERY = [...Object.keys(FILTERS), 'nested_depth', 'with_detail'];
const MARK_KEYS = ['mark_unhealthy', 'resource_status_reason'];

export const RESOURCE_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: `${STACK}/resources`,
    summary: "List a stack's resources",
    query: LIST_QUERY,
    access: 'resource:index',
    handle: list,
  },
  {
    method: 'GET',
    path: RESOURCE,
    summary: 'Show a resource, with its attributes',
    query: ['with_attr'],
    access: 'resource:show',
    handle: show,
  },
  {
    method: 'PATCH',
    path: RESOURCE,
    summary: 'Mark a resource as unhealthy, or as healthy again',
    body: MARK_KEYS,
    access: 'resource:mark_unhealthy',
    handle: mark,
  },
];

async function list(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  refuseOthers(call.query.keys(), LIST_QUERY, 'query');
  const present = flag(call, 'with_detail') ? resourceDetail : resourceSummary;
  const all = await resourcesOf(view, count(call, 'nested_depth') ?? 0);
  const resources = all.filter(filterIn(call, FILTERS)).map((one) => present(call, one.view, one.member));
  return { body: { resources: await Promise.all(resources) } };
}

async function show(call: UserCall): Promise<Reply> {
  const { view, member } = await locateResource(call);
  return { body: { resource: await resourceDetail(call, view, member, call.query.getAll('with_attr')) } };
}

async function mark(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  const { name } = await memberWithNameOrId(view, call.params.resource ?? '');
  const body = bodyOf(call);
  refuseOthers(body.keys(), MARK_KEYS, 'body');
  const isUnhealthy =
    asBoolean('mark_unhealthy', body.get('mark_unhealthy')) ??
    badRequest('The body has no "mark_unhealthy".');
  const reason =
    textIn(body, 'resource_status_reason') || `It was marked ${isUnhealthy ? 'unhealthy' : 'healthy'}.`;
  await call.service.intake.executeAtOnce(view, {
    kind: 'mark',
    address: view.addressOf(name),
    isHealthy: !isUnhealthy,
    replaceEvenWithData: isUnhealthy,
    reason,
  });
  return { body: null };
}

/**
 * Finds a resource by its name or its object's id. A monitor that notices a failed server knows only the id.
 */
async function memberWithNameOrId(view: StackView, given: string): Promise<Member> {
  const members = await view.members(await view.records());
  return (
    members.find(({ name }) => name === given) ??
    members.find(({ record }) => record?.phase.id === given) ??
    fail('no-such-resource', `The stack "${view.name}" has no resource "${given}".`)
  );
}

function refuseOthers(keys: Iterable<unknown>, allowed: readonly unknown[], where: string): void {
  const other = [...keys].find((key) => !allowed.includes(key));
  if (other !== undefined) badRequest(`The ${where} may have ${allowed.join(', ')}, but not "${other}".`);
}
