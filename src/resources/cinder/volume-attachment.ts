import { type Claim, type Context, defineResource, deviations, type Props, p } from '../kit/index.ts';
import { serverLock } from '../nova/api.ts';
import { fetchVolume } from './api.ts';
import {
  type Attachment,
  attach,
  attachmentKey,
  awaitAttachment,
  detach,
  fetchAttachment,
  type Link,
  requestAttachment,
} from './attaching.ts';
import { attachmentCapture } from './capture.ts';
import { forgetLink, suspendedLinks } from './volume/notes.ts';

const DETACHES = { effect: 'update', note: 'detaches the volume first' } as const;

const properties = {
  instance_uuid: p.string({
    required: true,
    onChange: 'update',
    doc: 'The id of the server.',
    whenChanged: DETACHES,
  }),
  volume_id: p.ref('cinder.volume', {
    required: true,
    onChange: 'update',
    doc: 'The volume to attach.',
    whenChanged: DETACHES,
  }),
  mountpoint: p.string({
    onChange: 'update',
    history: 'Nova picks the device of a volume that has none, by what else is attached at the time.',
    doc: 'The device to ask for, such as /dev/vdb. Not every hypervisor honours it.',
    whenChanged: DETACHES,
    changeExceptions: 'Taking it away leaves the volume attached.',
  }),
};

type AttachmentProps = Props<typeof properties>;

/**
 * Properties that attach nothing. An attachment is updated to these while another needs its volume or its
 * device.
 */
const DETACHED: Partial<AttachmentProps> = { volume_id: '' };

export const volumeAttachment = defineResource({
  type: 'OS::Cinder::VolumeAttachment',
  doc: 'Attaches a volume to a server.',
  properties,

  isRelation: true,
  async read({ cloud }, { props, forms }): Promise<Attachment | undefined> {
    if (!props.volume_id) return { device: null };
    for (const link of linksOf([props, ...forms])) {
      // One listing of volumes answers for many attachments, where Nova must be asked about each.
      const volume = await fetchVolume(cloud, link.volume);
      const shown = volume?.attachments.find(({ server_id }) => server_id === link.server);
      if (shown && volume?.status === 'in-use') return { id: shown.attachment_id, device: shown.device };
      const attachment = await fetchAttachment(cloud, link);
      if (attachment) return attachment;
      // An unfinished update of the volume has detached it, and will attach it again.
      const suspended = volume && suspendedLinks(volume).find(({ server }) => server === link.server);
      if (suspended) return { device: suspended.device ?? null };
    }
    return undefined;
  },

  show: ({ cloud }, { props }) => fetchAttachment(cloud, linkOf(props)),

  async create(context, props) {
    await requestAttachment(context, linkOf(props));
    return idOf(context);
  },

  find: async (context, props) =>
    (await fetchAttachment(context.cloud, linkOf(props))) ? [idOf(context)] : [],
  naturalKey: (_context, { instance_uuid, volume_id }) => `volume ${volume_id} on server ${instance_uuid}`,
  async finish(context, { props }) {
    await awaitAttachment(context, linkOf(props));
    await noteDevice(context, props);
  },

  drift({ guests }, { props: { mountpoint } }, { device }) {
    const given = guests.notes.device;
    if (!mountpoint || !given || !device || device === given || device === mountpoint) return [];
    return [{ property: 'mountpoint', expected: mountpoint, actual: device }];
  },

  async driftOfSuccessor({ cloud }, { props }) {
    const volume = await fetchVolume(cloud, props.volume_id);
    // The other attachments of a shared volume may have been there all along.
    const [other] = volume && !volume.multiattach ? volume.attachments : [];
    return other ? deviations(props, { instance_uuid: other.server_id }) : [];
  },

  async update(context, { props, forms, drift }) {
    const wanted = linkOf(props);
    for (const link of linksOf(forms)) {
      const isSamePair = link.server === wanted.server && link.volume === wanted.volume;
      if (isSamePair) {
        if (!wanted.device || (link.device === wanted.device && drift.length === 0)) continue;
        if ((await fetchAttachment(context.cloud, link))?.device === wanted.device) continue;
      }
      await detach(context, link);
    }
    if (!wanted.volume) return;
    await attach(context, wanted);
    await noteDevice(context, props);
  },

  async delete(context, { props, forms }) {
    for (const link of linksOf([props, ...forms])) {
      await forgetLink(context.cloud, link);
      await detach(context, link);
    }
  },

  lock: ({ instance_uuid }) => serverLock(instance_uuid),

  naming: { reference: ({ props }) => props.volume_id },
  planning: {
    judge: (key, _before, after) =>
      key === 'mountpoint' && !after.mountpoint ? { effect: 'update' } : undefined,
    claims({ instance_uuid, volume_id, mountpoint }): Claim<AttachmentProps>[] {
      if (!volume_id) return [];
      const volume = { key: attachmentKey(volume_id), release: DETACHED, sometimesShared: true };
      const device = { key: `device ${mountpoint} on server ${instance_uuid}`, release: DETACHED };
      return mountpoint ? [volume, device] : [volume];
    },
  },
  deletion: {
    isLink: true,
    deletedWith: ({ instance_uuid, volume_id }) => [instance_uuid, volume_id],
  },
  capture: attachmentCapture,
});

/**
 * The attachment's own id. The volume's id will not do: an update changes it, and several attachments can
 * share it.
 */
function idOf(context: Context): string {
  return context.physicalName();
}

/** Not every hypervisor gives the device that is asked for, so drift goes by the one that it gave. */
async function noteDevice({ cloud, guests }: Context, props: AttachmentProps): Promise<void> {
  if (props.mountpoint) await guests.note({ device: (await fetchAttachment(cloud, linkOf(props)))?.device });
}

function linkOf({ instance_uuid, volume_id, mountpoint }: AttachmentProps): Link {
  return { server: instance_uuid, volume: volume_id, device: mountpoint || undefined };
}

function linksOf(forms: readonly AttachmentProps[]): Link[] {
  const links = forms.filter(({ volume_id }) => volume_id).map(linkOf);
  return [...new Map(links.map((link) => [JSON.stringify(link), link])).values()];
}
