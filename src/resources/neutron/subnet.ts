import { isIP } from 'node:net';
import {
  type Context,
  defineResource,
  type Fields,
  fieldAttributes,
  oneOf,
  type Props,
  p,
  range,
  restHandlers,
  type Update,
} from '../kit/index.ts';
import { canonicalAddress, canonicalCidr, parseBlock } from './addresses.ts';
import { ports, type Subnet, subnets } from './api.ts';
import { subnetCapture } from './capture/networks.ts';
import { claimKey, rangeClaims } from './claims.ts';
import { ADDRESS, common, formerly, isExactlyOne, isKnown, PREFIX, setTags } from './common.ts';
import { isRouterInterface } from './port-users.ts';
import { usersOfNetwork } from './service-ports.ts';
import { defaultGateway, defaultPools, isSelfConfigured } from './subnet-layout.ts';

/** The `gateway_ip` that leaves the choice to Neutron. */
const AUTO = 'auto';

const IPV6_MODE = { constraints: [oneOf('dhcpv6-stateful', 'dhcpv6-stateless', 'slaac')] };

const properties = {
  network_id: formerly('network', 'neutron.network'),
  network: p.ref('neutron.network', { required: true, doc: 'The network that it is on.' }),
  subnetpool: p.ref('neutron.subnetpool', {
    doc: 'The pool that gives it a range, in place of `cidr`.',
  }),
  prefixlen: p.integer({ constraints: [range(0)], doc: 'The prefix length to ask the pool for.' }),
  cidr: p.string({ ...PREFIX, canonical: canonicalCidr, doc: 'Its range of addresses.' }),
  value_specs: common.value_specs,
  name: common.name,
  ip_version: p.integer({ default: 4, constraints: [oneOf(4, 6)], doc: 'IPv4 or IPv6.' }),
  dns_nameservers: p.list({
    default: [],
    onChange: 'update',
    doc: 'The name servers that DHCP offers, in order.',
  }),
  gateway_ip: p.string({
    onChange: 'update',
    nullIsEmpty: true,
    canonical: (text: string) => (text === '~' ? '' : canonicalAddress(text)),
    history:
      'Taking it away leaves the subnet with no gateway, where a new subnet would get the first address.',
    doc: 'By default, or with `auto`, the first address. Null or the empty string means no gateway.',
  }),
  enable_dhcp: p.boolean({ default: true, onChange: 'update', doc: 'Whether DHCP serves it.' }),
  allocation_pools: p.listOf(
    p.record({
      start: p.string({ ...ADDRESS, required: true, doc: 'The first address.' }),
      end: p.string({ ...ADDRESS, required: true, doc: 'The last address.' }),
    }),
    {
      onChange: 'update',
      unordered: true,
      history: 'Taking it away leaves the subnet with no pool, where a new subnet would get the default.',
      doc: 'The addresses that ports are given. By default, all but the gateway.',
    },
  ),
  tenant_id: common.tenant_id,
  host_routes: p.listOf(
    p.record({
      destination: p.string({ ...PREFIX, required: true, doc: 'The range that the route leads to.' }),
      nexthop: p.string({ ...ADDRESS, required: true, doc: 'The address to send through.' }),
    }),
    { onChange: 'update', unordered: true, doc: 'The routes that DHCP offers.' },
  ),
  ipv6_ra_mode: p.string({ ...IPV6_MODE, doc: 'What a router on it advertises.' }),
  ipv6_address_mode: p.string({ ...IPV6_MODE, doc: 'How ports get their IPv6 addresses.' }),
  segment: p.ref('neutron.segment', {
    onChange: 'update',
    history: 'Neutron never takes a subnet off its segment.',
    doc: 'The segment of a routed network that it is on.',
    changeExceptions: 'It can be added later, but any other change is refused.',
  }),
  tags: common.tags,
};

type SubnetProps = Props<typeof properties>;

export const subnet = defineResource({
  type: 'OS::Neutron::Subnet',
  doc: 'A range of IPv4 or IPv6 addresses on a network.',
  properties,

  ...restHandlers<SubnetProps, Subnet>(subnets, {
    fields: ({ name, network, subnetpool, segment, gateway_ip, value_specs, tags, ...rest }, context) => ({
      ...rest,
      name: name ?? context.physicalName(),
      network_id: network,
      subnetpool_id: subnetpool,
      segment_id: segment,
      gateway_ip: gatewayField(gateway_ip),
      ...value_specs,
    }),
    defaults: { host_routes: [] },
    amend: layOut,
    shows: ({ tags }) => ({ tags }),
    complete: (context, self, update) => setTags(context, subnets, self, update),
  }),

  attributes: fieldAttributes<SubnetProps>({
    name: ['string', 'Its name.', ['name', 'value_specs']],
    network_id: ['string', 'The id of its network.', []],
    tenant_id: ['string', 'The project that owns it.', []],
    allocation_pools: [
      'list',
      'The ranges that ports draw on.',
      ['allocation_pools', 'gateway_ip', 'value_specs'],
    ],
    gateway_ip: ['string', 'The address of its gateway.', ['gateway_ip', 'value_specs']],
    host_routes: ['list', 'The routes that DHCP offers.', ['host_routes', 'value_specs']],
    ip_version: ['string', '4 or 6.', []],
    cidr: ['string', 'Its range of addresses.', []],
    dns_nameservers: ['list', 'The name servers that DHCP offers.', ['dns_nameservers', 'value_specs']],
    enable_dhcp: ['string', 'Whether DHCP serves it.', ['enable_dhcp', 'value_specs']],
  }),

  check({ cidr, subnetpool, prefixlen, ip_version, ipv6_ra_mode, ipv6_address_mode, gateway_ip }, report) {
    if (!isExactlyOne(cidr, subnetpool)) report([], 'A subnet needs exactly one of "cidr" and "subnetpool".');
    if (prefixlen && isKnown(cidr))
      report(['prefixlen'], '"prefixlen" goes with "subnetpool", not with "cidr".');

    const modes = [ipv6_ra_mode, ipv6_address_mode].filter(isKnown);
    if (ip_version === 4 && modes.length > 0) {
      report([], '"ipv6_ra_mode" and "ipv6_address_mode" are only for IPv6.', 'Add "ip_version: 6".');
    }
    if (new Set(modes).size > 1)
      report(['ipv6_address_mode'], '"ipv6_ra_mode" and "ipv6_address_mode" must agree.');
    if (isKnown(gateway_ip) && gateway_ip !== AUTO && !isIP(gateway_ip)) {
      report(['gateway_ip'], '"gateway_ip" must be an IP address, "auto", or null for no gateway.');
    }
  },

  // Neutron makes the subnets of one network wait for each other, by failing and retrying.
  lock: ({ network }) => `subnets of network ${network}`,

  naming: { provides: { kind: 'neutron.subnet', name: ({ name }) => name } },
  planning: {
    judge(key, before) {
      if (key !== 'segment' || before.segment === undefined) return undefined;
      return { effect: 'refuse', note: 'Neutron cannot take a subnet off its segment.' };
    },
    claims: ({ network, cidr }) => rangeClaims(network, cidr),
    needs: () => ({ 'network.subnet': 1 }),
    // Neutron refuses to move the gateway address while a router has it.
    updateClaims: (_context, { id, props }, after) =>
      gatewayField(props.gateway_ip) === gatewayField(after.gateway_ip)
        ? []
        : [{ key: claimKey.gatewayAddress(id) }],
  },
  deletion: {
    async blockers({ cloud }, { id, props }) {
      // A port simply loses an address that it gave itself, so it does not block the deletion.
      const automatic = isSelfConfigured(props.ipv6_address_mode);
      const holding = (await ports.list(cloud, { network_id: props.network }))
        .map((port) => ({ ...port, fixed_ips: port.fixed_ips.filter(({ subnet_id }) => subnet_id === id) }))
        .filter((port) => port.fixed_ips.length > 0 && (!automatic || isRouterInterface(port)));
      return usersOfNetwork(cloud, holding);
    },
    heldByDependents: true,
    deletedWith: ({ network }) => [network],
  },
  capture: subnetCapture,
});

function gatewayField(property: string | undefined): string | null | undefined {
  if (property === '') return null;
  return property === AUTO ? undefined : property;
}

/** The gateway and the pools change together, since Neutron refuses a gateway that is inside a pool. */
async function layOut(
  { cloud }: Context,
  { id, props, forms }: Update<SubnetProps>,
  changes: Fields,
): Promise<Fields> {
  if (!('gateway_ip' in changes || 'allocation_pools' in changes)) return {};
  const live = await subnets.get(cloud, id);
  const block = parseBlock(live.cidr);
  if (!block) return {};

  let gateway = live.gateway_ip;
  if (changes.gateway_ip !== undefined) gateway = changes.gateway_ip as string | null;
  else if ('gateway_ip' in changes) {
    // If the last applied form named no gateway either, an unfinished update is being undone.
    const isChosenByNeutron = props.gateway_ip === AUTO || gatewayField(forms[0]?.gateway_ip) === undefined;
    gateway = isChosenByNeutron ? defaultGateway(block) : null;
  }

  const isEmptied = 'allocation_pools' in changes && forms[0]?.allocation_pools !== undefined;
  return {
    gateway_ip: gateway === live.gateway_ip ? undefined : gateway,
    allocation_pools:
      props.value_specs.allocation_pools ??
      props.allocation_pools ??
      (isEmptied ? [] : defaultPools(block, gateway)),
  };
}
