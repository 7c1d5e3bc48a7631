import type { ResourceType } from '../kit/index.ts';
import { extraRouteSet } from './extra-route-set.ts';
import { floatingIp } from './floating-ip.ts';
import { floatingIpAssociation } from './floating-ip-association.ts';
import { net } from './net.ts';
import { port } from './port.ts';
import { router } from './router.ts';
import { routerInterface } from './router-interface.ts';
import { securityGroup } from './security-group.ts';
import { securityGroupRule } from './security-group-rule.ts';
import { subnet } from './subnet.ts';
import { trunk } from './trunk.ts';

export { canonicalAddress, canonicalCidr, canonicalMac } from './addresses.ts';
export * from './api.ts';
export { claimKey } from './claims.ts';
export * from './port-options.ts';

export const types: readonly ResourceType[] = [
  net,
  subnet,
  port,
  router,
  routerInterface,
  floatingIp,
  floatingIpAssociation,
  securityGroup,
  securityGroupRule,
  extraRouteSet,
  trunk,
];
