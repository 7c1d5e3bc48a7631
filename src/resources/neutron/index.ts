import { defineQuota, type ResourceType } from '../kit/index.ts';
import { extraRouteSet } from './extra-route-set.ts';
import { floatingIp } from './floating-ip.ts';
import { floatingIpAssociation } from './floating-ip-association.ts';
import { meteringLabel, meteringRule } from './metering.ts';
import { net } from './net.ts';
import { port } from './port.ts';
import { portForward } from './port-forward.ts';
import { namedProjects } from './projects.ts';
import { providerNet, segment } from './provider-net.ts';
import { qosTypes } from './qos.ts';
import { rbacPolicy } from './rbac-policy.ts';
import { router } from './router.ts';
import { routerInterface } from './router-interface.ts';
import { extraRoute, routerGateway } from './router-parts.ts';
import { securityGroup } from './security-group.ts';
import { securityGroupRule } from './security-group-rule.ts';
import { subnet } from './subnet.ts';
import { addressScope, subnetPool } from './subnet-pool.ts';
import { trunk } from './trunk.ts';
import { siteConnection } from './vpn/connection.ts';
import { ikePolicy, ipsecPolicy } from './vpn/policies.ts';
import { vpnService } from './vpn/service.ts';

export { canonicalAddress, canonicalCidr, canonicalMac } from './addresses.ts';
export * from './api.ts';
export { serverInterfaces } from './capture/ports.ts';
export { addressClaims, addressImpact, claimKey, heldAddress, rangeClaims } from './claims.ts';
export { ADDRESS, building, PREFIX } from './common.ts';
export * from './floating-ip-target.ts';
export * from './gateways.ts';
export * from './port-options.ts';
export { portChoices } from './port-update.ts';
export { isRouterInterface } from './port-users.ts';

const quota = defineQuota({
  type: 'OS::Neutron::Quota',
  doc: "A project's limits on networks, ports, routers and the like.",
  service: 'network',
  route: ['quotas'],
  key: 'quota',
  limits: [
    ...['subnet', 'network', 'floatingip', 'security_group_rule', 'security_group'],
    ...['router', 'port', 'subnetpool', 'rbac_policy'],
  ],
});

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
  providerNet,
  segment,
  addressScope,
  subnetPool,
  routerGateway,
  extraRoute,
  portForward,
  rbacPolicy,
  meteringLabel,
  meteringRule,
  ...qosTypes,
  vpnService,
  ikePolicy,
  ipsecPolicy,
  siteConnection,
  quota,
].map((type) => ({ ...type, namedProjects }));
