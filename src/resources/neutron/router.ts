import type { Cloud } from '../../openstack/index.ts';
import {
  type Claim,
  defineResource,
  type Fields,
  fieldAttributes,
  type OpenObject,
  type Props,
  p,
  restHandlers,
} from '../kit/index.ts';
import { L3, placeOnAgents } from './agents.ts';
import { floatingIps, ports, routers } from './api.ts';
import { routerCapture } from './capture/networks.ts';
import { claimKey } from './claims.ts';
import { ADDRESS, building, common, setTags } from './common.ts';
import { isRouterInterface, usersOf } from './port-users.ts';

const AGENT_HISTORY = 'Taking the agents away leaves the router on none until Neutron places it again.';

const properties = {
  name: common.name,
  external_gateway_info: p.record(
    {
      network: p.string({
        lookup: 'neutron.network',
        required: true,
        onChange: 'update',
        doc: 'An external network.',
      }),
      enable_snat: p.boolean({
        onChange: 'update',
        doc: 'Whether outgoing traffic takes the address of the gateway.',
      }),
      external_fixed_ips: p.listOf(
        p.record({
          ip_address: p.string({ ...ADDRESS, doc: 'Chosen by Neutron if absent.' }),
          subnet: p.ref('neutron.subnet', { doc: 'The subnet to take the address from.' }),
        }),
        {
          onChange: 'update',
          history: 'Where an address is left open, the gateway keeps the one that it has.',
          doc: 'The addresses of the gateway.',
        },
      ),
    },
    { onChange: 'update', doc: 'Its gateway to the outside.' },
  ),
  value_specs: common.value_specs,
  admin_state_up: common.admin_state_up,
  l3_agent_id: p.string({
    onChange: 'update',
    support: 'hidden',
    history: AGENT_HISTORY,
    doc: 'The old way to give one of `l3_agent_ids`.',
  }),
  l3_agent_ids: p.listOf(p.string(), {
    onChange: 'update',
    unordered: true,
    history: AGENT_HISTORY,
    doc: 'The L3 agents that run it. For administrators.',
  }),
  distributed: p.boolean({ doc: 'Whether it runs on every compute host. For administrators.' }),
  ha: p.boolean({ doc: 'Whether it has standby copies. For administrators.' }),
  availability_zone_hints: p.list({
    onChange: 'update',
    doc: 'The zones in which it may be placed.',
    whenChanged: { effect: 'replace', note: 'Neutron takes zone hints only for a new router' },
  }),
  tags: common.tags,
  tenant_id: common.tenant_id,
};

type RouterProps = Props<typeof properties>;

export const router = defineResource({
  type: 'OS::Neutron::Router',
  doc: 'Routes between the subnets that it has interfaces on, and to an external network.',
  properties,

  ...restHandlers<RouterProps, OpenObject>(routers, {
    ...building,
    fields: (
      { name, external_gateway_info, value_specs, l3_agent_id, l3_agent_ids, tags, ...rest },
      context,
    ) => ({
      ...rest,
      name: name ?? context.physicalName(),
      external_gateway_info: external_gateway_info && gatewayFields(external_gateway_info),
      ...value_specs,
    }),
    defaults: { external_gateway_info: {} },
    shows: ({ tags }) => ({ tags }),
    async complete(context, self, update) {
      if (!update || update.changed('l3_agent_id', 'l3_agent_ids')) {
        await placeOnAgents(context.cloud, L3, self, agentsOf);
      }
      await setTags(context, routers, self, update);
    },
  }),

  attributes: fieldAttributes<RouterProps>({
    status: ['string', 'Its status in Neutron.'],
    external_gateway_info: [
      'map',
      'Its gateway, with the addresses.',
      ['external_gateway_info', 'value_specs'],
    ],
    name: ['string', 'Its name.', ['name', 'value_specs']],
    admin_state_up: ['string', 'Whether it is switched on.', ['admin_state_up', 'value_specs']],
    tenant_id: ['string', 'The project that owns it.', []],
  }),

  check(props, report) {
    const agents = agentsOf(props).length;
    if (props.l3_agent_id && props.l3_agent_ids?.length) {
      report(['l3_agent_id'], 'A router cannot have both "l3_agent_id" and "l3_agent_ids".');
    }
    if (props.distributed && props.ha) report(['ha'], 'A router cannot be both "distributed" and "ha".');
    if (props.distributed && agents > 0)
      report(['distributed'], 'A distributed router cannot name its L3 agents.');
    if (!props.ha && agents > 1)
      report(['l3_agent_ids'], 'Only an "ha" router can have more than one L3 agent.');
  },

  lock: (_, id) => id && `router ${id}`,

  naming: { provides: { kind: 'neutron.router', name: ({ name }) => name } },
  planning: {
    // Neutron keeps a gateway for as long as floating IPs use it, so no update is sure to release these.
    claims: ({ external_gateway_info: gateway }) =>
      gateway?.external_fixed_ips?.flatMap(({ ip_address }) =>
        ip_address ? [{ key: claimKey.address(ip_address), place: { network: gateway.network } }] : [],
      ) ?? [],
    after: [
      {
        type: 'OS::Neutron::Subnet',
        given: ['external_gateway_info'],
        sharing: { own: ['external_gateway_info', 'network'], theirs: ['network'] },
      },
    ],
    needs: () => ({ 'network.router': 1 }),
    updateClaims: ({ cloud }, { id, props }, after) =>
      props.external_gateway_info?.network === after.external_gateway_info?.network
        ? []
        : routedFloatingIps(cloud, id),
  },
  deletion: {
    heldByDependents: true,
    blockers: async ({ cloud }, { id }) =>
      usersOf(cloud, (await ports.list(cloud, { device_id: id })).filter(isRouterInterface)),
  },
  capture: routerCapture,
});

/**
 * Claims for the floating IPs that are routed through the router, under every key by which a type may claim
 * them. Neutron keeps the gateway while they exist.
 */
async function routedFloatingIps(cloud: Cloud, router_id: string): Promise<Claim<RouterProps>[]> {
  const routed = await floatingIps.list(cloud, { router_id });
  const portIds = routed.flatMap(({ port_id }) => port_id ?? []);
  const targets = portIds.length > 0 ? await ports.list(cloud, { id: portIds }) : [];
  const keys = [
    ...routed.map(({ id }) => claimKey.association(id)),
    ...targets.flatMap(({ id, device_id, fixed_ips }) => [
      claimKey.floatingIpOfServer(device_id),
      claimKey.floatingIpOfPort(id, undefined),
      ...fixed_ips.map(({ ip_address }) => claimKey.floatingIpOfPort(id, ip_address)),
    ]),
  ];
  return keys.map((key) => ({ key }));
}

function gatewayFields(gateway: NonNullable<RouterProps['external_gateway_info']>): Fields {
  return {
    network_id: gateway.network,
    enable_snat: gateway.enable_snat,
    external_fixed_ips: gateway.external_fixed_ips?.map(({ subnet, ip_address }) => ({
      subnet_id: subnet,
      ip_address,
    })),
  };
}

function agentsOf({ l3_agent_id, l3_agent_ids = [] }: RouterProps): readonly string[] {
  return l3_agent_id ? [l3_agent_id] : l3_agent_ids;
}
