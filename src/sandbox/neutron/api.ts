import { STATUS_CODES } from 'node:http';
import { type Api, type Handler, ok, type Routes, refuse } from '../core/http.ts';
import { quotasOf } from '../core/quota.ts';
import { requireAdmin, routesOf } from './collection.ts';
import { floatingIps } from './floating-ips.ts';
import { networks } from './networks.ts';
import { ports } from './ports.ts';
import { interfaceRoutes } from './router-interfaces.ts';
import { extraRouteRoutes, routers } from './routers.ts';
import { defaultRules, securityGroups } from './security-groups.ts';
import { securityRules } from './security-rules.ts';
import { subnets } from './subnets.ts';
import { subPortRoutes, trunks } from './trunks.ts';

const EXTENSIONS =
  `allowed-address-pairs binding dns-domain-ports dns-integration dvr ext-gw-mode external-net
  extra_dhcp_opt extraroute extraroute-atomic filter-validation fip-port-details l3-ha net-mtu net-mtu-writable pagination
  port-security project-id provider qos quota_details quotas router security-group standard-attr-description
  standard-attr-revisions standard-attr-tag standard-attr-timestamp stateful-security-group subnet_allocation
  trunk`
    .split(/\s+/)
    .map((alias) => ({ alias, name: alias, description: '', links: [] }));

/**
 * Listings for kinds that other objects can refer to, but that the sandbox does not have. They are always
 * empty.
 */
const emptyListings: Routes = {
  'GET qos/policies': () => ok({ policies: [] }),
  'GET subnetpools': () => ok({ subnetpools: [] }),
  'GET segments': () => ok({ segments: [] }),
  'GET address-scopes': () => ok({ address_scopes: [] }),
};

/** As in the lab, there are no agents, and only an administrator may list them. */
const noAgents: Handler = (world) => {
  requireAdmin(world, 'Listing agents');
  return ok({ agents: [] });
};

export const neutron: Api = {
  mount: 'network',
  base: ['v2.0'],
  routes: {
    ...routesOf(networks),
    ...routesOf(subnets),
    ...routesOf(ports),
    ...routesOf(routers),
    ...routesOf(floatingIps),
    ...routesOf(securityGroups),
    ...routesOf(securityRules),
    ...routesOf(trunks),
    ...interfaceRoutes,
    ...extraRouteRoutes,
    ...subPortRoutes,
    ...emptyListings,
    'GET default-security-group-rules': (world) => ok({ default_security_group_rules: defaultRules(world) }),
    'GET networks/*/dhcp-agents': noAgents,
    'GET routers/*/l3-agents': noAgents,
    'GET extensions': () => ok({ extensions: EXTENSIONS }),
    'GET extensions/*': (_, { id }) =>
      ok({
        extension:
          EXTENSIONS.find(({ alias }) => alias === id) ?? refuse(404, `There is no extension ${id}.`),
      }),
    'GET quotas/*': (world) => ok({ quota: quotasOf(world, 'network', ({ limit }) => limit) }),
    'GET quotas/*/details': (world) =>
      ok({ quota: quotasOf(world, 'network', (quota) => ({ ...quota, reserved: 0 })) }),
  },
  versions: (href) => ok({ versions: [{ id: 'v2.0', status: 'CURRENT', links: [{ rel: 'self', href }] }] }),
  describe: ({ status, fault, message }) => ({
    NeutronError: { type: fault ?? `HTTP${STATUS_CODES[status]?.replaceAll(' ', '')}`, message, detail: '' },
  }),
};
