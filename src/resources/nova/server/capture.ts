import { compareText } from '../../../document/index.ts';
import type { Volume } from '../../cinder/api.ts';
import { type Capture, type Fields, Reference, type Survey, withoutMark } from '../../kit/index.ts';
import { serverInterfaces } from '../../neutron/index.ts';
import type { Server } from '../api.ts';
import { chosenZone } from '../zones.ts';
import type { Port } from './ports.ts';

type ShownServer = Server & {
  readonly key_name?: string | null;
  readonly config_drive?: string;
  readonly 'OS-DCF:diskConfig'?: string;
};

export const capture: Capture<ShownServer> = {
  usual: { locked: false, accessIPv4: '', accessIPv6: '' },
  async sketch(server, survey) {
    const { id, image, flavor, config_drive, description, key_name } = server;
    const [group] = await survey.where<{ id: string }>('OS::Nova::ServerGroup', 'members', id);
    const devices = await blockDevices(server, survey);
    // Below microversion 2.19, Nova gives a server its name as a description.
    const hasDescription = !['', server.name].includes(withoutMark(description ?? ''));
    const hasKey = key_name && (await survey.exists('nova.keypair', key_name));
    return {
      omissions: [
        ...(hasDescription ? ['its description'] : []),
        ...(key_name && !hasKey ? [`its key pair "${key_name}", which this login does not have`] : []),
      ],
      whyNot:
        server.status === 'ERROR' || server.status === 'BUILD' ? `its status is ${server.status}` : undefined,
      properties: {
        description: undefined,
        image: image ? image.id : undefined,
        flavor: flavor.id,
        key_name: hasKey ? key_name : undefined,
        availability_zone: await chosenZone(survey, 'compute', server['OS-EXT-AZ:availability_zone']),
        ...(await serverInterfaces(await portsInOrder(server, survey), survey)),
        block_device_mapping_v2: devices.length > 0 ? devices : undefined,
        scheduler_hints: group && { group: new Reference('nova.server_group', group.id) },
        config_drive: config_drive ? true : undefined,
        diskConfig: server['OS-DCF:diskConfig'] === 'AUTO' ? 'AUTO' : undefined,
        // The default format would give a copy the files of heat-cfntools, which this server never had.
        user_data_format: 'RAW',
      },
    };
  },
};

/** The volumes that are part of the server: its root disk, and those that are deleted with it. */
export async function blockDevices(server: Server, survey: Survey): Promise<Fields[]> {
  const attached = server['os-extended-volumes:volumes_attached'] ?? [];
  const disks = await Promise.all(
    attached.map(async (one) => {
      const volume = await survey.get<Volume>('OS::Cinder::Volume', one.id);
      return { ...one, device: volume?.attachments.find(({ server_id }) => server_id === server.id)?.device };
    }),
  );
  // Only an administrator is shown the root device's name, but Nova gives it the first letter.
  disks.sort((left, right) => compareText(left.device ?? '', right.device ?? ''));
  return disks.flatMap(({ id, delete_on_termination }, index) => {
    const isRoot = index === 0 && !server.image;
    if (!isRoot && !delete_on_termination) return [];
    return {
      volume_id: id,
      boot_index: isRoot ? 0 : -1,
      delete_on_termination: delete_on_termination || undefined,
    };
  });
}

/** Nova lists a server's addresses in the order of its interfaces. */
async function portsInOrder({ id, addresses }: Server, survey: Survey): Promise<Port[]> {
  const macs = Object.values(addresses).flatMap((list) => list.map((one) => one['OS-EXT-IPS-MAC:mac_addr']));
  const place = ({ mac_address }: Port): number =>
    macs.includes(mac_address) ? macs.indexOf(mac_address) : macs.length;
  const ports = await survey.where<Port>('OS::Neutron::Port', 'device_id', id);
  return ports.toSorted((left, right) => place(left) - place(right));
}
