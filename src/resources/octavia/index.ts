import { defineQuota, type ResourceType } from '../kit/index.ts';
import { availabilityZone, availabilityZoneProfile } from './availability-zone.ts';
import { flavor, flavorProfile } from './flavor.ts';
import { l7Policy, l7Rule } from './l7.ts';
import { listener } from './listener.ts';
import { loadBalancer } from './load-balancer.ts';
import { healthMonitor, pool, poolMember } from './pool.ts';

const quota = defineQuota({
  type: 'OS::Octavia::Quota',
  doc: "A project's limits on load balancers and their parts.",
  service: 'loadBalancer',
  route: ['lbaas', 'quotas'],
  key: 'quota',
  limits: ['healthmonitor', 'listener', 'loadbalancer', 'pool', 'member'],
});

export const types: readonly ResourceType[] = [
  loadBalancer,
  listener,
  pool,
  poolMember,
  healthMonitor,
  l7Policy,
  l7Rule,
  flavor,
  flavorProfile,
  availabilityZone,
  availabilityZoneProfile,
  quota,
];
