import { isDeepStrictEqual } from 'node:util';
import { type Capture, listUnderEach, type OpenObject, Reference } from '../../kit/index.ts';
import { parseBlock } from '../addresses.ts';
import type { Network, Port, Subnet } from '../api.ts';
import { interfaceId, isRouterInterface } from '../port-users.ts';
import { defaultGateway, defaultPools } from '../subnet-layout.ts';

/** What Neutron's drivers make of links of 1,500 and 9,000 bytes. Neutron does not say whether an MTU was asked for. */
const USUAL_MTUS: readonly unknown[] = [undefined, 1500, 1458, 1450, 1442, 9000, 8958, 8950, 8942];

export const networkCapture: Capture<Network> = {
  usual: { port_security_enabled: true, vlan_transparent: false },
  sketch: ({ mtu, 'router:external': isExternal, 'provider:physical_network': physical }) => ({
    properties: {
      value_specs: {
        ...(!USUAL_MTUS.includes(mtu) && { mtu }),
        ...(isExternal === true && { 'router:external': true }),
      },
    },
    omissions: physical ? [`its place on the physical network ${physical}`] : [],
  }),
};

export const subnetCapture: Capture<Subnet> = {
  usual: { service_types: [], dns_publish_fixed_ip: false },
  sketch({ network_id, cidr, gateway_ip, allocation_pools, subnetpool_id }) {
    const block = parseBlock(cidr);
    const hasUsualPools = block && isDeepStrictEqual(allocation_pools, defaultPools(block, gateway_ip));
    return {
      belongsTo: network_id,
      properties: {
        gateway_ip: block && gateway_ip === defaultGateway(block) ? undefined : gateway_ip,
        allocation_pools: hasUsualPools ? undefined : allocation_pools,
        // A template gives a range or a pool, and addresses elsewhere in it depend on the range.
        subnetpool: undefined,
      },
      omissions: subnetpool_id ? ['the subnet pool that its range came from'] : [],
    };
  },
};

export const routerCapture: Capture<OpenObject> = {
  usual: { distributed: false, ha: false, flavor_id: null },
  sketch({ external_gateway_info }) {
    const gateway = external_gateway_info as { network_id: string; enable_snat?: boolean } | null;
    const snat = gateway?.enable_snat === false ? false : undefined;
    return {
      properties: {
        external_gateway_info: gateway ? { network: gateway.network_id, enable_snat: snat } : undefined,
      },
    };
  },
};

/** One subnet of a router's port. */
interface RouterInterface {
  readonly id: string;
  readonly port: Port;
  readonly subnet: string;
}

/** Whether a router's port has the gateway address of each of its subnets, as one that Neutron made does. */
export async function hasGatewayAddresses(
  { fixed_ips }: Port,
  subnetOf: (id: string) => Promise<Subnet | undefined>,
): Promise<boolean> {
  for (const { subnet_id, ip_address } of fixed_ips) {
    const subnet = await subnetOf(subnet_id);
    if (subnet?.gateway_ip !== ip_address) return false;
  }
  return true;
}

export const routerInterfaceCapture: Capture<RouterInterface> = {
  async list(survey) {
    const found: RouterInterface[] = [];
    for (const port of (await survey.all<Port>('OS::Neutron::Port')).filter(isRouterInterface)) {
      const { device_id: router, fixed_ips } = port;
      if (await hasGatewayAddresses(port, (id) => survey.get('OS::Neutron::Subnet', id))) {
        for (const { subnet_id: subnet } of fixed_ips)
          found.push({ id: interfaceId(router, 'subnet_id', subnet), port, subnet });
      } else found.push({ id: interfaceId(router, 'port_id', port.id), port, subnet: '' });
    }
    return found;
  },
  sketch: ({ port, subnet }) => ({
    belongsTo: subnet || port.id,
    isIntegral: !subnet,
    alsoKnownAs: subnet ? port.id : undefined,
    properties: { router: port.device_id, port: subnet ? undefined : port.id },
  }),
};

export const routeSetCapture: Capture<OpenObject> = {
  list: async (survey) =>
    listUnderEach(await survey.all<OpenObject>('OS::Neutron::Router'), 'router', ({ id, routes }) =>
      Array.isArray(routes) && routes.length > 0 ? [{ id: `${id}/routes`, routes }] : [],
    ),
  sketch: ({ router }) => ({ belongsTo: String(router), isIntegral: true, importId: String(router) }),
};

export const subnetPoolCapture: Capture<OpenObject> = {
  sketch({ ip_version, min_prefixlen, default_prefixlen, max_prefixlen }) {
    const [shortest, longest] = ip_version === 6 ? [64, 128] : [8, 32];
    const unless = (length: unknown, usual: unknown): number | undefined =>
      Number(length) === Number(usual) ? undefined : Number(length);
    return {
      properties: {
        min_prefixlen: unless(min_prefixlen, shortest),
        default_prefixlen: unless(default_prefixlen, min_prefixlen),
        max_prefixlen: unless(max_prefixlen, longest),
      },
    };
  },
};

export const sharingCapture: Capture<OpenObject> = {
  sketch: ({ object_type, object_id, target_tenant }) => ({
    // Neutron makes such a policy for an object that is `shared` or external.
    isImplied: target_tenant === '*' && object_type !== 'security_group',
    belongsTo: String(object_id),
    properties: { object_id: new Reference(`neutron.${object_type}`, String(object_id)) },
  }),
};
