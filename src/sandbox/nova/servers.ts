import { oneOf, refuseNewer, shape, text, unwrap } from '../core/checks.ts';
import { type Call, noContent, ok, type Reply, type Routes, refuse } from '../core/http.ts';
import { listing, type Page, page } from '../core/paging.ts';
import { type Filter, select } from '../core/table.ts';
import { later } from '../core/transitions.ts';
import type { World } from '../core/world.ts';
import type { Server } from '../rows/nova.ts';
import { terminate } from './attachments.ts';
import { boot } from './boot.ts';
import { LABELS, serverMetadata, tags } from './fields.ts';
import { unplug } from './interfaces.ts';
import { changeServer, expectState, findServer, findUnlockedServer } from './model.ts';
import { linksTo, portsOf, showServer, statusOf } from './show.ts';

const EDITABLE = ['active', 'paused', 'suspended', 'stopped'] as const;
const TAGS = 26;

const byStatus = (server: Server): string[] => [statusOf(server)];

function namePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'i');
  } catch {
    return refuse(400, 'The name filter is not a valid regular expression.');
  }
}

/** Nova ignores the filters that it does not know, and takes a name as a regular expression. */
function matches(world: World, call: Call): Page<Server> {
  const { query, version } = call;
  const filters: Filter<Server>[] = [];
  const listed = (key: string): string[] => (version >= TAGS ? query.get(key)?.split(',') : undefined) ?? [];
  for (const tag of listed('tags')) filters.push({ index: 'tags', keys: [tag] });
  if (listed('tags-any').length > 0) filters.push({ index: 'tags', keys: listed('tags-any') });
  if (query.has('status'))
    filters.push({ index: byStatus, keys: query.getAll('status').map((status) => status.toUpperCase()) });
  const pattern = namePattern(query.get('name') ?? '');
  return page(
    world,
    call,
    select(world.servers, filters).filter(({ name }) => pattern.test(name)),
  );
}

const finishDeleting = later('server.delete', 150, (world, id: string) => {
  for (const attached of world.servers.at(id).interfaces) unplug(world, id, attached);
  for (const attachment of world.attachments.where('server_id', id)) terminate(world, attachment);
  world.servers.delete(id);
});

/** A delete is accepted in any state, and overtakes whatever task the server has. */
export function startDeleting(world: World, server: Server): void {
  if (server.task_state === 'deleting') return;
  changeServer(world, server.id, { task_state: 'deleting' });
  finishDeleting(world, server.id);
}

function update(world: World, call: Call): Reply {
  const { 'OS-DCF:diskConfig': diskConfig, ...given } = unwrap(call.body, 'server', shape(LABELS));
  refuseNewer(given, call.version, { description: 19 });
  const { id, disk_config } = findServer(world, call.id);
  const server = changeServer(world, id, { ...given, disk_config: diskConfig ?? disk_config });
  return ok({ server: showServer(world, server, call) });
}

function setMetadata(world: World, id: string, change: (server: Server) => unknown): Reply {
  const server = findUnlockedServer(world, id);
  const metadata = serverMetadata(change(server), 'metadata');
  expectState(server, 'update metadata', EDITABLE);
  return ok({ metadata: changeServer(world, id, { metadata }).metadata });
}

function taggable(world: World, { id, version }: Call): Server {
  return version < TAGS ? refuse(404, 'Tags need microversion 2.26.') : findServer(world, id);
}

function setTags(world: World, call: Call, wanted: readonly string[]): Reply {
  // Unlike metadata, tags can be set during a task.
  expectState({ ...taggable(world, call), task_state: null }, 'update tags', EDITABLE);
  return ok({ tags: changeServer(world, call.id, { tags: [...new Set(wanted)].sort() }).tags });
}

function openConsole(world: World, { id, body, url, version }: Call): Reply {
  if (version < 6) refuse(404, 'Remote consoles need microversion 2.6.');
  const fields = shape(
    { protocol: oneOf('vnc', 'spice', 'rdp', 'serial', 'mks'), type: text },
    'protocol',
    'type',
  );
  const console = unwrap(body, 'remote_console', fields);
  if (findServer(world, id).launched_at === null) refuse(409, `Instance ${id} is not ready.`);
  if (console.type !== 'novnc') refuse(400, `The console type ${console.type} is not available.`);
  return ok({ remote_console: { ...console, url: `${url.origin}/console/${id}` } });
}

export const serverRoutes: Routes = {
  'POST servers': boot,
  'GET servers': (world, call) =>
    listing('servers', matches(world, call), ({ id, name }) => ({
      id,
      name,
      links: linksTo(call.url.origin, `servers/${id}`),
    })),
  'GET servers/detail': (world, call) =>
    listing('servers', matches(world, call), (server) => showServer(world, server, call)),
  'GET servers/*': (world, call) => ok({ server: showServer(world, findServer(world, call.id), call) }),
  'PUT servers/*': update,
  'DELETE servers/*': (world, { id }) => {
    startDeleting(world, findUnlockedServer(world, id));
    return noContent;
  },

  'GET servers/*/metadata': (world, { id }) => ok({ metadata: findServer(world, id).metadata }),
  'PUT servers/*/metadata': (world, { id, body }) =>
    setMetadata(world, id, () => unwrap(body, 'metadata', serverMetadata)),
  'POST servers/*/metadata': (world, { id, body }) =>
    setMetadata(world, id, ({ metadata }) => ({ ...metadata, ...unwrap(body, 'metadata', serverMetadata) })),
  'DELETE servers/*/metadata/*': (world, { id, subId }) => {
    setMetadata(world, id, ({ metadata: { [subId]: removed, ...rest } }) =>
      removed === undefined ? refuse(404, `Instance ${id} has no metadata with the key ${subId}.`) : rest,
    );
    return noContent;
  },

  'GET servers/*/tags': (world, call) => ok({ tags: taggable(world, call).tags }),
  'PUT servers/*/tags': (world, call) => setTags(world, call, unwrap(call.body, 'tags', tags)),
  'DELETE servers/*/tags': (world, call) => {
    setTags(world, call, []);
    return noContent;
  },

  'POST servers/*/remote-consoles': openConsole,
  'GET servers/*/os-security-groups': (world, { id }) => {
    const ids = new Set(portsOf(world, findServer(world, id)).flatMap((port) => port.security_groups));
    const groups = [...ids].map((group) => world.securityGroups.at(group));
    return ok({ security_groups: groups.map(({ id, name, description }) => ({ id, name, description })) });
  },
};
