import ipaddr from 'ipaddr.js';
import { custom, oneOf, type Props, p } from '../../kit/index.ts';

function canonicalAddress(text: string): string {
  return ipaddr.IPv6.isValid(text) ? ipaddr.IPv6.parse(text).toRFC5952String() : text;
}

const extraFields = {
  value_specs: p.map({ default: {}, onChange: 'update', doc: 'More fields for the request.' }),
  admin_state_up: p.boolean({ default: true, onChange: 'update', doc: 'Whether the port is switched on.' }),
  mac_address: p.string({ constraints: [custom('mac_addr')], doc: 'Generated if absent.' }),
  allowed_address_pairs: p.listOf(
    p.record({
      mac_address: p.string({ constraints: [custom('mac_addr')], doc: "The port's own if absent." }),
      ip_address: p.string({
        required: true,
        constraints: [custom('ip_or_cidr')],
        doc: 'An address or a range.',
      }),
    }),
    { onChange: 'update', doc: 'Other addresses that may send through the port.' },
  ),
  'binding:vnic_type': p.string({
    default: 'normal',
    onChange: 'update',
    constraints: [
      oneOf('normal', 'direct', 'macvtap', 'direct-physical', 'baremetal', 'virtio-forwarder', 'smart-nic'),
    ],
    doc: 'The kind of interface.',
  }),
  port_security_enabled: p.boolean({ onChange: 'update', doc: "The network's setting if absent." }),
  qos_policy: p.string({
    onChange: 'update',
    constraints: [custom('neutron.qos_policy')],
    lookup: 'neutron.qos_policy',
    doc: 'The QoS policy.',
  }),
  propagate_uplink_status: p.boolean({ onChange: 'update', doc: 'Whether the link follows the uplink.' }),
  no_fixed_ips: p.boolean({ default: false, onChange: 'update', doc: 'Give the port no address.' }),
};

export const nicFields = {
  uuid: p.string({
    support: 'hidden',
    renamedTo: 'network',
    constraints: [custom('neutron.network')],
    lookup: 'neutron.network',
  }),
  network: p.string({
    constraints: [custom('neutron.network')],
    lookup: 'neutron.network',
    doc: 'The network to join.',
  }),
  allocate_network: p.string({
    onChange: 'update',
    constraints: [oneOf('none', 'auto')],
    doc: "`none` for no interface; `auto` for the project's network, which Neutron makes if there is none.",
  }),
  fixed_ip: p.string({
    constraints: [custom('ip_addr')],
    canonical: canonicalAddress,
    doc: 'The IPv4 or IPv6 address to take.',
  }),
  port: p.string({
    constraints: [custom('neutron.port')],
    lookup: 'neutron.port',
    doc: 'An existing port. It is only ever detached, never deleted.',
  }),
  port_extra_properties: p.record(extraFields, {
    doc: 'Settings of the port that is made for the interface. Changing them makes a new port.',
  }),
  subnet: p.string({ lookup: 'neutron.subnet', doc: 'The subnet to take an address from.' }),
  floating_ip: p.string({ doc: 'The id of a floating IP to point at the interface.' }),
  tag: p.string({ doc: 'A label by which the guest finds the interface in its metadata.' }),
};

/** One entry of `networks`. */
export type Nic = Partial<Props<typeof nicFields>>;

/** Nova makes a port from a network and an address alone. For anything more, Hearth makes it. */
export function needsOwnPort({ port, subnet, port_extra_properties }: Nic): boolean {
  return !port && (subnet !== undefined || port_extra_properties !== undefined);
}
