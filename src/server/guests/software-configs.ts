import { randomUUID } from 'node:crypto';
import { type Dict, fail, MASK } from '../../document/index.ts';
import { configOf, projectSoftware } from '../../engine/index.ts';
import {
  readConfig,
  type Software,
  type StoredConfig,
  showConfig,
  wholeSeconds,
} from '../../resources/index.ts';
import { holdRecords } from '../../tree/index.ts';
import { badRequest, bodyOf, count, flag, textIn } from '../request.ts';
import { PROJECT, type Reply, type Route, type UserCall } from '../route.ts';

/** The limit on a project's configs, and on its deployments. `docs/limits.md` lists it for users. */
const MAX_SOFTWARE_OBJECTS = 4096;

export function softwareOf({ session: { store } }: UserCall): Software {
  return projectSoftware(store, store.software);
}

export async function requireConfig(call: UserCall, id: string): Promise<StoredConfig> {
  return (
    (await softwareOf(call).config(id)) ?? fail('no-such-config', `There is no software config "${id}".`)
  );
}

export async function requireRoom(
  call: UserCall,
  table: 'software_configs' | 'software_deployments',
): Promise<void> {
  if (call.rights.isAdmin || (await call.session.store.software.count(table)) < MAX_SOFTWARE_OBJECTS) return;
  fail('over-limit', `A project may have at most ${MAX_SOFTWARE_OBJECTS} ${table.replace('_', ' ')}.`);
}

/**
 * Masks `keys` for a caller who may not see secrets. Any of them may hold a hidden parameter or a guest's
 * credentials.
 */
export function maskedForReaders({ rights }: UserCall, shown: Dict, keys: readonly string[]): Dict {
  return rights.seesSecrets ? shown : new Map([...shown, ...keys.map((key) => [key, MASK] as const)]);
}

export function configFor(call: UserCall, shown: Dict): Dict {
  return maskedForReaders(call, shown, ['config', 'inputs', 'options']);
}

async function list(call: UserCall): Promise<Reply> {
  if (flag(call, 'global_tenant')) fail('forbidden', 'Software configs are listed one project at a time.');
  const { store, memory } = call.session;
  const configs = await store.software.configs();
  for (const { record } of await store.stacks()) {
    const resources = (await store.resources(record.id)).filter(configOf);
    holdRecords(memory, record.id, resources);
    configs.push(...resources.flatMap((resource) => configOf(resource) ?? []));
  }
  configs.sort((left, right) => right.createdAt - left.createdAt);

  const start = configs.findIndex(({ id }) => id === call.query.get('marker')) + 1;
  const page = configs.slice(start).slice(0, count(call, 'limit'));
  const summaries = page.map(({ id, name, group, createdAt }) => ({
    id,
    name,
    group,
    creation_time: wholeSeconds(createdAt),
  }));
  return { body: { software_configs: summaries } };
}

async function create(call: UserCall): Promise<Reply> {
  const body = bodyOf(call);
  const config = {
    ...readConfig(body),
    id: randomUUID(),
    name: textIn(body, 'name') ?? null,
    createdAt: call.service.clock.now(),
  };
  await requireRoom(call, 'software_configs');
  await call.session.store.software.addConfig(config);
  return { body: { software_config: showConfig(config) } };
}

async function show(call: UserCall): Promise<Reply> {
  const config = await requireConfig(call, call.params.id ?? '');
  return { body: { software_config: configFor(call, showConfig(config)) } };
}

async function remove(call: UserCall): Promise<Reply> {
  const { software } = call.session.store;
  const { id } = await requireConfig(call, call.params.id ?? '');
  if (!(await software.config(id))) badRequest("The config is a stack's resource, and goes with that.");
  if ((await software.deployments({ config_id: id })).length > 0) badRequest('A deployment uses the config.');
  await software.removeConfig(id);
  return { status: 204 };
}

const CONFIGS = `${PROJECT}/software_configs`;

export const CONFIG_ROUTES: readonly Route[] = [
  {
    method: 'GET',
    path: CONFIGS,
    summary: 'List software configs',
    query: ['limit', 'marker'],
    access: 'software_configs:index',
    handle: list,
  },
  {
    method: 'POST',
    path: CONFIGS,
    summary: 'Create a software config',
    body: ['name', 'group', 'config', 'inputs', 'outputs', 'options'],
    access: 'software_configs:create',
    handle: create,
  },
  {
    method: 'GET',
    path: `${CONFIGS}/:id`,
    summary: 'Show a software config',
    access: 'software_configs:show',
    handle: show,
  },
  {
    method: 'DELETE',
    path: `${CONFIGS}/:id`,
    summary: 'Delete a software config',
    status: 204,
    access: 'software_configs:delete',
    handle: remove,
  },
];
