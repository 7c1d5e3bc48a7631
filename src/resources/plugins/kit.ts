import { Failure, fail } from '../../document/index.ts';
import { unlessMissing } from '../../openstack/index.ts';
import {
  type Context,
  defineResource,
  type Instance,
  length,
  type ObjectType,
  oneOf,
  p,
  pattern,
  range,
  type Schema,
} from '../kit/index.ts';
import { checkDefinition, type Definition } from './checks.ts';
import type * as Public from './public.ts';

type Props = Public.Props<Public.Schema>;

/** A plug-in's handler threw an unexpected error, so its effect on the cloud is unknown. */
export class PluginFault extends Failure {
  constructor(type: string, handler: string, cause: unknown) {
    const message = `The plug-in for ${type} failed in "${handler}": ${cause instanceof Error ? cause.message : cause}`;
    super([{ severity: 'error', code: 'plugin-failed', message }]);
  }
}

const { string, integer, number, boolean, list, map, listOf, record } = p;

/** Our own kit, cut down to what is public. The public types hide what is inside a schema, hence the cast. */
export const KIT = {
  defineResource: fromDefinition,
  p: { string, integer, number, boolean, list, map, listOf, record },
  range,
  length,
  oneOf,
  pattern,
  fail: (message: string) => fail('plugin-refused', message),
  unlessMissing,
} satisfies Record<keyof Public.Kit, unknown> as unknown as Public.Kit;

function fromDefinition(definition: Definition): ObjectType {
  checkDefinition(definition);
  const { type, doc, properties, attributes = {} } = definition;

  function blame(handler: string, error: unknown): never {
    throw error instanceof Failure ? error : new PluginFault(type, handler, error);
  }
  function guarded<T>(handler: string, work: () => T): T {
    try {
      const result = work();
      return result instanceof Promise ? (result.catch((error) => blame(handler, error)) as T) : result;
    } catch (error) {
      return blame(handler, error);
    }
  }
  function onInstance<T>(handler: 'read' | 'finish' | 'update' | 'delete') {
    return (context: Context, { id, props }: Instance<Props>): Promise<T> =>
      guarded(handler, async () => (await definition[handler]?.(narrow(context), { id, props })) as T);
  }

  const readers = Object.entries(attributes).map(([name, attribute]) => {
    const live = (object: unknown): unknown => guarded(name, () => attribute.live(object) ?? null);
    return [name, { ...attribute, live }] as const;
  });
  // `show` gives the whole object from which the other attributes are picked, so it is secret if any of them
  // is.
  const show = { secret: readers.some(([, { secret }]) => secret), support: 'hidden' } as const;

  return defineResource<Schema, unknown>({
    type,
    doc,
    properties: properties as unknown as Schema,
    attributes: { ...Object.fromEntries(readers), ...(show.secret && { show }) },
    read: onInstance('read'),
    finish: onInstance('finish'),
    update: onInstance('update'),
    delete: onInstance('delete'),
    create: (context, props) =>
      guarded('create', async () => {
        const id = await definition.create(narrow(context), props);
        if (!isId(id)) throw new Error('It must give an id, as a string.');
        return id;
      }),
    find: (context, props) =>
      guarded('find', async () => {
        const ids = await definition.find(narrow(context), props);
        if (!Array.isArray(ids) || !ids.every(isId))
          throw new Error('It must give a list of ids, as strings.');
        return ids;
      }),

    deletion: { holdsData: (props) => guarded('holdsData', () => definition.holdsData?.(props) ?? false) },
  });
}

function isId(id: unknown): boolean {
  return typeof id === 'string' && id !== '';
}

function narrow({ cloud, token, physicalName, waitFor }: Context): Public.Context {
  return {
    token,
    projectId: cloud.identity.projectId,
    physicalName,
    waitFor: (probe, what = 'the object of a plug-in') => waitFor(what, probe),
    service: cloud.service,
  };
}
