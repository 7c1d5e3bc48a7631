import { type Dict, isDict, type Scalar, type Value } from '../../document/index.ts';
import type { Member, StackView } from '../../operations/index.ts';
import { NOT_BEGUN, statusText } from '../../state/index.ts';
import { objectTypeOf, type Records } from '../../tree/index.ts';
import { resourceReason } from '../protocol.ts';
import type { UserCall } from '../route.ts';
import { heatTime, type Link, resourceUrl, stackUrl } from './links.ts';
import { shownValue } from './stacks.ts';

export interface ResourceSummary {
  readonly resource_name: string;
  readonly logical_resource_id: string;
  readonly physical_resource_id: Value;
  readonly resource_type: string;
  readonly resource_status: string;
  readonly resource_status_reason: string;
  readonly creation_time: string;
  readonly updated_time: string;
  readonly required_by: readonly string[];
  readonly parent_resource: string | undefined;
  readonly links: readonly Link[];
}

export interface ResourceDetail extends ResourceSummary {
  readonly description: string;
  readonly attributes: Dict;
}

/** A resource, and the stack that it is in. */
export interface Placed {
  readonly view: StackView;
  readonly member: Member;
}

/** The resources of a stack, and of those nested in it down to `depth` levels. */
export async function resourcesOf(view: StackView, depth: number, known?: Records): Promise<Placed[]> {
  const records = known ?? (await view.records(depth));
  const placed: Placed[] = [];
  for (const member of await view.members(records)) {
    placed.push({ view, member });
    const nested = depth > 0 && view.nested(member.record);
    if (nested) placed.push(...(await resourcesOf(nested, depth - 1, records)));
  }
  return placed;
}

export function resourceSummary(call: UserCall, view: StackView, member: Member): ResourceSummary {
  const { name, type, record, requiredBy } = member;
  const { createdAt } = record ?? view.owner ?? view.root.record;
  const updatedAt = record?.lastEvent.time ?? view.updatedAt;
  const id = (record && view.physicalIdOf(record)) ?? '';
  const stack = stackUrl(call, view);
  const links = [
    { href: resourceUrl(stack, name), rel: 'self' },
    { href: stack, rel: 'stack' },
  ];
  if (record && id && !objectTypeOf(record))
    links.push({ href: stackUrl(call, view, { id, name: record.physicalName }), rel: 'nested' });
  return {
    resource_name: name,
    logical_resource_id: name,
    physical_resource_id: shownValue(call, { value: id, secret: view.session.secrets.appearIn(id) }),
    resource_type: type,
    resource_status: statusText(record?.lastEvent ?? NOT_BEGUN),
    resource_status_reason: resourceReason(record?.lastEvent ?? NOT_BEGUN),
    creation_time: heatTime(createdAt),
    updated_time: heatTime(record ? updatedAt : createdAt),
    required_by: requiredBy,
    parent_resource: view.owner?.name,
    links,
  };
}

/** @param also Attributes beyond those that the type lists, such as `show`. */
export async function resourceDetail(
  call: UserCall,
  view: StackView,
  member: Member,
  also: readonly string[] = [],
): Promise<ResourceDetail> {
  const readings = member.record ? await view.attributes(member.record, ['show', ...also]) : [];
  const listed = new Map([...readings].map(([name, reading]) => [name, shownValue(call, reading)]));
  const object = listed.get('show');
  if (!also.includes('show')) listed.delete('show');
  // Heat gives the object's own fields, such as its `id`.
  const attributes = new Map<Scalar, Value>([...listed, ...(isDict(object) ? object : [])]);
  return { ...resourceSummary(call, view, member), description: '', attributes };
}
