import {
  type Claim,
  type Contributions,
  custom,
  defineResource,
  type Fields,
  fieldAttributes,
  type Props,
  p,
  restHandlers,
} from '../kit/index.ts';
import { type FloatingIp, floatingIps } from './api.ts';
import { floatingIpCapture } from './capture/ports.ts';
import { addressImpact, claimKey } from './claims.ts';
import { ADDRESS, building, formerly, isKnown } from './common.ts';

const properties = {
  floating_network_id: formerly('floating_network', 'neutron.network'),
  floating_network: p.ref('neutron.network', {
    required: true,
    doc: 'The external network to take it from.',
  }),
  floating_subnet: p.ref('neutron.subnet', { doc: 'The subnet to take it from.' }),
  value_specs: p.map({ default: {}, doc: 'More fields for the request to Neutron, sent as they are.' }),
  port_id: p.ref('neutron.port', { onChange: 'update', doc: 'The port that it leads to.' }),
  fixed_ip_address: p.string({
    ...ADDRESS,
    onChange: 'update',
    doc: "Which of the port's addresses it leads to.",
  }),
  floating_ip_address: p.string({ ...ADDRESS, doc: 'Chosen by Neutron if absent. For administrators.' }),
  dns_name: p.string({
    onChange: 'update',
    constraints: [custom('rel_dns_name')],
    doc: 'Its host name in DNS.',
    whenChanged: { effect: 'replace', note: 'Neutron takes a DNS name only for a new floating IP' },
  }),
  dns_domain: p.string({
    onChange: 'update',
    constraints: [custom('dns_domain')],
    doc: 'The domain in which it is published, with a final dot.',
    whenChanged: { effect: 'replace', note: 'Neutron takes a DNS name only for a new floating IP' },
  }),
};

type FloatingIpProps = Props<typeof properties>;

const TARGET = ['port_id', 'fixed_ip_address'] as const;

export const floatingIp = defineResource({
  type: 'OS::Neutron::FloatingIP',
  doc: 'A public address that a router translates to the address of a port.',
  properties,

  ...restHandlers<FloatingIpProps, FloatingIp>(floatingIps, {
    fault: building.fault,
    fields: ({ floating_network, floating_subnet, value_specs, ...rest }) => ({
      ...rest,
      floating_network_id: floating_network,
      subnet_id: floating_subnet,
      ...value_specs,
    }),
    // Neutron needs the port and its fixed address in the same request.
    amend(_, update) {
      const { port_id = null, fixed_ip_address } = update.props;
      return update.changed(...TARGET) ? { port_id, fixed_ip_address } : {};
    },
  }),

  attributes: fieldAttributes<FloatingIpProps>({
    router_id: ['string', 'The id of the router that translates it.', TARGET, ofAssociation('router_id')],
    tenant_id: ['string', 'The project that owns it.', []],
    floating_network_id: ['string', 'The id of its external network.', []],
    fixed_ip_address: ['string', 'The address that it leads to.', TARGET, ofAssociation('fixed_ip_address')],
    floating_ip_address: ['string', 'The public address.', []],
    port_id: ['string', 'The id of the port that it leads to.', TARGET, ofAssociation('port_id')],
  }),

  check({ port_id, fixed_ip_address }, report) {
    if (isKnown(fixed_ip_address) && !port_id)
      report(['fixed_ip_address'], '"fixed_ip_address" needs a "port_id".');
  },

  naming: {
    provides: { kind: 'neutron.floatingip', name: ({ floating_ip_address }) => floating_ip_address },
  },
  impact: addressImpact<FloatingIp>('floating_ip_address'),
  planning: {
    claims({ floating_network, floating_ip_address, port_id, fixed_ip_address }) {
      const claims: Claim<FloatingIpProps>[] = [];
      if (floating_ip_address)
        claims.push({ key: claimKey.address(floating_ip_address), place: { network: floating_network } });
      if (port_id) {
        const release = { port_id: undefined, fixed_ip_address: undefined };
        claims.push({
          key: claimKey.floatingIpOfPort(port_id, fixed_ip_address),
          release,
          sometimesShared: true,
        });
      }
      return claims;
    },
    after: [
      { type: 'OS::Neutron::Subnet', sharing: { own: ['floating_network'], theirs: ['network'] } },
      {
        type: 'OS::Neutron::Router',
        sharing: { own: ['floating_network'], theirs: ['external_gateway_info', 'network'] },
      },
      { type: 'OS::Neutron::RouterGateway', sharing: { own: ['floating_network'], theirs: ['network'] } },
      // Which subnets the port is on may not be known until it exists, so any interface could be the one.
      { type: 'OS::Neutron::RouterInterface', given: ['port_id'] },
    ],
    needs: () => ({ 'network.floatingip': 1 }),
    // Neutron does not point an address at a port while some of it is forwarded.
    updateClaims: (_context, { id, props }, after) =>
      after.port_id && !props.port_id ? [{ key: claimKey.association(id) }] : [],
  },
  deletion: { disconnectedBy: ({ port_id }) => [port_id] },
  capture: floatingIpCapture,
});

/** A field that is set by the resource that points the floating IP at a port. */
function ofAssociation(field: string): Contributions<unknown, Fields, undefined> {
  return {
    by: [
      { type: 'OS::Neutron::FloatingIPAssociation', through: 'floatingip_id' },
      { type: 'OS::Nova::FloatingIPAssociation', through: 'floating_ip' },
      { type: 'OS::Nova::Server', through: 'networks' },
    ],
    read: async (live, _context, { id }) => ({
      value: live[field] ?? null,
      contributions: live.port_id ? [{ id, claim: claimKey.association(id) }] : [],
    }),
  };
}
