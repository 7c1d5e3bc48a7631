import { type Dict, dict, fail, parseJsonValue } from '../../document/index.ts';
import { type Member, type StackView, templateOf } from '../../operations/index.ts';
import { noteStack } from '../audit.ts';
import { findStack, open, placeWithId } from '../locate.ts';
import { eventsOf } from '../present/events.ts';
import { resourcesOf } from '../present/resources.ts';
import { badRequest } from '../request.ts';
import type { UserCall } from '../route.ts';
import { validateRequest } from '../routes/validate.ts';
import { specToCreate, specToUpdate } from '../stack-specs.ts';
import {
  describedEvent,
  describedStack,
  identityOf,
  listedResource,
  listedStack,
  resourceDetail,
  stackArn,
} from './shapes.ts';

type Arguments = URLSearchParams;

/** The policy's rule for an action is `cloudformation:` and its name. */
export type Action = (call: UserCall, given: Arguments) => Promise<unknown>;

export const ACTIONS: ReadonlyMap<string, Action> = new Map<string, Action>([
  ['ListStacks', listStacks],
  ['DescribeStacks', describeStacks],
  ['DescribeStackEvents', describeStackEvents],
  ['DescribeStackResource', describeStackResource],
  ['DescribeStackResources', describeStackResources],
  ['ListStackResources', listStackResources],
  ['GetTemplate', getTemplate],
  // Heat has no prices either, and gives this address.
  ['EstimateTemplateCost', async () => ({ Url: 'http://en.wikipedia.org/wiki/Gratis' })],
  ['ValidateTemplate', validateTemplate],
  ['CreateStack', createStack],
  ['UpdateStack', updateStack],
  ['CancelUpdateStack', cancelUpdateStack],
  ['DeleteStack', deleteStack],
]);

async function listStacks(call: UserCall): Promise<object> {
  return { StackSummaries: (await ownStacks(call)).map((view) => listedStack(call, view)) };
}

async function describeStacks(call: UserCall, given: Arguments): Promise<object> {
  const views = await namedOrAll(call, given);
  return { Stacks: await Promise.all(views.map((view) => describedStack(call, view))) };
}

async function describeStackEvents(call: UserCall, given: Arguments): Promise<object> {
  const describe = async (view: StackView): Promise<object[]> =>
    Array.from(await eventsOf(view, { order: 'desc' }), (event) => describedEvent(view, event));
  return { StackEvents: (await Promise.all((await namedOrAll(call, given)).map(describe))).flat() };
}

async function describeStackResource(call: UserCall, given: Arguments): Promise<object> {
  const view = await namedStack(call, given);
  const name = required(given, 'LogicalResourceId');
  const member =
    (await view.member(name)) ??
    fail('no-such-resource', `The stack "${view.name}" has no resource "${name}".`);
  return { StackResourceDetail: await resourceDetail(view, member, call.rights.seesSecrets) };
}

async function describeStackResources(call: UserCall, given: Arguments): Promise<object> {
  refuseBoth(given, 'StackName', 'PhysicalResourceId');
  const id = given.get('PhysicalResourceId');
  const view = id === null ? await namedStack(call, given) : await stackHolding(call, id);
  const members = (await membersOf(view)).filter(
    ({ name }) => name === (given.get('LogicalResourceId') ?? name),
  );
  const describe = (member: Member): object => ({
    ...identityOf(view),
    ...listedResource(call, view, member, 'Timestamp'),
    Description: '',
  });
  return { StackResources: members.map(describe) };
}

async function listStackResources(call: UserCall, given: Arguments): Promise<object> {
  const view = await namedStack(call, given);
  const members = await membersOf(view);
  return {
    StackResourceSummaries: members.map((member) =>
      listedResource(call, view, member, 'LastUpdatedTimestamp'),
    ),
  };
}

async function getTemplate(call: UserCall, given: Arguments): Promise<object> {
  return { TemplateBody: await templateOf(await namedStack(call, given)) };
}

async function validateTemplate(call: UserCall, given: Arguments): Promise<object> {
  const report = parseJsonValue(await validateRequest(call, restBody(given))) as Dict;
  const parameters = [...(report.get('Parameters') as Map<string, Dict>)].map(
    ([ParameterKey, parameter]) => ({
      ParameterKey,
      DefaultValue: parameter.get('Default') ?? '',
      Description: parameter.get('Description'),
      NoEcho: parameter.get('NoEcho'),
    }),
  );
  return { ...Object.fromEntries(report), Parameters: parameters };
}

async function createStack(call: UserCall, given: Arguments): Promise<object> {
  const name = required(given, 'StackName');
  const stack = await call.service.intake.create(call, name, await specToCreate(call, restBody(given)));
  noteStack(call, stack);
  return { StackId: stackArn(call.caller.token.project.id, stack) };
}

async function updateStack(call: UserCall, given: Arguments): Promise<object> {
  const view = await namedStack(call, given);
  await call.service.intake.update(call, view, await specToUpdate(call, view, restBody(given)));
  return { StackId: identityOf(view).StackId };
}

async function cancelUpdateStack(call: UserCall, given: Arguments): Promise<object> {
  await call.service.intake.cancel(call, await namedStack(call, given), true);
  return {};
}

async function deleteStack(call: UserCall, given: Arguments): Promise<string> {
  await call.service.intake.delete(call, await namedStack(call, given));
  return '';
}

/** Converts a CFN request to the body that Heat's own API takes. */
function restBody(given: Arguments): Dict {
  if (!given.has('TemplateBody') && !given.has('TemplateUrl') && !given.has('TemplateURL'))
    fail('missing-argument', 'The request has neither TemplateBody nor TemplateUrl.');
  refuseBoth(given, 'DisableRollback', 'OnFailure');
  const onFailure = given.get('OnFailure');
  if (onFailure !== null && !['DO_NOTHING', 'ROLLBACK', 'DELETE'].includes(onFailure))
    badRequest('OnFailure must be DO_NOTHING, ROLLBACK or DELETE.');

  const keys = [...given].filter(([name]) => /^Parameters\.member\.\d+\.ParameterKey$/.test(name));
  return dict({
    template: given.get('TemplateBody'),
    template_url: given.get('TemplateUrl') ?? given.get('TemplateURL'),
    parameters: new Map(keys.map(([name, key]) => [key, required(given, name.replace(/Key$/, 'Value'))])),
    timeout_mins: given.get('TimeoutInMinutes'),
    disable_rollback: onFailure === null ? given.get('DisableRollback') : onFailure === 'DO_NOTHING',
  });
}

function required(given: Arguments, name: string): string {
  return given.get(name) ?? fail('missing-argument', `The request has no ${name}.`);
}

function refuseBoth(given: Arguments, one: string, other: string): void {
  if (given.has(one) && given.has(other)) fail('conflicting-arguments', `Give ${one} or ${other}, not both.`);
}

async function namedStack(call: UserCall, given: Arguments): Promise<StackView> {
  return (await findStack(call, required(given, 'StackName'))).view;
}

async function namedOrAll(call: UserCall, given: Arguments): Promise<StackView[]> {
  return given.has('StackName') ? [await namedStack(call, given)] : ownStacks(call);
}

async function ownStacks(call: UserCall): Promise<StackView[]> {
  const { stateReader, config } = call.service;
  const entries = await stateReader.stacks({ project: call.session.store.project });
  return entries
    .filter(({ record }) => !record.tags.some((tag) => config.hiddenTags.includes(tag)))
    .sort((left, right) => right.record.createdAt - left.record.createdAt)
    .flatMap((root) => open(call, { root, owners: [] })?.view ?? []);
}

async function stackHolding(call: UserCall, physicalId: string): Promise<StackView> {
  for (const { record } of await call.service.stateReader.resourcesBy('physical_id', physicalId)) {
    const located = open(call, await placeWithId(call.service, record.parentId));
    if (located) return located.view;
  }
  return fail('no-such-resource', `No stack has a resource with the id "${physicalId}".`);
}

async function membersOf(view: StackView): Promise<Member[]> {
  return (await resourcesOf(view, 0)).map(({ member }) => member);
}
