import { isDeepStrictEqual } from 'node:util';
import type { Content, Context, HeldAddress, Instance, NamedObject } from '../../kit/index.ts';
import { heldAddress } from '../../neutron/index.ts';
import type { Server } from '../api.ts';
import { bootsFromVolume, type Device, devicesOf } from './block-devices.ts';
import { portsAtRisk } from './matching.ts';
import { type Port, portsOfServer } from './ports.ts';
import type { ServerProps } from './schema.ts';

/**
 * The data that deleting the server destroys. Nova is asked which volumes, since that can be changed on a
 * running server.
 */
export function contents({ id, props }: Instance<ServerProps>, live: Server): Content[] {
  const hasLocalRoot = live.image !== '' && !bootsFromVolume(props);
  const devices = devicesOf(props);
  const novaMadeVolumes = devices.some(makesVolume);
  const volumes = (live['os-extended-volumes:volumes_attached'] ?? [])
    .filter(({ delete_on_termination }) => delete_on_termination)
    .map(
      (volume): Content => ({
        kind: 'data',
        id: volume.id,
        what: `the volume ${volume.id}`,
        isOlder: !novaMadeVolumes || devices.some(({ volume_id }) => volume_id === volume.id),
        // Nova copies a server's volumes only if it boots from one.
        isNotCopied: hasLocalRoot,
      }),
    );

  const disks: Content[] = [];
  if (hasLocalRoot) disks.push({ kind: 'root-disk', id, what: 'its root disk' });
  if (devices.some(({ ephemeral_size }) => ephemeral_size))
    disks.push({ kind: 'root-disk', id, what: 'its ephemeral disk', isNotCopied: true });
  return [...disks, ...volumes];
}

/** The volumes that Nova may have made for the server, and will not delete with it. */
export function volumesLeftBehind({ props }: Instance<ServerProps>, live: Server): NamedObject[] {
  const devices = devicesOf(props);
  if (!devices.some(makesVolume)) return [];
  return (live['os-extended-volumes:volumes_attached'] ?? [])
    .filter(({ delete_on_termination }) => !delete_on_termination)
    .filter(({ id }) => !devices.some(({ volume_id }) => volume_id === id))
    .map(({ id }) => ({ id, label: `volume ${id}` }));
}

function makesVolume({ image, snapshot_id }: Device): boolean {
  return Boolean(image || snapshot_id);
}

/** The ports that were made for the server. Those that the template gave it outlive it. */
export async function ownPorts({ cloud }: Context, { id, forms }: Instance<ServerProps>): Promise<Port[]> {
  const given = forms.flatMap(({ networks = [] }) => networks).map(({ port }) => port);
  const attached = await portsOfServer(cloud, id);
  return attached.filter((port) => !given.includes(port.id));
}

export async function addressesLost(
  context: Context,
  self: Instance<ServerProps>,
  _live: Server,
  after: ServerProps | undefined,
): Promise<HeldAddress[]> {
  const { networks = [] } = self.props;
  if (after && isDeepStrictEqual(after.networks ?? [], networks)) return [];
  const own = await ownPorts(context, self);
  const going = after ? portsAtRisk(own, networks, after.networks ?? []) : own;
  return going.flatMap(({ fixed_ips }) =>
    fixed_ips.map(({ ip_address, subnet_id }) => ({ ...heldAddress(ip_address), subnet: subnet_id })),
  );
}
