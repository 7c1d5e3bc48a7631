import { fail } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import {
  type Collection,
  type Context,
  type Lifecycle,
  type RestHandlers,
  type RestShape,
  restHandlers,
} from '../kit/index.ts';
import { l7Policies, listeners, loadBalancers, type OctaviaObject, pools } from './api.ts';

/** The parents of a part of a load balancer. Any one of them leads to the load balancer. */
export interface Parents {
  readonly loadbalancer?: string | undefined;
  readonly listener?: string | undefined;
  readonly pool?: string | undefined;
  readonly l7policy?: string | undefined;
}

export const provisioning = {
  ready: ({ provisioning_status }: OctaviaObject): boolean => provisioning_status === 'ACTIVE',
  fault: ({ provisioning_status }: OctaviaObject): string | undefined =>
    provisioning_status === 'ERROR' ? 'Octavia reports its provisioning status as ERROR.' : undefined,
};

/**
 * Handlers for a part of a load balancer. A load balancer takes one change at a time, so they take turns
 * and wait for it to be idle.
 */
export function partHandlers<P>(
  place: Collection<OctaviaObject> | ((props: P) => Collection<OctaviaObject>),
  parentsOf: (props: P) => Parents,
  shape: RestShape<P, OctaviaObject>,
): RestHandlers<P, OctaviaObject> & Pick<Lifecycle<P>, 'lock'> {
  return {
    ...restHandlers(place, {
      ...provisioning,
      ...shape,
      async beforeChange(context, props) {
        const id = await balancerOf(context.cloud, parentsOf(props));
        const balancer = id && (await untilIdle(context, id));
        if (balancer && provisioning.fault(balancer)) {
          fail('resource-in-error', `The load balancer ${id} is in ERROR, and takes no change.`, {
            hint: `Run "openstack loadbalancer failover ${id}", or delete it with --cascade, and try again.`,
          });
        }
      },
    }),
    lock: async (props, _id, cloud) => balancerLock(await balancerOf(cloud, parentsOf(props))),
  };
}

export function balancerLock(id: string | undefined): string | undefined {
  return id && `load balancer ${id}`;
}

/** Waits until no change to the load balancer is pending. Returns `undefined` if it is gone. */
export async function untilIdle(context: Context, id: string): Promise<OctaviaObject | undefined> {
  const { live } = await context.waitFor(`the load balancer ${id} to finish its pending change`, async () => {
    const live = await loadBalancers.read(context.cloud, id);
    return !live?.provisioning_status.startsWith('PENDING_') && { live };
  });
  return live;
}

/** A cache of each part's load balancer, which never changes. */
const knownBalancers = new WeakMap<Cloud, Map<string, string>>();

/** The id of the part's load balancer, or `undefined` if a parent is gone. */
async function balancerOf(cloud: Cloud, parents: Parents): Promise<string | undefined> {
  const nearest = parents.listener ?? parents.pool ?? parents.l7policy;
  if (parents.loadbalancer || !nearest) return parents.loadbalancer;
  const known = knownBalancers.get(cloud) ?? new Map<string, string>();
  knownBalancers.set(cloud, known);
  const id = known.get(nearest) ?? (await askForBalancer(cloud, parents, nearest));
  if (id) known.set(nearest, id);
  return id;
}

async function askForBalancer(
  cloud: Cloud,
  { listener, pool }: Parents,
  nearest: string,
): Promise<string | undefined> {
  if (listener || pool)
    return (await (listener ? listeners : pools).read(cloud, nearest))?.loadbalancers?.[0]?.id;
  const policy = await l7Policies.read(cloud, nearest);
  return policy && balancerOf(cloud, { listener: String(policy.listener_id) });
}
