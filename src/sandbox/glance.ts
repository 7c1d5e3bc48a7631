import { STATUS_CODES } from 'node:http';
import { dictionary, flag, integer, listOf, nullable, oneOf, shape, text, uuid } from './core/checks.ts';
import { type Api, type Call, created, noContent, ok, type Reply, refuse } from './core/http.ts';
import { page } from './core/paging.ts';
import { select } from './core/table.ts';
import { PROJECT, type World } from './core/world.ts';
import type { Image } from './rows/glance.ts';

export const UPLOADED = {
  status: 'active',
  size: 1024,
  disk_format: 'raw',
  container_format: 'bare',
} as const;

const FIELDS = {
  id: uuid,
  name: nullable(text),
  visibility: oneOf('public', 'private', 'shared', 'community'),
  protected: flag,
  os_hidden: flag,
  min_disk: integer(0),
  min_ram: integer(0),
  tags: listOf(text),
};

export function addImage(world: World, fields: Partial<Image>): Image {
  const id = fields.id ?? world.random.uuid();
  return world.images.put({
    id,
    name: null,
    status: 'queued',
    visibility: 'shared',
    owner: PROJECT,
    protected: false,
    os_hidden: false,
    min_disk: 0,
    min_ram: 0,
    size: null,
    disk_format: null,
    container_format: null,
    tags: [],
    created_at: world.timestamp,
    updated_at: world.timestamp,
    self: `/v2/images/${id}`,
    file: `/v2/images/${id}/file`,
    schema: '/v2/schemas/image',
    ...fields,
  });
}

function findImage(world: World, id: string): Image {
  return world.images.get(id) ?? refuse(404, `Image ${id} could not be found.`);
}

function createImage(world: World, { body }: Call): Reply {
  const given = dictionary(body, 'image');
  if ('status' in given) refuse(403, "The attribute 'status' is read-only.");
  const custom = Object.fromEntries(Object.keys(given).map((key) => [key, text]));
  const fields = shape({ ...custom, ...FIELDS })(given, 'image');
  if (fields.visibility === 'public' && !world.rules.admin)
    refuse(403, 'Only an administrator may publish an image.');
  if (fields.id && world.images.get(fields.id)) refuse(409, `Image ${fields.id} already exists.`);
  return created(addImage(world, fields));
}

function listImages(world: World, call: Call): Reply {
  const name = call.query.get('name');
  if (name) world.rules.onLookUp?.(world, 'images', name);
  const filters = [...call.query]
    .filter(
      ([key, value]) => !/^(limit|marker|sort.*)$/.test(key) && !(key === 'visibility' && value === 'all'),
    )
    .map(([key, value]) => ({
      index: key === 'tag' ? 'tags' : key,
      keys: value.startsWith('in:') ? value.slice(3).split(',') : [value],
    }));
  const { rows, next } = page(world, call, select(world.images, filters));
  // Unlike the other services, Glance gives its links as paths, relative to its own root.
  return ok({ images: rows, first: '/v2/images', next: next && `/v2/images${next.search}` });
}

function deleteImage(world: World, { id }: Call): Reply {
  const image = findImage(world, id);
  if (image.owner !== PROJECT && !world.rules.admin) refuse(403, `Image ${id} belongs to another project.`);
  if (image.protected) refuse(403, `Image ${id} is protected.`);
  world.images.delete(id);
  return noContent;
}

export const glance: Api = {
  mount: 'image',
  base: ['v2'],
  routes: {
    'GET images': listImages,
    'POST images': createImage,
    'GET images/*': (world, { id }) => ok(findImage(world, id)),
    'DELETE images/*': deleteImage,
    'PUT images/*/file': (world, { id }) => {
      if (findImage(world, id).status !== 'queued') refuse(409, `Image ${id} already has its data.`);
      world.images.patch(id, { status: 'active', size: UPLOADED.size });
      return noContent;
    },
  },
  versions: (href) => ({
    status: 300,
    body: { versions: [{ id: 'v2.15', status: 'CURRENT', links: [{ rel: 'self', href }] }] },
  }),
  describe: ({ status, message }) => ({
    message,
    code: `${status} ${STATUS_CODES[status]}`,
    title: STATUS_CODES[status],
  }),
};
