import { type Dict, fail } from '../../document/index.ts';
import { blankStack, blueprintFor, checkTags, planRequest, type StackView } from '../../operations/index.ts';
import { noteStack } from '../audit.ts';
import { memberEditsIn, takesMemberEdits } from '../group-update.ts';
import { requireRoot } from '../intake.ts';
import { locateStack } from '../locate.ts';
import type { RuleName } from '../policy/defaults.ts';
import { heatTime } from '../present/links.ts';
import { PlanPreview } from '../present/previews.ts';
import { outputSummaries, shownOutputs, stackDetail } from '../present/stacks.ts';
import { NO_DESCRIPTION, NO_ID } from '../protocol.ts';
import { badRequest, bodyOf, flag, textIn } from '../request.ts';
import { type Call, PROJECT, type Reply, type Route, STACK, type UserCall } from '../route.ts';
import { adoptionIn, repeatsStoredInputs, STACK_KEYS, specToCreate, specToUpdate } from '../stack-specs.ts';

const ACTIONS = {
  suspend: (call, view) => call.service.intake.submit(call, view, { kind: 'suspend' }),
  resume: (call, view) => call.service.intake.submit(call, view, { kind: 'resume' }),
  check: (call, view) => call.service.intake.submit(call, view, { kind: 'check' }),
  cancel_update: (call, view) => call.service.intake.cancel(call, view, true),
  cancel_without_rollback: (call, view) => call.service.intake.cancel(call, view, false),
} satisfies Record<string, (call: UserCall, view: StackView) => Promise<void>>;

export const STACK_ROUTES: readonly Route[] = [
  {
    method: 'POST',
    path: `${PROJECT}/stacks`,
    summary: 'Create a stack, or adopt an exported one',
    body: STACK_KEYS.POST,
    status: 201,
    access: 'stacks:create',
    canRestart: true,
    handle: create,
  },
  {
    method: 'POST',
    path: `${PROJECT}/stacks/preview`,
    summary: 'Show the resources that a new stack would have',
    body: STACK_KEYS.POST,
    access: 'stacks:preview',
    canRestart: true,
    handle: previewCreate,
  },
  {
    method: 'GET',
    path: STACK,
    summary: 'Show a stack',
    query: ['resolve_outputs'],
    access: 'stacks:show',
    handle: show,
  },
  {
    method: 'PUT',
    path: STACK,
    summary: 'Update a stack',
    body: STACK_KEYS.PUT,
    status: 202,
    access: 'stacks:update',
    canRestart: true,
    handle: update,
  },
  {
    method: 'PATCH',
    path: STACK,
    summary: 'Update a stack, building on what is stored',
    body: STACK_KEYS.PATCH,
    status: 202,
    access: 'stacks:update_patch',
    narrowerRule: (call) => (repeatsStoredInputs(bodyOf(call)) ? 'stacks:update_no_change' : undefined),
    canRestart: true,
    handle: update,
  },
  {
    method: 'DELETE',
    path: STACK,
    summary: 'Delete a stack',
    status: 204,
    access: 'stacks:delete',
    canRestart: true,
    handle: remove,
  },
  {
    method: 'PUT',
    path: `${STACK}/preview`,
    summary: 'Show what an update would change',
    query: ['show_nested'],
    body: STACK_KEYS.PUT,
    access: 'stacks:preview_update',
    canRestart: true,
    handle: previewUpdate,
  },
  {
    method: 'PATCH',
    path: `${STACK}/preview`,
    summary: 'Show what an update that builds on what is stored would change',
    query: ['show_nested'],
    body: STACK_KEYS.PATCH,
    access: 'stacks:preview_update_patch',
    canRestart: true,
    handle: previewUpdate,
  },
  {
    method: 'POST',
    path: `${STACK}/actions`,
    summary: 'Suspend, resume or check a stack, or cancel what it is doing',
    body: Object.keys(ACTIONS),
    access: 'actions:action',
    narrowerRule: ruleOfAction,
    handle: act,
  },
  {
    method: 'GET',
    path: `${STACK}/outputs`,
    summary: "List a stack's outputs, without their values",
    access: 'stacks:list_outputs',
    handle: async (call) => ({ body: { outputs: await outputSummaries((await locateStack(call)).view) } }),
  },
  {
    method: 'GET',
    path: `${STACK}/outputs/:output`,
    summary: 'Show one output',
    access: 'stacks:show_output',
    handle: showOutput,
  },
];

async function create(call: UserCall): Promise<Reply> {
  const given = bodyOf(call);
  const name = nameIn(given);
  const { body = given, resources } = adoptionIn(call, given) ?? {};
  const { id } = await call.service.intake.create(call, name, await specToCreate(call, body), resources);
  noteStack(call, { id, name });
  const href = `${call.endpoint}/v1/${call.caller.token.project.id}/stacks/${name}/${id}`;
  return {
    status: 201,
    headers: { location: href },
    body: { stack: { id, links: [{ href, rel: 'self' }] } },
  };
}

async function previewCreate(call: UserCall): Promise<Reply> {
  const { service, session } = call;
  const body = bodyOf(call);
  const blank = blankStack(session, nameIn(body));
  const { inputs, tags, rollback, timeoutMinutes = null } = await specToCreate(call, body);
  checkTags(tags);
  await service.intake.requireFreeName(session.store.project, blank.name);
  const plan = await planRequest(session, blank, inputs);
  const { description = NO_DESCRIPTION, shownParameters } = await blueprintFor(session, blank, inputs);
  const idNames = ['OS::stack_id', 'AWS::StackId'];
  const stack = {
    id: NO_ID,
    stack_name: blank.name,
    description,
    template_description: description,
    parameters: new Map(
      [...shownParameters].map(([key, text]) => [key, idNames.includes(key) ? NO_ID : text]),
    ),
    creation_time: heatTime(blank.createdAt),
    updated_time: null,
    deletion_time: null,
    disable_rollback: !rollback,
    timeout_mins: timeoutMinutes,
    tags,
    parent: null,
    stack_owner: call.caller.token.user.name,
    stack_user_project_id: null,
    capabilities: [],
    notification_topics: [],
    links: [],
    resources: PlanPreview.ofCreate(call, blank.name, plan),
  };
  return { body: { stack } };
}

async function show(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  return { body: { stack: await stackDetail(call, view, { outputs: flag(call, 'resolve_outputs', true) }) } };
}

async function update(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  const { intake } = call.service;
  if (takesMemberEdits(view)) await intake.editMembers(call, view, await memberEditsIn(view, bodyOf(call)));
  else await intake.update(call, view, await specToUpdate(call, view, bodyOf(call)));
  return { status: 202 };
}

async function previewUpdate(call: UserCall): Promise<Reply> {
  const { session, view } = await locateStack(call);
  const { record } = requireRoot(view, 'updated');
  const { inputs, fixDrift } = await specToUpdate(call, view, bodyOf(call));
  const plan = await planRequest(session, record, inputs, fixDrift);
  return { body: { resource_changes: PlanPreview.ofUpdate(view, plan, flag(call, 'show_nested')) } };
}

async function remove(call: UserCall): Promise<Reply> {
  await call.service.intake.delete(call, (await locateStack(call)).view);
  return { status: 204 };
}

async function act(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  const name =
    actionIn(call) ??
    badRequest(`The body must have exactly one of these keys: ${Object.keys(ACTIONS).join(', ')}.`);
  await ACTIONS[name](call, view);
  return { body: null };
}

function actionIn(call: Call): keyof typeof ACTIONS | undefined {
  const [name, ...others] = bodyOf(call).keys();
  const isKnown = typeof name === 'string' && Object.hasOwn(ACTIONS, name);
  return isKnown && others.length === 0 ? (name as keyof typeof ACTIONS) : undefined;
}

function ruleOfAction(call: Call): RuleName | undefined {
  const name = actionIn(call);
  return name && `actions:${name}`;
}

async function showOutput(call: UserCall): Promise<Reply> {
  const { view } = await locateStack(call);
  const { output: name = '' } = call.params;
  const [output] = await shownOutputs(call, view, name);
  if (!output) fail('no-such-output', `The stack "${view.name}" has no output "${name}".`);
  return { body: { output: output } };
}

function nameIn(body: Dict): string {
  return textIn(body, 'stack_name') ?? badRequest('The request has no "stack_name".');
}
