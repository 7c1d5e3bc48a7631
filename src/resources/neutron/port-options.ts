import { custom, type Fields, oneOf, type Props, p } from '../kit/index.ts';
import { canonicalAddress } from './addresses.ts';
import { common, MAC } from './common.ts';

const VNIC_TYPES = [
  'normal',
  'direct',
  'macvtap',
  'direct-physical',
  'baremetal',
  'virtio-forwarder',
  'smart-nic',
];

/** The properties of a port that a server may also set on the ports that are made for it. */
export const portOptions = {
  value_specs: common.value_specs,
  admin_state_up: common.admin_state_up,
  mac_address: p.string({ ...MAC, doc: 'Chosen by Neutron if absent.' }),
  allowed_address_pairs: p.listOf(
    p.record({
      mac_address: p.string({ ...MAC, doc: "By default, the port's own." }),
      ip_address: p.string({
        required: true,
        constraints: [custom('ip_or_cidr')],
        canonical: canonicalAddress,
        doc: 'An address or a range.',
      }),
    }),
    {
      onChange: 'update',
      unordered: true,
      doc: 'Other addresses that it may send from, such as a virtual IP.',
    },
  ),
  'binding:vnic_type': p.string({
    default: 'normal',
    onChange: 'update',
    constraints: [oneOf(...VNIC_TYPES)],
    doc: 'The kind of interface that it is bound to.',
  }),
  port_security_enabled: p.boolean({
    onChange: 'update',
    doc: "Whether it has security groups and spoofing protection. By default, the network's setting.",
  }),
  qos_policy: common.qos_policy,
  propagate_uplink_status: p.boolean({
    onChange: 'update',
    doc: 'Whether a virtual function follows the link state of its physical one.',
  }),
  no_fixed_ips: p.boolean({
    default: false,
    onChange: 'update',
    history: 'Neutron never takes back an IPv6 address that a port has given itself.',
    doc: 'Gives it no address at all.',
  }),
};

export type PortOptions = Props<typeof portOptions>;

/** The value that an update sends for each option that is removed. */
export const portOptionDefaults: Fields = {
  allowed_address_pairs: [],
  qos_policy_id: null,
  propagate_uplink_status: true,
};

/** Spread these last: `value_specs` and `no_fixed_ips` overrule the port's other fields. */
export function portOptionFields(options: Partial<PortOptions>): Fields {
  return {
    admin_state_up: options.admin_state_up,
    mac_address: options.mac_address,
    allowed_address_pairs: options.allowed_address_pairs,
    'binding:vnic_type': options['binding:vnic_type'],
    port_security_enabled: options.port_security_enabled,
    qos_policy_id: options.qos_policy,
    propagate_uplink_status: options.propagate_uplink_status,
    ...(options.no_fixed_ips && { fixed_ips: [] }),
    ...options.value_specs,
  };
}
