import { randomUUID } from 'node:crypto';
import type { Context } from './context.ts';
import type { Lifecycle } from './lifecycle.ts';

type RelationHandler = 'create' | 'find' | 'finish' | 'update' | 'delete' | 'deleteRemains' | 'isRelation';

/**
 * Handlers for a type that has no object of its own, only entries in other objects, such as a router's
 * routes.
 * @param set Adds the entries of `props`, and removes those that only the `forms` have. A delete gives no
 * `props`.
 */
export function relationHandlers<P>(
  set: (context: Context, props: P | undefined, forms: readonly P[]) => Promise<void>,
): Required<Pick<Lifecycle<P, unknown, undefined>, RelationHandler>> {
  return {
    isRelation: true,
    // The cloud is first touched by `finish`, which may be repeated, so a crash leaves nothing to find.
    create: async () => randomUUID(),
    find: async () => [],
    finish: (context, { props }) => set(context, props, []),
    update: (context, { props, forms }) => set(context, props, forms),
    delete: (context, { forms }) => set(context, undefined, forms),
    // A relation counts as vanished once any of its entries is missing.
    deleteRemains: (context, { forms }) => set(context, undefined, forms),
  };
}
