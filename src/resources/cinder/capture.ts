import { type Cloud, unlessMissing } from '../../openstack/index.ts';
import { type Capture, Reference } from '../kit/index.ts';
import type { Server } from '../nova/api.ts';
import { blockDevices } from '../nova/server/capture.ts';
import { chosenZone } from '../nova/zones.ts';
import type { Volume } from './api.ts';
import { filterKeys, isNote } from './volume/notes.ts';
import { CINDERS_KEYS, isReadOnly } from './volume/update.ts';

/** The metadata key that the CSI driver puts on a cluster's volumes. */
const KUBERNETES_KEY = 'cinder.csi.openstack.org/cluster';

type ShownVolume = Volume & { readonly volume_image_metadata?: { readonly image_id?: string } };

export const volumeCapture: Capture<ShownVolume> = {
  async sketch(volume, survey) {
    const { metadata, volume_type, attachments, snapshot_id, source_volid } = volume;
    const image = volume.volume_image_metadata?.image_id;
    const hasImage = image !== undefined && (await survey.exists('glance.image', image));
    const isUsualType = !volume_type || volume_type === (await survey.once(defaultType));
    return {
      managedBy: KUBERNETES_KEY in metadata ? 'Kubernetes' : undefined,
      belongsTo: attachments[0]?.server_id,
      // A volume that Nova makes for a server has no name.
      isIntegral: !volume.name,
      omissions: [
        ...(image && !hasImage ? ['its image, which no longer exists'] : []),
        ...(snapshot_id || source_volid
          ? [`the ${snapshot_id ? 'snapshot' : 'volume'} that it was copied from`]
          : []),
      ],
      properties: {
        image: hasImage ? image : undefined,
        // A source may be deleted at any time, and the template would then fail.
        snapshot_id: undefined,
        source_volid: undefined,
        backup_id: undefined,
        volume_type: isUsualType ? undefined : volume_type,
        availability_zone: await chosenZone(survey, 'volume', volume.availability_zone),
        metadata: filterKeys(metadata, (key) => !isNote(key) && !CINDERS_KEYS.includes(key)),
        read_only: isReadOnly(volume) || undefined,
      },
    };
  },
};

interface Attachment {
  readonly id: string;
  readonly volume_id: string;
  readonly server_id: string;
  readonly device: string | null;
}

export const attachmentCapture: Capture<Attachment> = {
  async list(survey) {
    return (await survey.all<Volume>('OS::Cinder::Volume')).flatMap(({ id, attachments }) =>
      attachments.map(({ server_id, device }) => ({
        id: `${server_id}/${id}`,
        volume_id: id,
        server_id,
        device,
      })),
    );
  },
  async sketch({ volume_id, server_id, device }, survey) {
    const server = await survey.get<Server>('OS::Nova::Server', server_id);
    const devices = server ? await blockDevices(server, survey) : [];
    return {
      isImplied: devices.some((one) => one.volume_id === volume_id),
      belongsTo: volume_id,
      importId: volume_id,
      properties: { instance_uuid: new Reference('nova.server', server_id), mountpoint: device ?? undefined },
    };
  },
};

async function defaultType({ volume }: Cloud): Promise<string | undefined> {
  const reply = await unlessMissing(volume.get<{ volume_type: { name: string } }>(['types', 'default']));
  return reply?.volume_type.name;
}
