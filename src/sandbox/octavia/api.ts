import { type Api, type Call, created, noContent, ok, type Routes } from '../core/http.ts';
import { listing, page } from '../core/paging.ts';
import type { World } from '../core/world.ts';
import type { KindName, Part } from '../rows/octavia.ts';
import { createPart, deletePart, updatePart } from './changes.ts';
import { findPart, KINDS, showPart } from './kinds.ts';

const PARENTS: Partial<Record<KindName, KindName>> = { member: 'pool', rule: 'l7policy' };
const FILTERS = ['name', 'description', 'address', 'protocol_port', 'type', 'compare_type'];

function routesOf(kind: KindName): Routes {
  const { path, plural } = KINDS[kind];
  const parent = PARENTS[kind];
  const named = (world: World, { id, subId }: Call): Part => findPart(world, kind, parent ? subId : id);
  return {
    [`GET ${path}`]: (world, call) => {
      const all = parent
        ? world.balancerParts.where('parent', findPart(world, parent, call.id).id)
        : world.balancerParts.where('kind', kind);
      const passes = (part: Part): boolean =>
        FILTERS.every((key) => !call.query.has(key) || String(part.fields[key]) === call.query.get(key));
      const found = all.filter((part) => part.kind === kind && passes(part));
      return listing(plural, page(world, call, found), (part) => showPart(world, part));
    },
    [`POST ${path}`]: (world, { id, body }) =>
      created({ [kind]: showPart(world, createPart(world, kind, id, body)) }),
    [`GET ${path}/*`]: (world, call) => ok({ [kind]: showPart(world, named(world, call)) }),
    [`PUT ${path}/*`]: (world, call) =>
      ok({ [kind]: showPart(world, updatePart(world, named(world, call), call.body)) }),
    [`DELETE ${path}/*`]: (world, call) => {
      deletePart(world, named(world, call));
      return noContent;
    },
  };
}

export const octavia: Api = {
  mount: 'load-balancer',
  base: ['v2', 'lbaas'],
  routes: Object.assign({}, ...(Object.keys(KINDS) as KindName[]).map(routesOf)),
  versions: (href) => ok({ versions: [{ id: 'v2.0', status: 'CURRENT', links: [{ rel: 'self', href }] }] }),
  describe: ({ message }) => ({ faultcode: 'Client', faultstring: message, debuginfo: null }),
};
