import { custom, oneOf, type Props, p } from '../../kit/index.ts';
import { canonicalAddress, portOptions } from '../../neutron/index.ts';

export const nicFields = {
  uuid: p.ref('neutron.network', { support: 'hidden', renamedTo: 'network' }),
  network: p.ref('neutron.network', { doc: 'The network to join.' }),
  allocate_network: p.string({
    onChange: 'update',
    constraints: [oneOf('none', 'auto')],
    doc: "`none` for no interface; `auto` for the project's network, which Neutron makes if there is none.",
  }),
  fixed_ip: p.string({
    constraints: [custom('ip_addr')],
    canonical: canonicalAddress,
    doc: 'The IPv4 or IPv6 address to take. It passes from an old holder that names the same `network` or `subnet`.',
  }),
  port: p.ref('neutron.port', { doc: 'An existing port. It is only ever detached, never deleted.' }),
  port_extra_properties: p.record(portOptions, {
    onChange: 'update',
    doc: 'Settings of the port that is made for the interface. It is updated in place, but a change of `mac_address`, `binding:vnic_type` or `no_fixed_ips` makes a new port.',
  }),
  subnet: p.string({ lookup: 'neutron.subnet', doc: 'The subnet to take an address from.' }),
  floating_ip: p.string({ lookup: 'neutron.floatingip', doc: 'A floating IP to point at the interface.' }),
  tag: p.string({
    doc: 'A label by which the guest finds the interface in its metadata. Changing it attaches the interface anew.',
  }),
};

/** One entry of `networks`. */
export type Nic = Partial<Props<typeof nicFields>>;

/** Whether Hearth must make the entry's port. Nova can make one only from a network and an address. */
export function needsOwnPort({ port, subnet, port_extra_properties }: Nic): boolean {
  return !port && (subnet !== undefined || port_extra_properties !== undefined);
}
