import { Collection, type OpenObject } from '../kit/index.ts';

export interface OctaviaObject extends OpenObject {
  readonly provisioning_status: string;
  /** The load balancer of a listener or a pool, which has exactly one. */
  readonly loadbalancers?: readonly { readonly id: string }[];
}

function collection(path: readonly string[], singular: string, plural?: string): Collection<OctaviaObject> {
  return new Collection('loadBalancer', ['lbaas', ...path], singular, plural);
}

export const loadBalancers = collection(['loadbalancers'], 'loadbalancer');
export const listeners = collection(['listeners'], 'listener');
export const pools = collection(['pools'], 'pool');
export const healthMonitors = collection(['healthmonitors'], 'healthmonitor');
export const l7Policies = collection(['l7policies'], 'l7policy', 'l7policies');
export const flavors = collection(['flavors'], 'flavor');
export const flavorProfiles = collection(['flavorprofiles'], 'flavorprofile');
export const zoneProfiles = collection(['availabilityzoneprofiles'], 'availability_zone_profile');
export const zones = new Collection<OctaviaObject>(
  'loadBalancer',
  ['lbaas', 'availabilityzones'],
  'availability_zone',
  'availability_zones',
  { idField: 'name' },
);

export function membersOf(pool: string): Collection<OctaviaObject> {
  return collection(['pools', pool, 'members'], 'member');
}

export function rulesOf(policy: string): Collection<OctaviaObject> {
  return collection(['l7policies', policy, 'rules'], 'rule');
}
