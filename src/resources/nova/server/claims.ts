import { attachmentKey } from '../../cinder/attaching.ts';
import { mailboxClaims } from '../../guest/transport/collecting.ts';
import type { Claim } from '../../kit/index.ts';
import { claimKey } from '../../neutron/index.ts';
import { existingVolumes } from './block-devices.ts';
import { collects } from './guest.ts';
import type { Nic } from './nic.ts';
import type { ServerProps } from './schema.ts';

/**
 * A server's claims. An update can free an interface, but only deletion frees the volumes that it booted
 * with.
 */
export function claims(props: ServerProps): Claim<ServerProps>[] {
  const nics: readonly Nic[] = props.networks ?? [];
  const releasing = (networks: readonly Nic[]): Partial<ServerProps> =>
    ({ networks: networks.length > 0 ? networks : [{ allocate_network: 'none' }] }) as Partial<ServerProps>;

  const interfaces = nics.flatMap((nic, index) => {
    const { floating_ip, ...unassociated } = nic;
    const held = claimsOf(nic).map((claim) => ({ ...claim, release: releasing(nics.toSpliced(index, 1)) }));
    if (!floating_ip) return held;
    const release = releasing(nics.with(index, unassociated));
    return [...held, { key: claimKey.association(floating_ip), release }];
  });
  return [
    ...interfaces,
    ...(collects(props) ? mailboxClaims(props) : []),
    ...existingVolumes(props).map((id) => ({ key: attachmentKey(id), sometimesShared: true })),
  ];
}

function claimsOf({ port, network, subnet, fixed_ip, port_extra_properties }: Nic): Claim<ServerProps>[] {
  if (port) return [{ key: claimKey.port(port) }];
  const mac = port_extra_properties?.mac_address;
  const keys = [fixed_ip && claimKey.address(fixed_ip), mac && claimKey.mac(mac)];
  return keys.flatMap((key) => (key ? { key, place: { network, subnet } } : []));
}
