import { attachmentKey } from '../../cinder/attaching.ts';
import type { Claim } from '../../kit/index.ts';
import { existingVolumes } from './block-devices.ts';
import type { Nic } from './nic.ts';
import type { ServerProps } from './schema.ts';

/** A server lets go of an interface by an update. It keeps the volumes that it started with for life. */
export function claims(props: ServerProps): Claim<ServerProps>[] {
  const nics: readonly Nic[] = props.networks ?? [];
  const releasing = (networks: readonly Nic[]): Partial<ServerProps> =>
    ({ networks: networks.length > 0 ? networks : [{ allocate_network: 'none' }] }) as Partial<ServerProps>;

  const interfaces = nics.flatMap((nic, index) => {
    const { floating_ip, ...unassociated } = nic;
    const held = keysOf(nic).map((key) => ({ key, release: releasing(nics.toSpliced(index, 1)) }));
    if (!floating_ip) return held;
    const release = releasing(nics.with(index, unassociated));
    return [...held, { key: `association of floating IP ${floating_ip}`, release }];
  });
  return [...interfaces, ...existingVolumes(props).map((id) => ({ key: attachmentKey(id) }))];
}

function keysOf({ port, network, subnet, fixed_ip, port_extra_properties }: Nic): string[] {
  if (port) return [`port ${port}`];
  const mac = port_extra_properties?.mac_address;
  const places = [network && `network ${network}`, subnet && `subnet ${subnet}`].filter(Boolean);
  const addresses = [fixed_ip && `address ${fixed_ip}`, mac && `MAC address ${mac}`].filter(Boolean);
  return addresses.flatMap((address) => places.map((place) => `${address} on ${place}`));
}
