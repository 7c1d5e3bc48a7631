import { randomUUID } from 'node:crypto';
import { type Dict, dict, EMPTY_DICT, fail } from '../../document/index.ts';
import { projectSoftware } from '../../engine/index.ts';
import {
  type Deployment,
  deploymentsMetadata,
  publishDeployments,
  wholeSeconds,
} from '../../resources/index.ts';
import { authorise } from '../access.ts';
import { badRequest, bodyOf, mapIn, textIn } from '../request.ts';
import { type Call, PROJECT, type Reply, type Route, type UserCall } from '../route.ts';
import { refuseReach } from './admission.ts';
import { configFor, maskedForReaders, requireConfig, requireRoom, softwareOf } from './software-configs.ts';
import { tokenGuest } from './tokens.ts';

/** The length of a UUID, which is Heat's limit too. */
const LONGEST_SERVER_ID = 36;

function shown(call: UserCall, deployment: Deployment): Dict {
  const { id, serverId, configId, inputValues, outputValues, action, status, reason, createdAt, updatedAt } =
    deployment;
  const fields = dict({
    id,
    server_id: serverId,
    config_id: configId,
    input_values: inputValues,
    output_values: outputValues,
    action: action || null,
    status: status || null,
    status_reason: reason || null,
    creation_time: wholeSeconds(createdAt),
    ...(updatedAt !== undefined && { updated_time: wholeSeconds(updatedAt) }),
  });
  return maskedForReaders(call, fields, ['input_values', 'output_values']);
}

async function requireDeployment({ session, params: { id = '' } }: UserCall): Promise<Deployment> {
  return (await session.store.software.deployment(id)) ?? refuseDeployment(id);
}

function refuseDeployment(id: string): never {
  return fail('no-such-deployment', `There is no software deployment "${id}".`);
}

/** The fields that the body gives. */
async function changesIn(call: UserCall, body: Dict): Promise<Partial<Deployment>> {
  const configId = textIn(body, 'config_id');
  if (configId !== undefined) await requireConfig(call, configId);
  const mapIfGiven = (key: string): Dict | undefined =>
    (body.get(key) ?? null) === null ? undefined : mapIn(body, key);
  const fields = {
    configId,
    inputValues: mapIfGiven('input_values'),
    outputValues: mapIfGiven('output_values'),
    action: textIn(body, 'action'),
    status: textIn(body, 'status'),
    reason: textIn(body, 'status_reason'),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Writes a server's deployments to Swift, for a guest that polls there. */
function publish(call: UserCall, { serverId }: Deployment): Promise<void> {
  const { cloud, clock } = call.session;
  return publishDeployments(
    { cloud, software: softwareOf(call), sleep: (seconds) => clock.sleep(seconds * 1000) },
    serverId,
  );
}

async function list(call: UserCall): Promise<Reply> {
  const server_id = call.query.get('server_id');
  const deployments = await call.session.store.software.deployments(server_id ? { server_id } : {});
  return { body: { software_deployments: deployments.map((deployment) => shown(call, deployment)) } };
}

async function create(call: UserCall): Promise<Reply> {
  const body = bodyOf(call);
  const required = (key: string): string => textIn(body, key) || badRequest(`A deployment needs a "${key}".`);
  const serverId = required('server_id');
  if (serverId.length > LONGEST_SERVER_ID)
    badRequest(`A "server_id" has at most ${LONGEST_SERVER_ID} characters.`);
  const blank = { inputValues: EMPTY_DICT, outputValues: null, action: '', status: '', reason: '' };
  const identity = {
    id: randomUUID(),
    serverId,
    configId: required('config_id'),
    createdAt: call.service.clock.now(),
  };
  const deployment = { ...blank, ...identity, ...(await changesIn(call, body)) };
  await requireRoom(call, 'software_deployments');
  await call.session.store.software.saveDeployment(deployment);
  await publish(call, deployment);
  return { body: { software_deployment: shown(call, deployment) } };
}

async function show(call: UserCall): Promise<Reply> {
  return { body: { software_deployment: shown(call, await requireDeployment(call)) } };
}

async function update(call: UserCall): Promise<Reply> {
  const { id = '' } = call.params;
  const changes = { ...(await changesIn(call, bodyOf(call))), updatedAt: call.service.clock.now() };
  const deployment = (await softwareOf(call).amend(id, () => changes)) ?? refuseDeployment(id);
  await publish(call, deployment);
  return { body: { software_deployment: shown(call, deployment) } };
}

async function remove(call: UserCall): Promise<Reply> {
  const deployment = await requireDeployment(call);
  await softwareOf(call).remove(deployment.id);
  await publish(call, deployment);
  return { status: 204 };
}

async function metadata(call: Call): Promise<Reply> {
  const { server = '' } = call.params;
  const guest = await tokenGuest(call);
  if (guest) {
    const { store } = guest.view.session;
    if (guest.record.phase.id !== server) refuseReach();
    return { body: { metadata: await deploymentsMetadata(projectSoftware(store, store.software), server) } };
  }
  const userCall = await authorise(call, 'software_deployments:metadata');
  const configs = await deploymentsMetadata(softwareOf(userCall), server);
  return { body: { metadata: configs.map((config) => configFor(userCall, config)) } };
}

const CHANGE_KEYS = ['config_id', 'input_values', 'output_values', 'action', 'status', 'status_reason'];

const ALL = `${PROJECT}/software_deployments`;
const ONE = `${ALL}/:id`;

export const DEPLOYMENT_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: ALL,
    summary: 'List software deployments',
    query: ['server_id'],
    access: 'software_deployments:index',
    handle: list,
  },
  {
    method: 'POST',
    path: ALL,
    summary: 'Create a software deployment',
    body: ['server_id', ...CHANGE_KEYS],
    access: 'software_deployments:create',
    handle: create,
  },
  {
    method: 'GET',
    path: ONE,
    summary: 'Show a software deployment',
    access: 'software_deployments:show',
    handle: show,
  },
  {
    method: 'PUT',
    path: ONE,
    summary: 'Change a software deployment',
    body: CHANGE_KEYS,
    access: 'software_deployments:update',
    handle: update,
  },
  {
    method: 'DELETE',
    path: ONE,
    summary: 'Delete a software deployment',
    status: 204,
    access: 'software_deployments:delete',
    handle: remove,
  },
  {
    method: 'GET',
    path: `${ALL}/metadata/:server`,
    summary: "List the configs that are deployed to a server, for a reader or for the server's guest",
    access: 'guest',
    handle: metadata,
  },
];
