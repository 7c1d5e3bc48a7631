import { EMPTY_DICT } from '../../document/index.ts';
import { type Member, metadataFor, type StackView } from '../../operations/index.ts';
import type { StackName } from '../../state/index.ts';
import { NOT_BEGUN, statusText } from '../../state/index.ts';
import type { HeatEvent } from '../present/events.ts';
import { heatTime } from '../present/links.ts';
import { resourceSummary } from '../present/resources.ts';
import { shownOutputs, stackDetail, stackSummary } from '../present/stacks.ts';
import { resourceReason } from '../protocol.ts';
import type { UserCall } from '../route.ts';
import { projectIdOf } from '../status.ts';

export function stackArn(projectId: string, { name, id }: StackName): string {
  return `arn:openstack:heat::${projectId}:stacks/${name}/${id}`;
}

export function identityOf(view: StackView): { readonly StackId: string; readonly StackName: string } {
  return { StackId: stackArn(projectIdOf(view.root), view), StackName: view.name };
}

export function listedStack(call: UserCall, view: StackView): object {
  const stack = stackSummary(call, view);
  return {
    ...identityOf(view),
    StackStatus: stack.stack_status,
    StackStatusReason: stack.stack_status_reason,
    TemplateDescription: stack.description,
    CreationTime: stack.creation_time,
    LastUpdatedTime: stack.updated_time ?? undefined,
  };
}

export async function describedStack(call: UserCall, view: StackView): Promise<object> {
  const stack = await stackDetail(call, view, { outputs: false });
  return {
    ...identityOf(view),
    StackStatus: stack.stack_status,
    StackStatusReason: stack.stack_status_reason,
    Description: stack.description,
    CreationTime: stack.creation_time,
    LastUpdatedTime: stack.updated_time ?? undefined,
    DisableRollback: stack.disable_rollback,
    TimeoutInMinutes: stack.timeout_mins ?? undefined,
    Capabilities: [],
    NotificationARNs: [],
    Parameters: [...stack.parameters].map(([ParameterKey, ParameterValue]) => ({
      ParameterKey,
      ParameterValue,
    })),
    Outputs: (view.root.record.deletedAt === undefined ? await shownOutputs(call, view) : []).map(
      (output) => ({
        Description: output.description,
        OutputKey: output.output_key,
        OutputValue: output.output_value,
      }),
    ),
  };
}

export function describedEvent(view: StackView, event: HeatEvent): object {
  return {
    ...identityOf(view),
    EventId: event.id,
    LogicalResourceId: event.name,
    PhysicalResourceId: event.physicalId ?? '',
    ResourceProperties: '{}',
    ResourceStatus: statusText(event),
    ResourceStatusReason: event.reason,
    ResourceType: event.type,
    Timestamp: heatTime(event.time),
  };
}

/** @param timeKey The key for the time of the last change, which differs from action to action. */
export function listedResource(call: UserCall, view: StackView, member: Member, timeKey: string): object {
  const { physical_resource_id, updated_time } = resourceSummary(call, view, member);
  return { ...resourceFacts(member), PhysicalResourceId: physical_resource_id, [timeKey]: updated_time };
}

/** Describes one resource. It takes no user, since guests ask for it too. */
export async function resourceDetail(view: StackView, member: Member, showSecrets: boolean): Promise<object> {
  const { record } = member;
  const id = (record && view.physicalIdOf(record)) ?? '';
  return {
    ...identityOf(view),
    ...resourceFacts(member),
    Description: '',
    PhysicalResourceId: showSecrets ? id : view.session.secrets.redact(id),
    LastUpdatedTimestamp: heatTime(record?.lastEvent.time ?? view.root.record.updatedAt),
    Metadata: record ? await metadataFor(view, record, showSecrets) : EMPTY_DICT,
  };
}

function resourceFacts({ name, type, record }: Member): object {
  return {
    LogicalResourceId: name,
    ResourceType: type,
    ResourceStatus: statusText(record?.lastEvent ?? NOT_BEGUN),
    ResourceStatusReason: resourceReason(record?.lastEvent ?? NOT_BEGUN),
  };
}
