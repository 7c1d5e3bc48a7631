import {
  type Check,
  dictionary,
  flag,
  listOf,
  matching,
  nullable,
  text,
  textUpTo,
  unwrap,
  uuid,
} from '../core/checks.ts';
import { type Call, created, noContent, ok, type Reply, type Routes, refuse } from '../core/http.ts';
import { listing, page } from '../core/paging.ts';
import { type Filter, type Index, select, type Table } from '../core/table.ts';
import { PROJECT, type World } from '../core/world.ts';
import type { Standard } from '../rows/neutron.ts';

/** How to find one kind of Neutron object. */
export interface Kind<R extends Standard> {
  /** The kind's key in a request body, such as `security_group`. */
  readonly key: string;
  /** The kind's name in a fault's name, such as `SecurityGroup`. */
  readonly title: string;
  table(world: World): Table<R>;
  /** Whether other projects can see the object. */
  isPublic?(world: World, row: R): boolean;
}

/**
 * The behaviour of one kind of Neutron object. Routes, filters, paging, tags and policy are common to all
 * kinds.
 */
export interface Collection<R extends Standard> extends Kind<R> {
  /** The attributes that a listing can be filtered by, besides the standard ones. */
  readonly filters: readonly string[];
  /** Filters that are not a plain comparison with a stored attribute. */
  readonly specialFilters?: Readonly<Record<string, (values: string[]) => Filter<R>[]>>;
  /** The attributes that default policy keeps for administrators. */
  readonly adminOnly?: { readonly create: readonly string[]; readonly update: readonly string[] };
  create(world: World, body: unknown, base: Standard): R;
  /** Gives the changes to store. */
  update?(world: World, row: R, body: unknown): Partial<R>;
  remove(world: World, row: R): void;
  show?(world: World, row: R): object;
}

export function badInput(reason: string): never {
  return refuse(400, `Invalid input for operation: ${reason}.`, 'InvalidInput');
}

export function badRequest(reason: string): never {
  return refuse(400, `Bad request: ${reason}.`, 'BadRequest');
}

export function requireAdmin(world: World, action: string): void {
  if (!world.rules.admin)
    refuse(403, `${action} is disallowed by policy: it takes an administrator.`, 'PolicyNotAuthorized');
}

/** A check for a reference to a kind of object that the sandbox does not have. Only null passes. */
export function absent(title: string): Check<null> {
  return nullable((value, field) =>
    refuse(404, `${title} ${uuid(value, field)} could not be found.`, `${title}NotFound`),
  );
}

/** Neutron takes null for an empty list. */
export function listOrNull<T>(check: Check<T>): Check<T[]> {
  return (value, field) => listOf(check)(value ?? [], field);
}

export const dnsDomain: Check<string> = (value, field) =>
  matching(/^([a-z0-9-]+\.)*$/i, 'a domain name that ends in a dot')(value, field).toLowerCase();

export const dnsName: Check<string> = (value, field) =>
  matching(/^[a-z0-9.-]*$/i, 'a host name')(value, field).toLowerCase();

export function standard(world: World, project: string = PROJECT): Standard {
  const time = world.timestamp;
  return {
    id: world.random.uuid(),
    project_id: project,
    tenant_id: project,
    description: '',
    tags: [],
    created_at: time,
    updated_at: time,
    revision_number: 1,
  };
}

export function owns(world: World, row: Standard): boolean {
  return row.project_id === PROJECT || world.rules.admin;
}

function isVisible<R extends Standard>(world: World, kind: Kind<R>, row: R): boolean {
  return owns(world, row) || (kind.isPublic?.(world, row) ?? false);
}

export function peek<R extends Standard>(world: World, kind: Kind<R>, id: string): R | undefined {
  const row = kind.table(world).get(id);
  return row && isVisible(world, kind, row) ? row : undefined;
}

export function find<R extends Standard>(world: World, kind: Kind<R>, id: string): R {
  return (
    peek(world, kind, id) ?? refuse(404, `${kind.title} ${id} could not be found.`, `${kind.title}NotFound`)
  );
}

export function revise<R extends Standard>(
  world: World,
  table: Table<R>,
  id: string,
  changes: Partial<R>,
): R {
  const revision_number = table.at(id).revision_number + 1;
  return table.patch(id, { ...changes, revision_number, updated_at: world.timestamp });
}

const STANDARD_FILTERS = ['id', 'project_id', 'tenant_id', 'description', 'revision_number'];
const NOT_FILTERS = ['fields', 'limit', 'marker', 'sort_key', 'sort_dir'];
const FLAGS =
  /^(shared|router:external|admin_state_up|enable_dhcp|is_default|port_security_enabled|stateful)$/;

function filtersOf<R extends Standard>(collection: Collection<R>, query: URLSearchParams): Filter<R>[] {
  return [...new Set(query.keys())].flatMap((key): Filter<R>[] => {
    const values = query.getAll(key);
    if (NOT_FILTERS.includes(key)) return [];
    if (key === 'tags') return values.flatMap(splitTags).map((tag) => ({ index: 'tags', keys: [tag] }));
    if (key === 'tags-any') return [{ index: 'tags', keys: values.flatMap(splitTags) }];
    if (Object.hasOwn(collection.specialFilters ?? {}, key))
      return collection.specialFilters?.[key]?.(values) ?? [];
    if (!STANDARD_FILTERS.includes(key) && !collection.filters.includes(key))
      refuse(400, `'${key}' is not an attribute to filter by.`);
    const keys = FLAGS.test(key) ? values.map((value) => String(flag(value, key))) : values;
    return [{ index: key as Index<R>, keys }];
  });
}

function splitTags(tags: string): string[] {
  return tags.split(',');
}

function withFields(shown: object, query: URLSearchParams): object {
  const fields = query.getAll('fields');
  if (fields.length === 0) return shown;
  return Object.fromEntries(Object.entries(shown).filter(([key]) => fields.includes(key)));
}

export function show<R extends Standard>(world: World, collection: Collection<R>, row: R): object {
  return collection.show?.(world, row) ?? row;
}

function createOne<R extends Standard>(
  world: World,
  collection: Collection<R>,
  given: Record<string, unknown>,
): object {
  const { tenant_id, project_id, ...body } = given;
  const project = text(project_id ?? tenant_id ?? PROJECT, 'project_id');
  if (project !== PROJECT && !world.rules.admin)
    refuse(400, 'Only an administrator may create an object for another project.');
  for (const field of collection.adminOnly?.create ?? []) {
    // Policy lets any user set these two fields to false, their default.
    const isDefault = body[field] === false && (field === 'shared' || field === 'router:external');
    if (field in body && !isDefault) requireAdmin(world, `create_${collection.key}:${field}`);
  }
  return show(world, collection, collection.create(world, body, standard(world, project)));
}

/** Creates one object or, given a list under the plural key, all of its objects or none. */
function create<R extends Standard>(world: World, collection: Collection<R>, { body }: Call): Reply {
  const { key } = collection;
  const plural = `${key}s`;
  if (!(plural in dictionary(body, 'the request body')))
    return created({ [key]: createOne(world, collection, unwrap(body, key, dictionary)) });
  const items = unwrap(body, plural, listOf(dictionary));
  if (items.length === 0) refuse(400, `The list of ${plural} is empty.`);
  return created({ [plural]: items.map((item) => createOne(world, collection, item)) });
}

function findOwn<R extends Standard>(world: World, kind: Kind<R>, id: string, verb: string): R {
  const row = find(world, kind, id);
  if (row.project_id !== PROJECT) requireAdmin(world, `${verb}_${kind.key}`);
  return row;
}

function update<R extends Standard>(world: World, collection: Collection<R>, call: Call): Reply {
  const { key } = collection;
  const row = findOwn(world, collection, call.id, 'update');
  const body = unwrap(call.body, key, dictionary);
  for (const field of collection.adminOnly?.update ?? [])
    if (field in body) requireAdmin(world, `update_${key}:${field}`);
  const changes = collection.update?.(world, row, body) ?? refuse(400, `A ${key} cannot be changed.`);
  return ok({ [key]: show(world, collection, revise(world, collection.table(world), row.id, changes)) });
}

function tagRoutes<R extends Standard>(kind: Kind<R>, path: string): Routes {
  const tagsOf = (world: World, id: string): readonly string[] =>
    peek(world, kind, id)?.tags ??
    refuse(404, `${kind.title} ${id} could not be found.`, 'TagResourceNotFound');
  const retag = (world: World, id: string, change: (tags: readonly string[]) => string[]): string[] => {
    const tags = listOf(textUpTo(255, 1))(change(tagsOf(world, id)), 'tags');
    if (new Set(tags).size < tags.length) badInput('a tag is in the list twice');
    revise(world, kind.table(world), id, { tags: tags.toSorted() } as unknown as Partial<R>);
    return tags;
  };
  return {
    [`GET ${path}/*/tags`]: (world, { id }) => ok({ tags: tagsOf(world, id) }),
    [`PUT ${path}/*/tags`]: (world, { id, body }) =>
      ok({ tags: retag(world, id, () => unwrap(body, 'tags', listOf(text))) }),
    [`DELETE ${path}/*/tags`]: (world, { id }) => {
      retag(world, id, () => []);
      return noContent;
    },
    [`PUT ${path}/*/tags/*`]: (world, { id, subId }) => {
      retag(world, id, (tags) => [...new Set([...tags, subId])]);
      return created(undefined);
    },
    [`DELETE ${path}/*/tags/*`]: (world, { id, subId }) => {
      if (!tagsOf(world, id).includes(subId)) refuse(404, `Tag ${subId} could not be found.`, 'TagNotFound');
      retag(world, id, (tags) => tags.filter((tag) => tag !== subId));
      return noContent;
    },
  };
}

export function routesOf<R extends Standard>(collection: Collection<R>): Routes {
  const { key } = collection;
  const path = `${key.replaceAll('_', '-')}s`;
  return {
    ...tagRoutes(collection, path),
    [`GET ${path}`]: (world, call) => {
      const name = call.query.get('name');
      if (key === 'network' && name) world.rules.onLookUp?.(world, 'networks', name);
      const matches = select(collection.table(world), filtersOf(collection, call.query));
      const visible = matches.filter((row) => isVisible(world, collection, row));
      return listing(`${key}s`, page(world, call, visible, 404), (row) =>
        withFields(show(world, collection, row), call.query),
      );
    },
    [`GET ${path}/*`]: (world, { id, query }) =>
      ok({ [key]: withFields(show(world, collection, find(world, collection, id)), query) }),
    [`POST ${path}`]: (world, call) => create(world, collection, call),
    [`PUT ${path}/*`]: (world, call) => update(world, collection, call),
    [`DELETE ${path}/*`]: (world, { id }) => {
      collection.remove(world, findOwn(world, collection, id, 'delete'));
      return noContent;
    },
  };
}
