import { HeatReader } from '../adoption/index.ts';
import { Failure, toPlain } from '../document/index.ts';
import type { Cloud } from '../openstack/index.ts';
import type { Session } from '../operations/index.ts';
import { findType } from '../resources/index.ts';
import { isExternal } from '../state/index.ts';
import type { Draft } from './drafts.ts';

/** The stacks that own objects, as words for a message. The key is an object's id, or a `relationKey`. */
export type Stacks = ReadonlyMap<string, string>;

/** Which objects belong to a stack of the state, or to one of the cloud's Heat. */
export async function readStacks({ cloud, store }: Session): Promise<Stacks> {
  const owners = new Map(await heatsObjects(cloud));
  for (const { record: stack } of await store.stacks()) {
    for (const record of await store.resources(stack.id)) {
      if (record.kind !== 'object' || isExternal(record) || !record.phase.id) continue;
      const joined = [...record.properties.values()]
        .map(toPlain)
        .filter((value) => typeof value === 'string');
      for (const key of keysOf(record.type, record.phase.id, joined))
        owners.set(key, `the stack "${stack.name}"`);
    }
  }
  return owners;
}

/** Who owns the object, or what it serves, if that is a stack or a service. */
export function ownerOf(draft: Draft, byId: ReadonlyMap<string, Draft>, stacks: Stacks): string | undefined {
  const { type, id, importId = id, mark, managedBy, belongsTo } = draft;
  const own = stacks.get(type.isRelation ? relationKey(type.type, importId) : id);
  const parent = byId.get(belongsTo ?? '');
  return (
    own ??
    managedBy ??
    (mark && `${mark.path ? `the stack "${mark.path[0]}"` : 'a stack'} of another state`) ??
    (parent && ownerOf(parent, byId, stacks))
  );
}

/** A relation's id may be that of an object which it joins, and which the stack does not own. */
function keysOf(typeName: string, id: string, joined: readonly string[]): string[] {
  const type = findType(typeName);
  return type?.kind === 'object' && type.isRelation
    ? [id, ...joined].map((one) => relationKey(typeName, one))
    : [id];
}

function relationKey(type: string, id: string): string {
  return `${type} ${id}`;
}

async function heatsObjects(cloud: Cloud): Promise<[string, string][]> {
  const heat = await heatOf(cloud);
  if (!heat) return [];
  const { projectId } = cloud.identity;
  const stacks = (await heat.roots()).filter(({ project = projectId }) => project === projectId);
  const lists = stacks.map(async (stack) =>
    (await heat.resourcesAtEveryLevel(stack)).flatMap(({ resource_type, physical_resource_id: id }) =>
      (id ? keysOf(resource_type, id, []) : []).map((key): [string, string] => [
        key,
        `Heat's stack "${stack.stack_name}"`,
      ]),
    ),
  );
  return (await Promise.all(lists)).flat();
}

/** A cloud with no Heat has no such stacks. One whose Heat is down may have, so that failure is not caught. */
async function heatOf({ remotes }: Cloud): Promise<HeatReader | undefined> {
  try {
    const heat = await remotes.orchestration(undefined, undefined);
    heat.require();
    return new HeatReader(heat);
  } catch (error) {
    if (error instanceof Failure && error.diagnostics[0]?.code === 'missing-service') return undefined;
    throw error;
  }
}
